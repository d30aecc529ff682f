"""The log: one line an event, on standard error. A reader that falls behind never holds up a tick."""

import contextlib
import logging
import queue
import threading
from datetime import datetime

_MOST_WAITING = 10_000  # lines
_FLUSH_TIME = 1.0  # seconds for writing the waiting lines when the server ends


class OneLine(logging.Formatter):
    """Escapes whatever could start another line or command a terminal, in tracebacks too."""

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)

    def formatTime(self, record: logging.LogRecord, datefmt: str | None = None) -> str:
        return datetime.fromtimestamp(record.created).astimezone().isoformat(" ", "milliseconds")


class LogWriter(logging.Handler):
    def __init__(self, descriptor: int = 2) -> None:
        super().__init__()
        self.setFormatter(OneLine("%(asctime)s %(levelname)s %(message)s"))
        self._descriptor = descriptor
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._lost = 0
        self._writer = threading.Thread(target=self._write, name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        if self._lines.qsize() >= _MOST_WAITING:
            self._lost += 1
            return
        if self._lost:
            gap = logging.makeLogRecord({"levelname": "WARNING", "msg": f"{self._lost} lines were lost"})
            self._lines.put(self.format(gap))
            self._lost = 0
        self._lines.put(self.format(record))

    def close(self) -> None:
        self._lines.put("")
        self._writer.join(_FLUSH_TIME)
        super().close()

    def _write(self) -> None:
        # Not through sys.stderr, whose lock a stuck thread would hold against the interpreter's exit.
        while line := self._lines.get():
            data = f"{line}\n".encode()
            # Unlike os.write, `open` knows a Windows console, and turns UTF-8 into the characters it needs.
            with contextlib.suppress(OSError), open(self._descriptor, "wb", 0, closefd=False) as output:
                while data and (count := output.write(data)):
                    data = data[count:]
