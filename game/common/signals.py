"""The signals, besides Ctrl-C, with which this system asks a process to end."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator

TERMINATION_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)


def termination_signals() -> list[signal.Signals]:
    """The termination signals, less those that this process was started to ignore, as under nohup."""
    return [number for number in TERMINATION_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]


@contextlib.contextmanager
def handling(numbers: Iterable[signal.Signals], handler: Callable[[int, object], object]) -> Iterator[None]:
    """Puts the old handlers back afterwards. Only the main thread has any."""
    numbers = numbers if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, old in before.items():
            signal.signal(number, old or signal.SIG_DFL)


@contextlib.contextmanager
def exit_on_termination() -> Iterator[None]:
    """A termination signal unwinds the program as Ctrl-C does, so that its connections say goodbye."""
    with handling(termination_signals(), lambda caught, _: sys.exit(128 + caught)):
        yield
