"""A match of bots inside this process, with no network: something to look at behind the menus."""

from game.bots import BotManager, Level
from game.client.world import ClientWorld
from game.sim.catalogue import Rotation
from game.sim.match import Match
from game.sim.units import TICK_RATE

_LONGEST_STEP = 0.1  # seconds; after a stall the match goes on from where it was


class DemoMatch:
    def __init__(
        self, mode: str = "deathmatch", arena: str = "", bots: int = 8, seed: int | None = None
    ) -> None:
        self.world = ClientWorld()
        self.match = Match(Rotation([mode], [arena] if arena else []), seed, running=True)
        self._crew = BotManager(self.match, Level.NORMAL, seed)
        self._crew.fill(bots)
        self._ticks = 0
        self.match.advance(0)
        self.world.replace(self.match.world.describe(0), 0)

    def update(self, dt: float) -> None:
        time = self.world.time + min(dt, _LONGEST_STEP) * 1000
        while self.match.now < time:
            self._ticks += 1
            now = self._ticks * 1000 // TICK_RATE
            self._crew.act(now)
            self.world.feed(self.match.advance(now))
        self.world.advance(time)
