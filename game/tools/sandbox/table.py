"""The real server on the in-memory network: for a sandbox with delay or loss, and for the tests."""

from game.bots import BotManager, Level
from game.client.connection import Connection
from game.client.native import NativeConnection
from game.common.text import skeleton
from game.messages import WIRE
from game.server.game_server import GameServer
from game.server.operations.config import Config
from game.server.rooms.room import Room
from game.server.rooms.seat import Seat
from game.sim.match import Match
from game.sim.units import MOST_FIGHTERS
from game.tools.link_simulator import LinkConditions
from game.tools.sandbox.network import STEP, Host, Network, identity
from net import Limits


class Table:
    def __init__(self, network: Network, config: Config, limits: Limits | None = None) -> None:
        self.network = network
        self.game = GameServer(config, network.clock)
        self.server = network.serve(WIRE, self.game, limits or config.limits)
        network.tickers.append(lambda: self.game.run(network.now))


class ServedMatch(Table):
    """What `LocalMatch` is, with a link between the match and each player."""

    def __init__(self, match: Match, level: Level, seed: int, link: LinkConditions) -> None:
        config = Config(bot_level=level, room_size=MOST_FIGHTERS, max_per_address=MOST_FIGHTERS)
        super().__init__(Network(seed), config)
        self._link = link
        self._time = self.network.now
        self._room = self.game.rooms[skeleton("main")] = _OneMatch(
            "main", config, match, seed, self.network.now
        )
        self.bots = self._room.bots

    @property
    def abandoned(self) -> bool:
        """A server closes a room when its last player leaves."""
        return self._room not in self.game.rooms.values()

    def open_connection(self) -> Connection:
        number = len(self.network.hosts)
        host = Host(self.network, WIRE, self._link, f"10.0.{number // 256}.{number % 256}")
        # With a loopback address and a pin, the user's list of known servers is neither read nor written.
        return NativeConnection(host.net, "127.0.0.1", fingerprint=identity("server").fingerprint)

    def step(self, seconds: float) -> None:
        self._time += seconds
        while self.network.now + STEP / 2 < self._time:
            self.network.step()
        if self.game.registry.failures:  # a server only logs that, and the match would pass for a draw
            raise RuntimeError("the match has run into an error, whose traceback has been logged")


class _OneMatch(Room):
    """It has no votes, and its bots are those that the sandbox has entered."""

    @property
    def bots(self) -> BotManager:
        return self._bots

    def kick(self, seat: Seat, target: Seat, now: float) -> None: ...

    def _bots_wanted(self, players: int) -> int:
        return len(self._bots)

    def _phase_changed(self) -> None: ...

    def _send_state(self, seats: list[Seat]) -> None: ...

    def _welcome(self, seat: Seat, scripted: bool) -> None: ...
