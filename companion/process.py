"""What must be settled before the large libraries are imported."""

import os
import sys


def keep_libraries_lean() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny
    # pygame imports this if it can, for 8 MB and a deprecation warning, and works without it.
    sys.modules.setdefault("pkg_resources", None)  # type: ignore[arg-type]
