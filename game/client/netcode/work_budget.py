"""A limit on the time that one update gives to a server's facts.

Some facts cost a hundred times as much as others, so no limit on their number would keep a hostile server
from freezing the window. What does not fit waits for the next update.
"""

import math
import time

_SECONDS = 0.1  # of CPU
_ALWAYS = 64  # facts that fit however slow the machine is, so that ordinary play never depends on a clock
_MOST_OVERRUNS = 100  # enough to catch up with minutes of play in the largest room


class WorkBudget:
    """It allows everything until it is first renewed."""

    def __init__(self) -> None:
        self._deadline = math.inf
        self._facts = -math.inf  # so that a replay or a sandbox never asks the clock
        self._is_spent = False
        self._overruns = 0  # updates in a row

    def renew(self) -> bool:
        """Begin an update. False once too many in a row have been too short."""
        self._overruns = self._overruns + 1 if self._is_spent else 0
        self._deadline, self._facts, self._is_spent = time.thread_time() + _SECONDS, 0, False
        return self._overruns < _MOST_OVERRUNS

    def allows(self, facts: int = 1) -> bool:
        self._facts += facts
        self._is_spent = self._facts > _ALWAYS and time.thread_time() > self._deadline
        return not self._is_spent
