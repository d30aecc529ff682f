"""A match with its bots, inside this process. It has no network and no clock: the caller turns each tick."""

from collections.abc import Iterable

from game.bots.manager import BotManager
from game.common.choices import Level
from game.sim.catalogue import MatchSetup
from game.sim.facts import Fact
from game.sim.match import Match
from game.sim.units import TICK_RATE


class OfflineMatch:
    def __init__(
        self, setups: Iterable[MatchSetup], level: Level, seed: int | None, running: bool = False
    ) -> None:
        self.match = Match(setups, seed, running)
        self.bots = BotManager(self.match, level, seed)
        self._ticks = 0

    def tick(self) -> list[Fact]:
        self._ticks += 1
        now = self._ticks * 1000 // TICK_RATE
        self.bots.act(now)
        return self.match.advance(now)
