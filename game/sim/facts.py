"""Facts: everything that can happen in a match.

Copies of a world on several machines must agree. We keep them so by event sourcing: the referee decides
facts, and `World.apply` is the only code that acts on them. The server, every client and a replay therefore
hold the same world once they have applied the same facts. Facts may change from release to release, since
older replays are read through a converter.
"""

from enum import StrEnum, auto
from typing import Annotated

from game.sim import rules
from game.sim.arena import file as arena_file
from game.sim.motion import Gait
from game.sim.units import Angle, Colour, Count, FighterId, Instant, Look, Path, Steps, Team
from net.wires.schema import Message, Range, Size, message

Health = Annotated[int, Range(0, 1000)]
Ping = Annotated[int, Range(0, 9999)]
EffectName = Annotated[str, Size(24)]


class Phase(StrEnum):
    COUNTDOWN = auto()
    FIGHT = auto()
    ROUND_OVER = auto()
    RESULTS = auto()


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
class Acknowledged(Message):
    """An order that was refused, or whose effect is a fact of its own."""

    at: Instant
    id: FighterId


@message(4)
class Released(Message):
    """An attack leaves, after its wind-up."""

    at: Instant
    id: FighterId
    angle: Angle
    reach: Steps


@message(5)
class Hurt(Message):
    """A fighter has lost health, and still stands."""

    at: Instant
    id: FighterId
    by: FighterId  # NOBODY for the ring
    hp: Annotated[int, Range(1, 1000)]  # what is left


@message(17)
class KnockedOut(Message):
    at: Instant
    id: FighterId
    by: FighterId  # NOBODY for the ring, or for leaving


@message(18)
class Absorbed(Message):
    """An effect, such as a shield, has taken a hit and ended."""

    at: Instant
    id: FighterId
    by: FighterId
    effect: EffectName


@message(6)
class KnockedBack(Message):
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
class StatsSet(Message):
    at: Instant
    id: FighterId
    team: Team
    kills: Count
    deaths: Count
    streak: Count
    score: Count
    orders: Count


@message(12)
class PingMeasured(Message):
    at: Instant
    id: FighterId
    ping: Ping


@message(13)
class MatchStarted(Message):
    """Fighters stay in the room, but are down and have no score."""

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
class PickupsSet(Message):
    at: Instant
    back: Annotated[tuple[Instant, ...], Size(arena_file.MOST_PICKUPS)]  # when each is there again


@message(19)
class ModeSet(Message):
    at: Instant
    team_scores: Annotated[tuple[Count, ...], Size(2, 2)]
    state: Annotated[
        tuple[Annotated[int, Range(-(2**48), 2**48)], ...], Size(64)
    ]  # what it means is up to the mode


@message(0)
class TrackLeg(Message):
    start: Instant
    duration: Count
    ends: Annotated[tuple[Steps, ...], Size(4, 4)]
    gait: Gait


@message(0)
class EffectSpan(Message):
    name: EffectName
    start: Instant
    end: Instant


@message(16)
class BodySet(Message):
    """The state of a fighter's body, for someone who has not seen how it came about."""

    at: Instant
    id: FighterId
    hp: Health
    aim: Angle
    ping: Ping
    timers: Annotated[tuple[Instant, ...], Size(4, 4)]  # in the order of `fighter.TIMERS`
    effects: Annotated[tuple[EffectSpan, ...], Size(32)]
    track: Annotated[tuple[TrackLeg, ...], Size(128, 1)]


Answer = Walked | Attacked | Dashed | Acknowledged
Hit = Hurt | KnockedOut | Absorbed
FighterFact = (
    Answer | Hit | Released | KnockedBack | Spawned | PickedUp | Left | StatsSet | PingMeasured | BodySet
)
Fact = FighterFact | Entered | MatchStarted | PhaseChanged | PickupsSet | ModeSet
