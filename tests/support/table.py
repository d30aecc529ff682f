"""The sandbox's table, with players who are updated by themselves, and the means to set a scene."""

import math

from game.client.invite import find_invite
from game.client.native import NativeConnection
from game.client.player import Player
from game.messages import WIRE
from game.server.operations.config import Config
from game.sim.facts import Spawned
from game.sim.units import to_steps
from game.tools.sandbox import table
from tests.support.network import Network, Weather

FRAME = 1 / 60


def hotel():
    return Weather(rtt=0.15, jitter=0.02, loss=0.1, repeats=0.05)


class Table(table.Table):
    def __init__(self, mode="classic", seed=1, limits=None, **config):
        super().__init__(Network(seed), Config(modes=(mode,), seed=seed, **config), limits)
        self.players = []
        self.each_frame = []
        self.updated_elsewhere = False  # by something in `each_frame`
        self.run, self.run_until = self.network.run, self.network.run_until
        self._frame_due = self.network.now
        self.network.tickers.append(self._step)

    @property
    def room(self):
        return next(iter(self.game.rooms.values()))

    @property
    def world(self):
        return self.room.match.world

    def visit(self, weather=None, password="", secret=b"", invite="", **options):
        """A player with no seat yet. It has `host`, and `events` for all that it has seen."""
        host = self.network.client(WIRE, weather, **options)
        player = Player(
            NativeConnection(host.net, "server", password, secret=secret, invite=find_invite(invite))
        )
        player.host, player.events = host, []
        self.players.append(player)
        return player

    def approach(
        self, name, weather=None, room="main", watch=False, character=None, private=False, **options
    ):
        """A player who has asked for a seat."""
        player = self.visit(weather, **options)
        player.join(name, room, watch, character=character, private=private)
        return player

    def join(self, name, weather=None, **options):
        player = self.approach(name, weather, **options)
        self.run_until(lambda: player.in_match or player.failure)
        if player.failure:
            raise player.failure
        return player

    def place(self, *placings):
        """Put fighters at (player, x, y), and let everyone see them there."""
        match = self.room.match
        for player, x, y in placings:
            character = self.world.rules.place_in_cast(self.world.fighters[player.me.id].character)
            match.record(Spawned(match.now, player.me.id, *to_steps(x, y), character))
        self.run(1)

    def disagreements(self):
        """Whatever a player draws differently from how the server has it."""
        truth, now = self.world.fighters, self.room.match.now
        found = []
        for player in self.players:
            drawn = player.world.fighters
            if drawn.keys() != truth.keys():
                found.append((set(drawn), set(truth)))
            for id in drawn.keys() & truth.keys():
                seen, real = drawn[id], truth[id]
                same_numbers = (seen.hp, seen.kills, seen.deaths) == (real.hp, real.kills, real.deaths)
                if not same_numbers or math.dist((seen.x, seen.y), real.position(now)) > 0.02:
                    found.append((seen, real))
        return found

    def _step(self):
        now = self.network.now
        if now >= self._frame_due:
            self._frame_due = max(self._frame_due + FRAME, now)
            for player in self.players:
                if not player.host.suspended and not self.updated_elsewhere:
                    player.update()
                    player.events += player.world.events
            for action in self.each_frame:
                action()
