"""Ends a process whose bot does not return, and leaves word of where it was.

`faulthandler` keeps the time on a thread that needs no interpreter lock. So this works on every system, and
also when the bot is stuck inside a library.
"""

import faulthandler
import time
from typing import IO

PATIENCE = 5  # seconds for one call of a bot
LOADING = 6  # times as long for running its file, which may load a large library
_SLACK = 0.25  # seconds; setting the timer starts a thread, which is too slow to do in every frame


class Watchdog:
    def __init__(self, report: IO[str]) -> None:
        self._report = report
        self._allowed = 0.0
        self._fed_until = 0.0
        faulthandler.enable(report)

    def allow(self, seconds: float) -> None:
        """The process ends unless this, or `rest`, is called again within so many seconds."""
        if seconds != self._allowed or time.monotonic() > self._fed_until:
            self._allowed, self._fed_until = seconds, time.monotonic() + _SLACK
            faulthandler.dump_traceback_later(seconds + _SLACK, file=self._report, exit=True)

    def rest(self) -> None:
        self._allowed = 0
        faulthandler.cancel_dump_traceback_later()
