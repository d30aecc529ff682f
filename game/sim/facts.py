"""Everything that can happen in a match.

The referee decides facts, and `World.apply` is the only thing that acts on them. So the server, every
client and a replay hold the same world once they have applied the same facts.
"""

from enum import IntEnum
from typing import Annotated

from game.sim import arena_file, rules
from game.sim.motion import Gait
from game.sim.units import Angle, Colour, Count, FighterId, Instant, Look, Path, Steps, Team
from net.schema import Message, Range, Size, message

Health = Annotated[int, Range(0, 1000)]
Ping = Annotated[int, Range(0, 9999)]


class Phase(IntEnum):
    COUNTDOWN = 0
    FIGHT = 1
    ROUND_OVER = 2
    RESULTS = 3


# Each order is answered by exactly one of the first four facts, so counting them acknowledges orders.


@message(0)
class Walked(Message):
    at: Instant
    id: FighterId
    path: Path


@message(1)
class Attacked(Message):
    at: Instant
    id: FighterId
    angle: Angle
    reach: Steps  # how far the wave went; 0 if there is a wind-up, and `Released` follows


@message(2)
class Dashed(Message):
    at: Instant
    id: FighterId
    x: Steps
    y: Steps


@message(3)
class Noted(Message):
    """An order that was refused, or whose effect is a fact of its own."""

    at: Instant
    id: FighterId


@message(4)
class Released(Message):
    at: Instant
    id: FighterId
    angle: Angle
    reach: Steps


@message(5)
class Hurt(Message):
    """A hit: on a shield if `hp` is unchanged, and a knock-out if it is 0."""

    at: Instant
    id: FighterId
    by: FighterId  # NOBODY for the ring, or for leaving
    hp: Health


@message(6)
class Knocked(Message):
    at: Instant
    id: FighterId
    x: Steps
    y: Steps
    path: Path  # the walk that goes on afterwards


@message(7)
class Spawned(Message):
    at: Instant
    id: FighterId
    x: Steps
    y: Steps


@message(8)
class PickedUp(Message):
    at: Instant
    id: FighterId
    spot: Annotated[int, Range(0, arena_file.MOST_PICKUPS - 1)]


@message(9)
class Entered(Message):
    at: Instant
    id: FighterId
    name: Annotated[str, Size(32, 1)]
    look: Look
    colour: Colour
    bot: bool


@message(10)
class Left(Message):
    at: Instant
    id: FighterId


@message(11)
class Ranked(Message):
    at: Instant
    id: FighterId
    team: Team
    kills: Count
    deaths: Count
    streak: Count
    wins: Count
    orders: Count


@message(12)
class Pinged(Message):
    at: Instant
    id: FighterId
    ping: Ping


@message(13)
class Staged(Message):
    """A new match. Fighters stay, but are down and have no score."""

    at: Instant
    rules: Annotated[str, Size(rules.MOST_CHARACTERS)]
    arena: Annotated[str, Size(arena_file.MOST_CHARACTERS)]


@message(14)
class PhaseChanged(Message):
    at: Instant
    phase: Phase
    until: Instant  # 0 for no limit
    winner: FighterId  # a team's number in modes with teams; NOBODY for a draw or no result yet
    round: Count


@message(15)
class Tallied(Message):
    at: Instant
    team_scores: Annotated[tuple[Count, ...], Size(2, 2)]
    pickups_back: Annotated[tuple[Instant, ...], Size(arena_file.MOST_PICKUPS)]


@message(0)
class TrackLeg(Message):
    start: Instant
    duration: Count
    ends: Annotated[tuple[Steps, ...], Size(4, 4)]
    gait: Gait


@message(16)
class Restored(Message):
    """The state of a fighter's body, for someone who has not seen how it came about."""

    at: Instant
    id: FighterId
    hp: Health
    aim: Angle
    ping: Ping
    timers: Annotated[tuple[Instant, ...], Size(9, 9)]  # in the order of `fighter.TIMERS`
    track: Annotated[tuple[TrackLeg, ...], Size(128, 1)]


Answer = Walked | Attacked | Dashed | Noted
FighterFact = Answer | Released | Hurt | Knocked | Spawned | PickedUp | Left | Ranked | Pinged | Restored
Fact = FighterFact | Entered | Staged | PhaseChanged | Tallied
