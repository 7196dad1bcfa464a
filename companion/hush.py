"""ALSA and Wayland print their own complaints, which would bury the one message that helps."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

STANDARD_ERROR = 2
_one_at_a_time = threading.Lock()


@contextmanager
def hushed() -> Iterator[None]:
    with _one_at_a_time, Path(os.devnull).open("wb") as nowhere:
        original = os.dup(STANDARD_ERROR)
        os.dup2(nowhere.fileno(), STANDARD_ERROR)
        try:
            yield
        finally:
            os.dup2(original, STANDARD_ERROR)
            os.close(original)
