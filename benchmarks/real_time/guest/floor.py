"""floor.py SECONDS: prints what any program with these libraries and this sampling would cost."""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

from companion.process import keep_libraries_lean
from firmware_bridge.live.reader import IDLE_PERIOD_S

LIBRARIES = (
    *("babel.dates", "babel.messages.pofile", "charset_normalizer", "click", "filelock"),
    *("gpiozero", "hashlib", "msgspec", "numpy", "numpy.fft", "platformdirs", "pygame"),
    "uharfbuzz",
)


def main() -> None:
    keep_libraries_lean()
    for name in LIBRARIES:
        import_module(name)
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    began_s, used_s = time.monotonic(), time.thread_time()
    while (lasted_s := time.monotonic() - began_s) < float(sys.argv[1]):
        time.sleep(IDLE_PERIOD_S)
    percent = 100 * (time.thread_time() - used_s) / lasted_s
    print(json.dumps({"cpu_percent": percent, "mb": int(status["VmHWM"].split()[0]) * 1024 / 1e6}))


if __name__ == "__main__":
    main()
