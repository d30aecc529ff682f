"""A match of bots inside this process, with no network: something to look at behind the menus."""

from game.bots import Level
from game.bots.offline_match import OfflineMatch
from game.client.world import ClientWorld
from game.sim.catalogue import Rotation

_LONGEST_STEP = 0.1  # seconds; after a stall the match goes on from where it was


class DemoMatch:
    def __init__(
        self, mode: str = "deathmatch", arena: str = "", bots: int = 8, seed: int | None = None
    ) -> None:
        self.world = ClientWorld()
        self._offline = OfflineMatch(Rotation([mode], [arena] if arena else []), Level.NORMAL, seed, True)
        self._offline.bots.fill(bots)
        self.match = self._offline.match
        self.match.advance(0)
        self.world.replace(self.match.world.describe(0), 0)

    def update(self, dt: float) -> None:
        time = self.world.time + min(dt, _LONGEST_STEP) * 1000
        while self.match.now < time:
            self.world.feed(self._offline.tick())
        self.world.advance(time)
