"""Game state belongs to the main thread. Other threads queue calls, and wake it through a socket pair."""

import contextlib
import selectors
import socket
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from game.server import log

T = TypeVar("T")

TIMEOUT = 3.0  # seconds


class MainThreadQueue:
    def __init__(self, selector: selectors.BaseSelector) -> None:
        self._waiting: deque[Callable[[], object]] = deque()
        self._wake_writer, self._wake_reader = socket.socketpair()
        self._wake_writer.setblocking(False)
        selector.register(self._wake_reader, selectors.EVENT_READ, self._run)

    def post(self, task: Callable[[], object]) -> None:
        self._waiting.append(task)
        with contextlib.suppress(OSError):  # the buffer is full, so a wake-up is pending
            self._wake_writer.send(b"!")

    def call(self, task: Callable[[], T]) -> T:
        """Wait for the result. Raises TimeoutError if the main thread is stuck."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(task())
            except Exception as error:
                future.set_exception(error)

        self.post(run)
        return future.result(TIMEOUT)

    def _run(self) -> None:
        self._wake_reader.recv(4096)
        for _ in range(len(self._waiting)):
            try:
                self._waiting.popleft()()
            except Exception:
                log.exception("a task on the main thread failed")
