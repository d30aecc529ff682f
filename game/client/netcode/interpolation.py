"""Entity interpolation: showing the others a little in the past, so that they move smoothly.

Facts arrive in bursts, late and unevenly. Shown on arrival, they would make fighters stutter. So they wait in
a jitter buffer until the shown instant reaches them, and each frame samples the fighters' tracks at that
instant (`motion.position`). If a fact is late, the old track is extrapolated, and `smoothing` mends that.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from game.sim.facts import Fact, MatchStarted

_MOST_WAITING = 20_000  # facts; a source that runs further ahead is shown early, not stored


class InterpolationBuffer:
    def __init__(self) -> None:
        self._waiting: deque[Fact] = deque()
        self._previewed = 0

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, facts: Iterable[Fact]) -> None:
        self._waiting.extend(facts)

    def peek(self, skip: int = 0) -> list[Fact]:
        """The waiting facts, up to the start of the next match."""
        return list(takewhile(lambda fact: type(fact) is not MatchStarted, islice(self._waiting, skip, None)))

    def preview(self) -> Iterator[Fact]:
        """Like `peek`, but gives each fact only once."""
        for fact in self.peek(self._previewed):
            self._previewed += 1
            yield fact

    def restart_preview(self) -> None:
        self._previewed = 0

    def due(self, time: float) -> Iterator[Fact]:
        waiting = self._waiting
        while waiting and (waiting[0].at <= time or len(waiting) > _MOST_WAITING):
            self._previewed = max(self._previewed - 1, 0)
            yield waiting.popleft()
