"""Closes connections gracefully on SIGTERM and SIGHUP, since a reset crashes the book's servers.

`net` does the same by itself on an ordinary exit.
"""

import os
import signal
import threading
import weakref

from game.client.connection import Connection
from game.common.signals import TERMINATION_SIGNALS


def close_before_signals(connection: Connection) -> None:
    """Leaves alone any signal that the program handles itself. Only the main thread can set one up."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    for number in TERMINATION_SIGNALS:
        if is_main_thread and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, _CloseFirst())
        if isinstance(handler := signal.getsignal(number), _CloseFirst):
            handler.connections.add(connection)


class _CloseFirst:
    """A signal's handler, which closes the connections and then lets the signal end the process."""

    def __init__(self) -> None:
        self.connections: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._owner = os.getpid()

    def __call__(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        # On a thread of its own, since the interrupted one may be holding a connection's lock.
        threading.Thread(target=self._close_and_end, args=(number,), daemon=False).start()

    def _close_and_end(self, number: int) -> None:
        connections = list(self.connections) if os.getpid() == self._owner else []  # a fork owns none
        for wait in (False, True):
            for connection in connections:
                connection.close(wait)
        signal.raise_signal(number)
