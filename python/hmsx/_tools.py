"""The commands, each of which becomes the compiled program of its name."""

import os
import signal
import sys
from typing import NoReturn

from ._installation import PREFIX


def _become(name: str) -> NoReturn:
    # Python ignores these, and the program and its children would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    os.execv(PREFIX / "bin" / name, [name, *sys.argv[1:]])


def bench() -> NoReturn:
    _become("hmsx-bench")


def info() -> NoReturn:
    _become("hmsx-info")


def precision() -> NoReturn:
    _become("hmsx-precision")


def run() -> NoReturn:
    _become("hmsx-run")
