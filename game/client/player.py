"""A player without a window. The window, people's own bots and the tests all use this one client."""

import math
import time
from typing import Self

from game.client.connection import ChatLine, Connection
from game.client.drawn import DrawnFighter
from game.client.identity import player_secret
from game.client.invite import invite_in
from game.client.native import NativeConnection
from game.client.order_planner import Move, OrderPlanner
from game.client.party import Party
from game.common.files import suggest
from game.common.folders import user_folder
from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean
from game.messages import WIRE, Join, RoomInfo, check_password
from game.messages.party import Candidate, Vote
from game.sim.combat.characters import BUILT_IN
from game.sim.facts import Phase
from game.sim.rules_file import character_key
from game.sim.units import style_of
from net import Failure, KnownHosts, Link, NetManager, Reason

JOIN_TIME = 20.0  # seconds


class Player:
    """No method blocks but `close`, and none raises when the connection ends: see `failure`."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.world = connection.world
        self._planner = OrderPlanner(connection)
        self._join_deadline: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def me(self) -> DrawnFighter | None:
        """None while watching."""
        return self.world.fighters.get(self.world.my_id)  # not `world.me`, as scripts read this so often

    @property
    def others(self) -> list[DrawnFighter]:
        return [fighter for fighter in self.world.fighters.values() if fighter.id != self.world.my_id]

    @property
    def enemies(self) -> list[DrawnFighter]:
        """Those who are up, the nearest first. A watcher has none."""
        if not (me := self.me):
            return []
        side, x, y = me.state.side, me.x, me.y
        enemies = [f for f in self.world.fighters.values() if f.state.hp and f.state.side != side]
        enemies.sort(key=lambda enemy: math.hypot(enemy.x - x, enemy.y - y))
        return enemies

    @property
    def chat(self) -> list[ChatLine]:
        """What players said lately, oldest first. `connection.lines` has the server's notices too."""
        return [line for line in self.connection.lines if line.name]

    @property
    def link(self) -> Link:
        return self.connection.link

    @property
    def failure(self) -> Failure | None:
        """Why the connection ended, unless it was by `close`."""
        return self.connection.failure

    @property
    def rooms(self) -> list[RoomInfo] | None:
        """The latest answer to `list_rooms`."""
        return self.connection.rooms

    @property
    def party(self) -> Party | None:
        """None in a public room."""
        return self.connection.party

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """What a public room can vote to play next. There are some only during the results."""
        return self.connection.candidates if self.world.phase is Phase.RESULTS else ()

    @property
    def in_match(self) -> bool:
        return self.world.ready and (not self.world.my_id or self.me is not None)

    @property
    def alternative(self) -> str | None:
        """The address of a server with the same rooms, once this one is lost."""
        return self.connection.alternative

    def open_alternative(self) -> "Player":
        """A new player that is connecting to `alternative`, and has yet to join."""
        return Player(self.connection.open_alternative(NetManager(WIRE, self.connection.net.known_hosts)))

    def list_rooms(self) -> None:
        self.connection.list_rooms()

    def join(
        self,
        name: str,
        room: str = "",
        watch: bool = False,
        look: int | None = None,
        colour: int | None = None,
        character: str | None = None,
        private: bool = False,
        scripted: bool = True,
    ) -> None:
        """Take a seat in `room`, or in any room with one free. `in_match` or `failure` follows.

        Without a `character`, the `look` picks one, and without that it is the monk. With `private`, the
        room is opened as a party. In a party, a player who is `scripted` always counts as ready.
        """
        usual_look, usual_colour = style_of(clean(name))
        wanted = character_key(character or BUILT_IN[look or 0])
        look = BUILT_IN.index(wanted) if character and wanted in BUILT_IN else look
        look = usual_look if look is None else look
        colour = usual_colour if colour is None else colour
        self._join_deadline = self.connection.net.clock() + JOIN_TIME
        self.connection.join(
            Join(
                clean(room, ROOM_LIMIT),
                clean(name, NAME_LIMIT),
                look,
                colour,
                watch,
                wanted,
                private,
                scripted,
            )
        )

    def update(self) -> None:
        """One frame: drain the queue and advance to now."""
        self.connection.update()
        self._planner.update()
        if self._join_deadline is None:
            return
        if self.in_match or self.failure:
            self._join_deadline = None
        elif self.connection.net.clock() > self._join_deadline:
            self.connection.failure = Failure(Reason.TIMED_OUT, "The server gave you no seat; try again.")
            self.close(wait=False)

    def move_to(self, x: float, y: float) -> None:
        self._planner.move_to(x, y)

    def steer(self, dx: float, dy: float) -> None:
        """Keep walking in a direction, sliding along walls, until `steer(0, 0)` or `move_to`."""
        self._planner.steer(dx, dy)

    def attack(self, x: float, y: float) -> None:
        self._planner.strike(Move.ATTACK, x, y)

    def dash(self, x: float, y: float) -> None:
        self._planner.strike(Move.DASH, x, y)

    def skill(self, x: float, y: float) -> None:
        """A fighter who carries something throws that instead."""
        self._planner.strike(Move.SKILL, x, y)

    def special(self, x: float, y: float) -> None:
        self._planner.strike(Move.SPECIAL, x, y)

    def guard(self, x: float, y: float) -> None:
        """For half a second. Call it again, as often as you like, to keep it up or to turn it."""
        self._planner.strike(Move.GUARD, x, y)

    def lower_guard(self) -> None:
        self._planner.lower_guard()

    def choose(self, character: str) -> None:
        """From the next spawn on, or at once during a countdown. An unknown name raises ValueError."""
        names = [known.name for known in self.world.rules.playable]
        if (name := character_key(character)) not in (*names, *BUILT_IN):
            raise ValueError(f"there is no character {character!r}; {suggest(name, names)}")
        self._planner.choose(name)

    def respawn(self) -> None:
        self._planner.respawn()

    def say(self, text: str, team: bool = False) -> None:
        if line := clean(text):
            self.connection.say(line, team)

    def vote(self, candidate: int) -> None:
        """For one of `candidates`, by its index."""
        if 0 <= candidate < len(self.candidates):
            self.connection.net.send(Vote(candidate))

    def pause(self, paused: bool) -> None:
        """For a party's owner, or someone alone on a private server: see `connection.paused`."""
        self.connection.pause(paused)

    def close(self, wait: bool = True) -> None:
        self.connection.close(wait)


def known_hosts() -> KnownHosts:
    return KnownHosts(user_folder() / "known_hosts.txt")


def open_player(
    address: str, *, password: str | None = None, fingerprint: str | None = None, wire: str = "brawl"
) -> Player:
    """Start connecting, and return at once. With a `fingerprint`, none is looked up or stored.

    `address` may be any text that holds an invite. A damaged invite raises Failure.
    """
    if invite := invite_in(address):
        return Player(NativeConnection(NetManager(WIRE), "", secret=player_secret(), invite=invite))
    if wire == "book" and fingerprint:
        raise ValueError("the book's servers have no certificate, so a fingerprint cannot be checked")
    if wire == "book":  # loaded only now, so that other players start sooner
        from game.client.book.connection import BookConnection
        from game.client.book.farewell import close_before_signals

        connection = BookConnection(NetManager(WIRE), address)
        close_before_signals(connection)
        return Player(connection)
    if wire != "brawl":
        raise ValueError(f"the wire must be 'brawl' or 'book', not {wire!r}")
    net = NetManager(WIRE, None if fingerprint else known_hosts())
    return Player(NativeConnection(net, address, password or "", fingerprint, player_secret()))


def connect(
    address: str,
    name: str = "Player",
    room: str | None = None,
    *,
    password: str | None = None,
    watch: bool = False,
    wire: str = "brawl",
    fingerprint: str | None = None,
    character: str | None = None,
    private: bool = False,
) -> Player:
    """Return once in the match, or in a party's lobby. A refusal raises a ConnectionError that says why.

    Without a `room` it is "main", but a party is given a name of its own.
    """
    check_password(password or "")
    player = open_player(address, password=password, fingerprint=fingerprint, wire=wire)
    try:
        room = "main" if room is None and not private else room or ""
        player.join(name, room, watch, character=character, private=private)
        while not player.in_match:
            time.sleep(0.002)
            player.update()
            if player.failure:
                raise player.failure
    except BaseException:
        player.close()
        raise
    return player
