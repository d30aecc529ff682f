"""The signals, besides Ctrl-C, with which this system asks a process to end."""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator

ENDINGS = tuple(getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name))


def heeded_endings() -> list[signal.Signals]:
    """Without those that this process was started to ignore, as under nohup."""
    return [number for number in ENDINGS if signal.getsignal(number) is not signal.SIG_IGN]


@contextlib.contextmanager
def exiting_on_endings() -> Iterator[None]:
    """An ending unwinds the program as Ctrl-C does, so that its connections say goodbye."""
    numbers = heeded_endings() if threading.current_thread() is threading.main_thread() else []
    before = {number: signal.signal(number, lambda caught, _: sys.exit(128 + caught)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler or signal.SIG_DFL)
