"""The game belongs to the main thread. Other threads send it main_thread, which it runs between ticks."""

import contextlib
import logging
import selectors
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 3.0  # seconds

log = logging.getLogger("brawl")


class MainThreadQueue:
    def __init__(self, selector: selectors.BaseSelector) -> None:
        self._waiting: deque[Callable[[], object]] = deque()
        self._bell, self._ear = socket.socketpair()
        self._bell.setblocking(False)
        selector.register(self._ear, selectors.EVENT_READ, self._run)

    def post(self, errand: Callable[[], object]) -> None:
        self._waiting.append(errand)
        with contextlib.suppress(OSError):  # it is ringing already
            self._bell.send(b"!")

    def call(self, errand: Callable[[], T]) -> T:
        """Wait for the result. Raises TimeoutError if the main thread is stuck."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(errand())
            except Exception as error:
                future.set_exception(error)

        self.post(run)
        return future.result(PATIENCE)

    def _run(self) -> None:
        self._ear.recv(4096)
        for _ in range(len(self._waiting)):
            try:
                self._waiting.popleft()()
            except Exception:
                log.exception("an errand failed")
