"""King of the hill: a shrine scores for the side that stands there alone, and it keeps moving.

It visits the arena's places in opposite pairs, so that neither team is favoured. Every third stay is golden
and counts double; that one is in the middle, if there is one. A side that is far behind scores faster.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from game.common.phrases import N_, Phrase
from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.arena.places import shrines
from game.sim.arena.tiles import SHRINE, Tile
from game.sim.facts import Fact, KnockedOut, Phase
from game.sim.fighter import Fighter
from game.sim.modes.base import Feat, Marker, Mode
from game.sim.rules import Setting
from game.sim.units import NOBODY, milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

SHRINE_RADIUS = Setting("shrine_radius", 3.2, 1, 10)
SHRINE_TIME = Setting("shrine_time", 20, 3, 600)
SHRINE_WARNING = Setting("shrine_warning", 5, 1, 60)
FAR_BEHIND = Setting("far_behind", 0.2, 0, 1)
POINT_TIME, QUICK_POINT_TIME = 1000, 500  # ms alone at the shrine for each point, and when far behind
LAST_POINTS = 10  # everyone is warned when a side needs only so many more
_INTERVAL = 100  # ms between looks at who is there
_GOLDEN_EVERY = 3


class Shrine(NamedTuple):
    """The mode's `state`."""

    stay: int  # counted from 0
    since: int
    column: int
    row: int
    next_column: int
    next_row: int
    holder: int = NOBODY  # the side that is there alone
    contested: int = 0  # 1 if more than one side is there


def worth(stay: int) -> int:
    return 2 if stay and not stay % _GOLDEN_EVERY else 1


class Hill(Mode):
    settings = (SHRINE_RADIUS, SHRINE_TIME, SHRINE_WARNING, FAR_BEHIND)
    score_heading = N_("Points")
    feats = (
        Feat("seconds_at_shrine", N_("Longest at the shrine"), "shrine-icon"),
        Feat("evictions", N_("Most rivals driven off"), "kick"),
    )

    @classmethod
    def lacks(cls, arena: Arena) -> str:
        return "" if len(arena.find(SHRINE)) > 1 else N_("Two or more places for the shrine (Z)")

    def __init__(self) -> None:
        super().__init__()
        self._route: Iterator[Tile] = iter(())
        self._held: Counter[int] = Counter()  # ms toward each side's next point
        self._present: Counter[int] = Counter()  # ms that each fighter has been there
        self._knock_outs: list[KnockedOut] = []  # since the last look
        self._there: list[Fighter] = []  # at the last look
        self._last_holder = self._leader = NOBODY

    def shrine(self, world: "World") -> Shrine | None:
        """None before the fight, or if a server has sent nonsense."""
        if len(self.state) != len(Shrine._fields):
            return None
        shrine, has_tile = Shrine(*self.state), world.arena.has_tile
        is_sound = has_tile((shrine.column, shrine.row)) and has_tile((shrine.next_column, shrine.next_row))
        return shrine if is_sound else None

    def moves_in(self, world: "World", time: float) -> float:
        """The ms until the shrine moves."""
        stay, shrine = milliseconds(SHRINE_TIME.of(world.rules)), self.shrine(world)
        return min(max(shrine.since + stay - time, 0), stay) if shrine else stay

    def is_far_behind(self, world: "World", side: int) -> bool:
        scores, rules = self.scores(world), world.rules
        gap = max(scores.values(), default=0) - scores.get(side, 0)
        return gap > FAR_BEHIND.of(rules) * rules.score_limit

    def markers(self, world: "World", time: float) -> list[Marker]:
        """The "shrine", and shortly before it moves the "next-shrine". Both count toward the move."""
        rules, arena, radius = world.rules, world.arena, SHRINE_RADIUS.of(world.rules)
        if not (shrine := self.shrine(world)):
            return [Marker("next-shrine", *arena.centre(_first_place(arena.base)), radius)]
        left, warning = self.moves_in(world, time) / 1000, SHRINE_WARNING.of(rules)
        here, there = arena.centre((shrine.column, shrine.row)), (shrine.next_column, shrine.next_row)
        found = [Marker("shrine", *here, radius, shrine.holder, progress=1 - left / SHRINE_TIME.of(rules))]
        if left <= warning and world.phase is Phase.FIGHT:
            found.append(Marker("next-shrine", *arena.centre(there), radius, progress=1 - left / warning))
        return found

    def goal_line(self, world: "World") -> Phrase:
        if world.rules.teams:
            return N_("Stand at the shrine, and keep the other team out. It moves!"), {}
        return N_("Stand at the shrine alone to score. It moves!"), {}

    def start_fight(self, match: "Match") -> None:
        self._route = _route(match.world.arena.base, match.dice)
        self._settle(match, Shrine(0, match.now, *next(self._route), *next(self._route)))
        match.schedule_in_phase(match.now + _INTERVAL, self._look)

    def observe(self, fact: Fact) -> None:
        if type(fact) is KnockedOut and fact.by and self.state:
            self._knock_outs.append(fact)

    def _settle(self, match: "Match", shrine: Shrine) -> None:
        rules = match.world.rules
        self._set(match, shrine)
        self._last_holder = NOBODY
        stay, warning = milliseconds(SHRINE_TIME.of(rules)), milliseconds(SHRINE_WARNING.of(rules))
        coming = worth(shrine.stay + 1)
        match.schedule_in_phase(
            match.now + max(stay - warning, 0), lambda match: match.announce("shrine-stirs", number=coming)
        )
        match.schedule_in_phase(match.now + stay, self._move)

    def _move(self, match: "Match") -> None:
        old = Shrine(*self.state)
        self._settle(
            match, Shrine(old.stay + 1, match.now, old.next_column, old.next_row, *next(self._route))
        )
        match.announce("shrine-golden" if worth(old.stay + 1) > 1 else "shrine-moved")

    def _look(self, match: "Match") -> None:
        world, now, shrine = match.world, match.now, Shrine(*self.state)
        match.schedule_in_phase(now + _INTERVAL, self._look)
        centre, radius = world.arena.centre((shrine.column, shrine.row)), SHRINE_RADIUS.of(world.rules)
        there = [
            fighter
            for fighter in world.fighters.values()
            if math.dist(fighter.position(now), centre) <= radius and _counts(fighter, now)
        ]
        self._count_feats(match, there)
        sides = {fighter.side for fighter in there}
        holder = there[0].side if len(sides) == 1 else NOBODY
        self._set(match, shrine._replace(holder=holder, contested=int(len(sides) > 1)))
        if not holder:
            return
        if holder != self._last_holder:
            self._last_holder = holder
            match.announce("shrine-taken", there[0].id)
        self._held[holder] += _INTERVAL
        if self._held[holder] >= (QUICK_POINT_TIME if self.is_far_behind(world, holder) else POINT_TIME):
            self._held[holder] = 0
            self._score(match, there, worth(shrine.stay))

    def _count_feats(self, match: "Match", there: list[Fighter]) -> None:
        tallies = match.impacts.tallies
        for fact in self._knock_outs:
            tallies[fact.by]["evictions"] += any(fighter.id == fact.id for fighter in self._there)
        self._knock_outs, self._there = [], there
        for fighter in there:
            self._present[fighter.id] += _INTERVAL
            tallies[fighter.id]["seconds_at_shrine"] += not self._present[fighter.id] % 1000

    def _score(self, match: "Match", holders: list[Fighter], points: int) -> None:
        """A team scores once however many of it are there, and each of those has the credit."""
        world, first = match.world, holders[0]
        needed = world.rules.score_limit - self.scores(world)[first.side]
        points = min(points, max(needed, 1))
        for fighter in holders:
            fighter.score += points
            match.record(fighter.describe_stats(match.now))
        if world.rules.teams:
            self.team_scores[first.side - 1] += points
            match.record(self.describe(match.now))
        match.announce("shrine-point", first.id, points)
        leader = self.winner(world) or self._leader
        if needed > LAST_POINTS >= needed - points:
            match.announce("nearly-won", first.id, needed - points)
        elif self._leader and leader != self._leader and needed > points:
            match.announce("lead-taken", first.id)
        self._leader = leader
        match.judge()

    def _set(self, match: "Match", shrine: Shrine) -> None:
        if shrine != self.state:
            self.state = tuple(shrine)
            match.record(self.describe(match.now))


def _counts(fighter: Fighter, now: int) -> bool:
    """Nobody holds or contests the shrine from the air, or from the safety of a fresh spawn."""
    is_aloft = (leg := motion.leg_at(fighter.track, now)).gait is motion.Gait.LEAP and now < leg.end
    return bool(fighter.hp) and not is_aloft and not fighter.is_under("protection", now)


def _first_place(arena: Arena) -> Tile:
    middle, pairs = shrines(arena)
    return middle or pairs[0][0]


def _route(arena: Arena, dice: random.Random) -> Iterator[Tile]:
    middle, pairs = shrines(arena)
    start = [middle] if middle else []
    places = start or list(pairs[0])
    yield from places
    while True:
        for pair in dice.sample(pairs, len(pairs)):
            one, other = dice.sample(pair, 2)
            places = [other, one, *start] if one == places[-1] else [one, other, *start]
            yield from places
        if not pairs:  # in an arena with no room for it to move
            yield from start
