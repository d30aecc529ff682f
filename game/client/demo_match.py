"""A match of bots inside this process, with no network: something to look at behind the menus."""

from game.bots import Level
from game.client.local_match import LocalMatch
from game.client.player import Player
from game.sim.catalogue import Rotation
from game.sim.match import Match

_LONGEST_STEP = 0.1  # seconds; after a stall the match goes on from where it was


class DemoMatch:
    def __init__(
        self, mode: str = "deathmatch", arena: str = "", bots: int = 8, seed: int | None = None
    ) -> None:
        self.match = Match(Rotation([mode], [arena] if arena else []), seed, running=True)
        self._local = LocalMatch(self.match, Level.NORMAL, seed)
        self._local.bots.fill(bots)
        self._watcher = Player(self._local.open_connection())
        self._watcher.join("Watcher", watch=True)
        self.world = self._watcher.world

    def update(self, dt: float) -> None:
        self._local.step(min(dt, _LONGEST_STEP))
        self._watcher.update()
