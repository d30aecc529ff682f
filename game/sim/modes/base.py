"""What a game mode can decide. A mode overrides the hooks that it needs, in a class named after its file.

Every copy of a world has a mode object. The first group of methods runs on all of them, so it may only read
the world or count what a fact says. The second group runs on the server alone, where it records new facts.
State that clients must see goes in `state`: change it there, and record `describe`.
"""

from typing import TYPE_CHECKING, ClassVar, NamedTuple

from game.common.phrases import N_, Phrase
from game.sim.arena.grid import Arena
from game.sim.combat.characters import Impact
from game.sim.facts import Fact, KnockedBack, ModeSet
from game.sim.fighter import Fighter
from game.sim.rules import Setting
from game.sim.units import NOBODY, Point

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

FULL_PARTY = 4


class Marker(NamedTuple):
    """A place that matters to the mode. The window, bots and scripts all read these."""

    kind: str  # such as "shrine" or "scroll"
    x: float
    y: float
    radius: float
    side: int = NOBODY  # whose it is
    holder: int = NOBODY  # the id of the fighter who carries it
    progress: float = 0  # from 0 to 1, of whatever it counts toward


class Feat(NamedTuple):
    """Something that the mode counts for an award, in `match.impacts.tallies[id][key]`."""

    key: str
    title: str
    icon: str
    figure: str = "{}"


class Mode:
    settings: ClassVar[tuple[Setting, ...]] = ()  # its own keys in a rule set
    has_end: ClassVar[bool] = True  # a countdown, limits and results
    respawns: ClassVar[bool] = True  # otherwise a knocked-out fighter is out for the round
    has_health: ClassVar[bool] = True  # otherwise damage adds to `percent`, and only a fall knocks out
    leaving_is_death: ClassVar[bool] = False  # even for someone who comes back
    score_heading: ClassVar[str] = ""  # on the scoreboard, if the score is not the knock-outs
    limit_line: ClassVar[str] = N_("Score limit: {count}")  # in a lobby
    needs_characters: ClassVar[bool] = False
    needs_teams: ClassVar[bool] = False
    follows_fighters: ClassVar[bool] = False  # it has a use for `follow`, which is costly in a crowd
    # Everyone is on one team, against enemies that the mode summons. Bots fill the party up to FULL_PARTY.
    cooperative: ClassVar[bool] = False
    feats: ClassVar[tuple[Feat, ...]] = ()

    @classmethod
    def lacks(cls, arena: Arena) -> str:
        """What an arena needs in order to suit the mode, if anything. Without it, places are chosen."""
        return ""

    def __init__(self) -> None:
        self.team_scores = [0, 0]
        self.state: tuple[int, ...] = ()

    # On every copy of the world.

    def describe(self, at: int) -> ModeSet:
        return ModeSet(at, tuple(self.team_scores), self.state)

    def restore(self, fact: ModeSet) -> None:
        self.team_scores, self.state = list(fact.team_scores), fact.state

    def count_knock_out(self, victim: Fighter, attacker: Fighter | None) -> None:
        victim.deaths += 1
        victim.streak = 0
        if attacker:
            attacker.kills += 1
            attacker.streak += 1

    def push(self, world: "World", victim: Fighter, part: Impact, way: Point, at: int) -> tuple[Point, float]:
        """Which way and how far a hit throws. The victim has not taken its damage yet."""
        return way, part.push

    def follow_knock_back(self, world: "World", fighter: Fighter, fact: KnockedBack) -> None:
        """Add to what a knock-back does to a fighter, whose flight is on its track already."""

    def charge_for(self, damage: int) -> int:
        """The points toward a special that dealing so much damage earns."""
        return damage

    def scores(self, world: "World") -> dict[int, int]:
        """By side."""
        if world.rules.teams:
            return dict(enumerate(self.team_scores, 1))
        return {fighter.id: fighter.score for fighter in world.fighters.values()}

    def ring_radius(self, world: "World", time: float) -> float | None:
        """How far from the centre it is safe to be, if there is such a limit."""
        return None

    def markers(self, world: "World", time: float) -> list[Marker]:
        return []

    def goal_line(self, world: "World") -> Phrase:
        """Shown during the countdown."""
        return self.status_line(world)

    def status_line(self, world: "World") -> Phrase:
        """Shown under the clock."""
        return N_("First to {score}"), {"score": world.rules.score_limit}

    def fallen_line(self, world: "World") -> Phrase:
        """Shown to someone who is down, in a mode without respawns."""
        return N_("You are back in the next round"), {}

    def result_line(self, world: "World") -> Phrase | None:
        """Shown over the results, if there is something better to say than who has won."""
        return None

    @property
    def wave(self) -> int:
        """How far a cooperative match has come. The profile keeps the best."""
        return 0

    # On the server alone.

    def start_fight(self, match: "Match") -> None:
        """A round's countdown is over. Timers belong in `match.schedule_in_phase`."""

    def observe(self, fact: Fact) -> None:
        """Told of every hit."""

    def follow(self, match: "Match", fighter: Fighter, fact: Fact) -> None:
        """Told of every fact about a fighter, once it is applied. Any of them may have changed its track."""

    def gives_life(self, match: "Match") -> bool:
        """In a mode without respawns, whether someone who enters now may join this round."""
        return True

    def judge(self, match: "Match") -> None:
        """End the round or the match if it is won. Called during the fight, whenever a fighter is lost."""
        if self.is_decided(match.world):
            match.end_match()

    def is_decided(self, world: "World") -> bool:
        if world.sudden_death:
            return self.winner(world) is not None
        return self.has_end and max(self.scores(world).values(), default=0) >= world.rules.score_limit

    def winner(self, world: "World") -> int | None:
        """The side that has won the match, or None for a draw."""
        scores = self.scores(world)
        best = max(scores.values(), default=0)
        leaders = [side for side, score in scores.items() if score == best]
        return leaders[0] if len(leaders) == 1 else None

    def award(self, match: "Match", side: int, points: int = 1) -> None:
        """Add to the score of a side and of each of its fighters."""
        for fighter in match.world.fighters.values():
            if fighter.side == side:
                fighter.score += points
                match.record(fighter.describe_stats(match.now))
        if match.world.rules.teams:
            self.team_scores[side - 1] += points
            match.record(self.describe(match.now))
