"""What must be settled before the large libraries are imported."""

import ctypes
import os
import sys

M_MMAP_THRESHOLD = -3
LARGE_BLOCK_BYTES = 128 * 1024


def keep_libraries_lean() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny
    # pygame imports this if it can, for 8 MB and a deprecation warning, and works without it.
    sys.modules.setdefault("pkg_resources", None)  # type: ignore[arg-type]
    _return_large_blocks()


def _return_large_blocks() -> None:
    """Unless this is pinned, glibc moves sprites onto its heap, which then creeps up with holes."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
