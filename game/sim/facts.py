"""Facts: everything that can happen in a match.

Copies of a world on several machines must agree. We keep them so by event sourcing: the referee decides
facts, and `World.apply` is the only code that acts on them. The server, every client and a replay therefore
hold the same world once they have applied the same facts. Facts may change from release to release, since
older replays are read through a converter.
"""

from enum import IntEnum, StrEnum, auto
from typing import Annotated

from game.sim import rules
from game.sim.arena import file as arena_file
from game.sim.arena.problems import MOST_PICKUPS
from game.sim.combat.boons import BOONS
from game.sim.combat.characters import MOST_PARTS, Slot
from game.sim.motion import Gait
from game.sim.units import Angle, Colour, Count, FighterId, Instant, Look, Path, Steps, Team
from net.wires.schema import Message, Range, Size, message

MOST_HEALTH = 100_000  # boons and late waves go past what a rule set may give
Health = Annotated[int, Range(0, MOST_HEALTH)]
MOST_PERCENT = 999
Percent = Annotated[int, Range(0, MOST_PERCENT)]  # the damage that has built up, in a mode without health
Ping = Annotated[int, Range(0, 9999)]
RulesText = Annotated[str, Size(rules.LONGEST_TEXT)]
EffectName = Annotated[str, Size(24)]
CharacterIndex = Annotated[int, Range(0, rules.MOST_PLAYABLE + rules.MOST_ENEMIES - 1)]  # into `Rules.cast`
BoonCounts = Annotated[tuple[Count, ...], Size(len(BOONS))]
# A party may choose these two in place of the rule set's own. 0 keeps those.
ScoreLimit = Annotated[int, Range(0, 10_000)]
TimeLimit = Annotated[int, Range(0, 86_400)]  # seconds
ModeState = Annotated[tuple[Annotated[int, Range(-(2**48), 2**48)], ...], Size(64)]  # each mode has its own
KNOCK_TIME, LONGEST_KNOCK = 160, 1000  # ms that a short knock-back takes, and the longest
MOST_WALL_TILES = 256
GridTile = tuple[Annotated[int, Range(0, 63)], Annotated[int, Range(0, 63)]]  # column, row
SPRING_TIME = 520  # ms in the air


class Phase(StrEnum):
    LOBBY = auto()  # a party's warm-up, in which nobody loses health
    COUNTDOWN = auto()
    FIGHT = auto()
    ROUND_OVER = auto()
    RESULTS = auto()


ACTIVE_PHASES = frozenset({Phase.FIGHT, Phase.LOBBY})  # in which fighters move and attack


class Cause(IntEnum):
    """What did the harm. The first three are the attacker's slots."""

    ATTACK = 0
    SKILL = 1
    SPECIAL = 2
    DEFLECTION = 3  # a projectile that the attacker sent back
    OTHER = 4
    FALL = 5  # into a pit or deep water
    BLAST = 6  # of a keg
    FIRE = 7  # of a vent


class Timed(Message, gc=False):  # a fact is in no cycle, so the garbage collector can skip a long tape
    """Every fact begins with its instant. The fields of a subclass follow those that it inherits."""

    at: Instant


class AboutFighter(Timed):
    id: FighterId


# Each order is answered by exactly one `Answer`, so counting those acknowledges orders.


@message(0)
class Walked(AboutFighter):
    path: Path


@message(1)
class Attacked(AboutFighter):
    """With the ray of a version 1 rule set."""

    angle: Angle
    reach: Steps  # how far the wave went; 0 if there is a wind-up, and `Released` follows


@message(20)
class Used(AboutFighter):
    """An ability begins. Every projectile, blow and area of it follows from this, as a function of time."""

    slot: Slot
    x: Steps  # where the user expects to be when the wind-up ends
    y: Steps
    angle: Angle
    reach: Steps  # to the cursor
    landing: Annotated[tuple[Steps, ...], Size(2)] = ()  # where its movement ends


@message(21)
class Guarded(AboutFighter):
    angle: Angle
    until: Instant


@message(2)
class Dashed(AboutFighter):
    x: Steps
    y: Steps


@message(42)
class Threw(AboutFighter):
    """A fighter lets go of what it carries. What becomes of that is up to the mode."""

    x: Steps  # where it comes down, unless it is caught
    y: Steps
    receiver: FighterId  # NOBODY unless it is a pass


@message(3)
class Acknowledged(AboutFighter):
    """An order that was refused, or whose effect is a fact of its own."""


@message(4)
class Released(AboutFighter):
    """An attack leaves, after its wind-up."""

    angle: Angle
    reach: Steps


@message(5)
class Hurt(AboutFighter):
    """A fighter has taken damage, and still stands."""

    by: FighterId  # NOBODY for the ring
    hp: Annotated[int, Range(1, MOST_HEALTH)]  # what is left
    cause: Cause = Cause.OTHER
    percent: Percent = 0


@message(17)
class KnockedOut(AboutFighter):
    by: FighterId  # NOBODY for the ring, or for leaving
    cause: Cause = Cause.OTHER


@message(18)
class Absorbed(AboutFighter):
    """An effect, such as a shield, has taken a hit and ended."""

    by: FighterId
    effect: EffectName


@message(22)
class Blocked(AboutFighter):
    by: FighterId
    damage: Health  # which wears the guard down


@message(23)
class Parried(AboutFighter):
    by: FighterId


@message(24)
class Dodged(AboutFighter):
    by: FighterId


@message(25)
class Healed(AboutFighter):
    by: FighterId  # NOBODY for resting
    hp: Annotated[int, Range(1, MOST_HEALTH)]
    percent: Percent = 0


@message(26)
class Affected(AboutFighter):
    """A timed effect begins, such as a stun or a slow. With an `until` of 0, it ends instead."""

    effect: EffectName
    until: Instant


@message(27)
class Diverted(AboutFighter):
    """A wall has risen across a fighter's way."""

    path: Path  # what is left of the walk


@message(28)
class HazardEnded(Timed):
    """A projectile has hit something. One that flies its whole range needs no fact."""

    hazard: Count


@message(29)
class HazardSet(Timed):
    """A projectile that has been deflected, or any hazard in a keyframe. See `Hazard` for the fields."""

    hazard: Count
    owner: FighterId
    character: CharacterIndex
    slot: Slot
    part: Annotated[int, Range(0, MOST_PARTS - 1)]
    times: tuple[Instant, Instant, Instant, Instant]  # cast, released, start, end
    x: Steps
    y: Steps
    angle: Angle
    length: Steps
    piercing: bool
    deflected: bool
    boons: BoonCounts = ()  # of whoever made it


@message(30)
class WallsSet(Timed):
    """All the walls that abilities have raised and that stand now."""

    tiles: Annotated[tuple[tuple[Count, Count], ...], Size(MOST_WALL_TILES)]


@message(33)
class TilesChanged(Timed):
    """Props have broken or come back, or ground has crumbled."""

    mark: Annotated[str, Size(1)]  # what they are now; empty for what the arena's file has
    tiles: Annotated[tuple[GridTile, ...], Size(arena_file.LARGEST**2)]


@message(34)
class KegLit(Timed):
    tile: GridTile
    until: Instant  # when it explodes


@message(35)
class Sprung(AboutFighter):
    """A spring pad throws a fighter to this place."""

    x: Steps
    y: Steps


@message(36)
class Announced(Timed):
    """Something has happened that only the mode can name, such as a scroll being taken."""

    what: Annotated[str, Size(24)]
    by: FighterId = 0
    number: Count = 0


@message(37)
class SuddenDeath(Timed):
    """Time ran out on a tie, and the first side to lead wins."""

    until: Instant


@message(31)
class Tallied(AboutFighter):
    """How a fighter fought, for the results."""

    damage: Count = 0
    taken: Count = 0
    attacks: Count = 0  # abilities used that can do harm
    hits: Count = 0  # those of them that did
    parries: Count = 0
    dodges: Count = 0
    healed: Count = 0
    feats: Annotated[tuple[Count, ...], Size(4)] = ()  # one for each of `Mode.feats`


@message(6)
class KnockedBack(AboutFighter):
    x: Steps
    y: Steps
    path: Path  # the walk that goes on afterwards
    duration: Annotated[int, Range(1, LONGEST_KNOCK)] = KNOCK_TIME
    into_wall: bool = False


@message(7)
class Spawned(AboutFighter):
    x: Steps
    y: Steps
    character: CharacterIndex = 0


@message(8)
class PickedUp(AboutFighter):
    spot: Annotated[int, Range(0, MOST_PICKUPS - 1)]


@message(9)
class Entered(AboutFighter):
    name: Annotated[str, Size(32, 1)]
    look: Look
    colour: Colour
    bot: bool


@message(44)
class Summoned(AboutFighter):
    """An enemy of a cooperative mode appears. It is a fighter, but no contestant, and has one life."""

    character: CharacterIndex
    health: Annotated[int, Range(1, MOST_HEALTH)]
    boons: BoonCounts
    x: Steps
    y: Steps


@message(45)
class BoonsSet(AboutFighter):
    boons: BoonCounts


@message(32)
class Restyled(AboutFighter):
    name: Annotated[str, Size(32, 1)]
    colour: Colour


@message(10)
class Left(AboutFighter):
    pass


@message(11)
class StatsSet(AboutFighter):
    team: Team
    kills: Count
    deaths: Count
    streak: Count
    score: Count
    orders: Count


@message(12)
class PingMeasured(AboutFighter):
    ping: Ping


@message(13)
class MatchStarted(Timed):
    """Fighters stay in the room, but are down and have no score."""

    rules: RulesText
    arena: Annotated[str, Size(arena_file.LONGEST_TEXT)]
    characters: RulesText = ""  # the server's built-in ones
    score_limit: ScoreLimit = 0
    time_limit: TimeLimit = 0


@message(14)
class PhaseChanged(Timed):
    phase: Phase
    until: Instant  # 0 for no limit
    winner: FighterId  # a team's number in modes with teams; NOBODY for a draw or no result yet
    round: Count


@message(15)
class PickupsSet(Timed):
    back: Annotated[tuple[Instant, ...], Size(MOST_PICKUPS)]  # when each is there again


@message(19)
class ModeSet(Timed):
    team_scores: Annotated[tuple[Count, ...], Size(2, 2)]
    state: ModeState


@message(0)
class TrackLeg(Message):
    start: Instant
    duration: Count
    ends: Annotated[tuple[Steps, ...], Size(4, 4)]
    gait: Gait
    at_waypoint: bool = True


@message(0)
class EffectSpan(Message):
    name: EffectName
    start: Instant
    end: Instant


@message(16)
class BodySet(AboutFighter):
    """The state of a fighter's body, for someone who has not seen how it came about."""

    hp: Health
    aim: Angle
    ping: Ping
    timers: Annotated[tuple[Instant, ...], Size(8, 8)]  # in the order of `fighter.TIMERS`
    effects: Annotated[tuple[EffectSpan, ...], Size(32)]
    track: Annotated[tuple[TrackLeg, ...], Size(160, 1)]
    character: CharacterIndex = 0
    slot: Slot = Slot.ATTACK
    guard_angle: Angle = 0
    charge: Count = 0
    percent: Percent = 0


Answer = Walked | Attacked | Used | Guarded | Dashed | Threw | Acknowledged
Hit = Hurt | KnockedOut | Absorbed | Blocked
CombatFact = Hit | Released | Parried | Dodged | Healed | Affected | KnockedBack | Diverted | Sprung
FighterFact = (
    Answer
    | CombatFact
    | Spawned
    | PickedUp
    | Restyled
    | Left
    | StatsSet
    | Tallied
    | PingMeasured
    | BodySet
    | BoonsSet
)
Fact = (
    FighterFact
    | Entered
    | Summoned
    | MatchStarted
    | PhaseChanged
    | PickupsSet
    | ModeSet
    | HazardEnded
    | HazardSet
    | WallsSet
    | TilesChanged
    | KegLit
    | Announced
    | SuddenDeath
)
