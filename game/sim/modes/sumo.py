"""Sumo: nobody has health, hits throw further as damage builds up, and the ground crumbles from its edge.

A flight cannot be cut short until its last part. One that ends over a pit leaves the fighter hanging for a
moment, in which a dash or a leap can still reach the ground. The crumbling follows from the arena's file and
the time of the round, so the mode has no state of its own.
"""

import functools
import math
import re
from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim import facts, motion
from game.sim.arena.crumbling import MOST_RINGS, crumbling
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import BARRIER, DEEP_WATER, PIT, PITS, WALLS
from game.sim.combat.characters import Area, Character, Impact, Slot, Wall
from game.sim.combat.hazards import direction
from game.sim.facts import Fact, KnockedBack, Phase
from game.sim.fighter import Fighter, to_percent
from game.sim.modes.base import Feat
from game.sim.modes.rounds import Rounds, sides_standing
from game.sim.motion import Gait
from game.sim.rules import Setting
from game.sim.units import NOBODY, STEPS, Point, milliseconds, to_steps

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

CRUMBLE_DELAY = Setting("crumble_delay", 10, 3, 600)
CRUMBLE_TIME = Setting("crumble_time", 35, 5, 600)
LAUNCH_GROWTH = Setting("launch_growth", 1, 0, 10)
HANG_TIME = Setting("hang_time", 0.3, 0, 1)

CRACK_TIME = 2500  # ms for which ground is cracked before it falls
_USUAL_DAMAGE, _USUAL_PUSH = 25, 1.2  # a plain hit, and the units that it throws before any growth
_DAMAGE_POWER = 0.7  # under 1, because a heavy hit adds more to the percentage too
_OWN_PUSH = 0.25  # the share of a part's own push that is added
_FRESH = 0.7  # the growth at 0%
_LONGEST_PUSH = 16  # units
_WEIGHT_POWER, _BUILDER = 0.7, 0.88
_UNGUARDABLE = 0.65  # multiplies the push of an area or a grab, or on a small platform they would rule
_REELING = 0.75  # the share of a flight that cannot be cut short
_LEAST_EXPOSURE = 2 / 3
_STRETCH = re.compile(f"[^{PITS}{WALLS}{BARRIER}]+")  # of ground; crates and kegs soon break


def weight(character: Character) -> float:
    """1 for 100 health. A tough character is heavier, and one who can raise a wall to stop at is lighter."""
    parts = (part for slot in Slot if (ability := character.ability(slot)) for part in ability.parts)
    builds = any(type(part) is Wall for part in parts)
    return math.pow(character.health / 100, _WEIGHT_POWER) * (_BUILDER if builds else 1)


def reach_of(world: "World", victim: Fighter, part: Impact) -> float:
    """The units that a hit would throw this fighter."""
    strength = _USUAL_PUSH * math.pow(part.damage / _USUAL_DAMAGE, _DAMAGE_POWER) + _OWN_PUSH * part.push
    strength *= _UNGUARDABLE if part.grab or type(part) is Area else 1
    # Squared, so that nobody is out in the first seconds, and yet a late hit is the end.
    growth = _FRESH + LAUNCH_GROWTH.of(world.rules) * (victim.percent + to_percent(part.damage)) / 100
    return strength * growth * growth / weight(victim.character)


def falls_at(world: "World", ring: int) -> int:
    """The instant at which a ring of `crumbling` falls, in the round that is being fought."""
    share = ring / max(len(crumbling(world.arena.base).rings) - 1, 1)
    seconds = CRUMBLE_DELAY.of(world.rules) + share * CRUMBLE_TIME.of(world.rules)
    return world.phase_since + milliseconds(seconds)


def cracked_rings(world: "World", time: float) -> list[tuple[int, float]]:
    """Those that are about to fall, each with how far its cracks have grown, from 0 to 1."""
    rings = range(len(crumbling(world.arena.base).rings)) if world.phase is Phase.FIGHT else ()
    growths = ((ring, 1 - (falls_at(world, ring) - time) / CRACK_TIME) for ring in rings)
    return [(ring, growth) for ring, growth in growths if 0 <= growth < 1]


def is_falling(world: "World", fighter: Fighter, time: int) -> bool:
    """Whether it will fall unless it does something."""
    return bool(fighter.hp) and world.arena.is_pit(*motion.free_from(fighter.track, time)[1:])


def _exposure(arena: Arena) -> float:
    """The share of throws, from any tile along its row or column, that end in a pit and not at a wall."""
    lines = "#".join(["", *arena.rows, *map("".join, zip(*arena.rows, strict=True)), ""])
    ends = [
        (len(run[0]), lines[at]) for run in _STRETCH.finditer(lines) for at in (run.start() - 1, run.end())
    ]
    return sum(count for count, end in ends if end in PITS) / max(sum(count for count, _ in ends), 1)


class Sumo(Rounds):
    settings = (CRUMBLE_DELAY, CRUMBLE_TIME, LAUNCH_GROWTH, HANG_TIME)
    has_health = False
    needs_characters = True
    follows_fighters = True
    feats = (
        Feat("ring_outs", N_("Most ring-outs"), "ring-out"),
        Feat("saves", N_("Most recoveries"), "recovery"),
        Feat("endured", N_("Most battered winner"), "battered", "{}%"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._falling: set[int] = set()  # ids
        self._last_two = False

    @classmethod
    def lacks(cls, arena: Arena) -> str:
        is_platform = _exposure(arena) >= _LEAST_EXPOSURE
        return "" if is_platform else N_("A pit or deep water all round a platform (X or W)")

    def goal_line(self, world: "World") -> Phrase:
        if world.round == 1:
            return N_("The more you are hit, the further you fly. Be the last on the platform"), {}
        return N_("Round {number}: thrown off? Dash back as your flight ends"), {"number": world.round}

    def push(self, world: "World", victim: Fighter, part: Impact, way: Point, at: int) -> tuple[Point, float]:
        """It adds to what is left of a flight, so that a weak hit never saves anyone from a strong one."""
        if not (distance := reach_of(world, victim, part)):
            return way, 0
        here, flight = victim.position(at), motion.leg_at(victim.track, at)
        if not any(way):  # fire comes from below
            way = direction(world.arena.centre(world.arena.tile_at(*here)), here, (0, 1))
        x, y = (flight.x1, flight.y1) if flight.gait is Gait.KNOCKED else here
        end = x + way[0] * distance, y + way[1] * distance
        return direction(here, end, way), min(math.dist(here, end), _LONGEST_PUSH)

    def follow_knock_back(self, world: "World", fighter: Fighter, fact: KnockedBack) -> None:
        """Only a flight from the ground ends in a hang, so a hit over the pit is the end."""
        fighter.effects["reeling"] = fact.at, fact.at + round(_REELING * fact.duration)
        end, hang = (fact.x / STEPS, fact.y / STEPS), milliseconds(HANG_TIME.of(world.rules))
        if hang and world.arena.is_pit(*end) and not world.arena.is_pit(*fighter.position(fact.at)):
            motion.burst(fighter.track, fact.at + fact.duration, hang, end, Gait.KNOCKED)

    def start_fight(self, match: "Match") -> None:
        super().start_fight(match)
        self._falling, self._last_two = set(), False
        world = match.world
        for ring in range(len(crumbling(world.arena.base).rings)):
            match.schedule_in_phase(falls_at(world, ring) - CRACK_TIME, functools.partial(self._crack, ring))
            match.schedule_in_phase(falls_at(world, ring), functools.partial(self._crumble, ring))

    def follow(self, match: "Match", fighter: Fighter, fact: Fact) -> None:
        if match.world.phase is not Phase.FIGHT:
            return
        if type(fact) is facts.KnockedOut and fact.by:
            match.impacts.tallies[fact.by]["ring_outs"] += 1
        if type(fact) in (KnockedBack, facts.Dashed, facts.Used, facts.Spawned):
            was_falling = fighter.id in self._falling
            if is_falling(match.world, fighter, match.now):
                self._falling.add(fighter.id)
            elif was_falling:
                self._falling.remove(fighter.id)
                if type(fact) in (facts.Dashed, facts.Used):
                    match.impacts.tallies[fighter.id]["saves"] += 1
                    match.schedule_in_phase(match.now, lambda _: match.announce("recovered", fighter.id))

    def judge(self, match: "Match") -> None:
        world = match.world
        super().judge(match)
        standing = [fighter for fighter in world.fighters.values() if fighter.hp]
        if world.phase is Phase.FIGHT and len(standing) == len(sides_standing(world)) == 2:
            if not self._last_two and len(world.fighters) > 2:
                match.announce("last-two")
            self._last_two = True

    def award(self, match: "Match", side: int, points: int = 1) -> None:
        super().award(match, side, points)
        world, now = match.world, match.now
        for fighter in (fighter for fighter in world.fighters.values() if fighter.hp):
            tally = match.impacts.tallies[fighter.id]
            tally["endured"] = max(tally["endured"], fighter.percent)
            middle = crumbling(world.arena.base).middle(fighter.position(now))
            if is_falling(world, fighter, now) and not world.arena.is_pit(*middle):
                match.record(facts.Sprung(now, fighter.id, *to_steps(*middle)))  # not to cheer in mid-air

    def break_tie(self, match: "Match") -> int:
        """Of those who fell in the last instant, the one with the lowest percentage."""
        fallen = [fighter for fighter in match.world.fighters.values() if fighter.died_at == match.now]
        least = min((fighter.percent for fighter in fallen), default=0)
        best = [fighter for fighter in fallen if fighter.percent == least]
        if len({fighter.side for fighter in fallen}) < 2 or len({fighter.side for fighter in best}) > 1:
            return NOBODY
        match.announce("fell-together", best[0].id, least)
        return best[0].side

    def _crack(self, ring: int, match: "Match") -> None:
        match.announce("cracking", number=len(crumbling(match.world.arena.base).rings) - 1 - ring)

    def _crumble(self, ring: int, match: "Match") -> None:
        world = match.world
        base, tiles = world.arena.base, crumbling(world.arena.base).rings[ring]
        is_water = base.find(DEEP_WATER) or (base.theme == "lake" and not base.find(PIT))
        match.crumble(tiles, DEEP_WATER if is_water else PIT)
        lost = [world.arena.is_pit(pickup.x, pickup.y) for pickup in base.pickups]
        if world.pickups_back and any(lost):  # until the next round puts them all back
            gone = falls_at(world, MOST_RINGS)
            back = (gone if is_lost else at for is_lost, at in zip(lost, world.pickups_back, strict=True))
            match.record(facts.PickupsSet(match.now, tuple(back)))
