"""What must be settled before the large libraries are imported."""

import ctypes
import os
import sys

M_MMAP_THRESHOLD = -3
M_ARENA_MAX = -8
LARGE_BLOCK_BYTES = 128 * 1024
SWITCH_EVERY_S = 0.001  # the screen and the buttons then wait less for the voice's thread


def keep_libraries_lean() -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny
    # pygame imports this if it can, for 8 MB and a deprecation warning, and works without it.
    sys.modules.setdefault("pkg_resources", None)  # type: ignore[arg-type]
    sys.setswitchinterval(SWITCH_EVERY_S)
    _keep_the_heap_small()


def _keep_the_heap_small() -> None:
    """Left alone, glibc moves sprites onto its heap and gives each thread one, all with holes."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)
        mallopt(M_ARENA_MAX, 1)
