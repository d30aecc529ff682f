"""The choice of a boon between waves. Each fighter has one for every wave that has been cleared."""

import math
from typing import TYPE_CHECKING

from game.sim import facts
from game.sim.combat.boons import BOONS, held, with_one_more
from game.sim.fighter import Fighter
from game.sim.modes.waves.places import offering_tiles
from game.sim.modes.waves.progress import OFFERINGS, Offering, Progress
from game.sim.rules import Rules, Setting
from game.sim.units import milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match

BREAK_TIME = Setting("break_time", 25, 3, 600)
OFFERING_RADIUS = 1.1
CHOOSING_TIME = 600  # ms on an offering; walking across one takes less
_READING_TIME = 1200  # ms from their appearance, so that a fight's last steps choose nothing


def may_choose(fighter: Fighter, progress: Progress) -> bool:
    return bool(progress.offerings) and sum(fighter.boons) < progress.cleared


def opens_at(rules: Rules, progress: Progress) -> int:
    """The instant from which standing on an offering counts."""
    return progress.break_until - milliseconds(BREAK_TIME.of(rules)) + _READING_TIME


class Offerings:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._standing_on: dict[Fighter, tuple[Offering, int]] = {}  # since when

    def lay_out(self, match: "Match") -> None:
        """Boons that everyone has room for, and by preference others than last time."""
        party, last = match.world.contestants, {offering.boon for offering in self._progress.offerings}
        names = sorted(
            BOONS, key=lambda n: (sum(_is_full(f, n) for f in party), n in last, match.dice.random())
        )
        tiles = offering_tiles(
            match.world.arena.base, [f.position(at) for f in party for at in (match.now, math.inf)]
        )
        self._progress.offerings = list(map(Offering, names[:OFFERINGS], tiles))

    def serve(self, match: "Match", party: list[Fighter]) -> None:
        before, self._standing_on, now, arena = self._standing_on, {}, match.now, match.world.arena
        if now < opens_at(match.world.rules, self._progress):
            return
        for fighter in party:
            here = fighter.position(now)
            gap, nearest = min((math.dist(here, arena.centre(o.tile)), o) for o in self._progress.offerings)
            if gap > OFFERING_RADIUS or not (fighter.hp and may_choose(fighter, self._progress)):
                continue
            last, since = before.get(fighter, (nearest, now))
            self._standing_on[fighter] = nearest, since if last == nearest else now
            if last == nearest and now >= since + CHOOSING_TIME:
                _give(match, fighter, nearest.boon)

    def close(self, match: "Match", party: list[Fighter]) -> None:
        """Whoever has not chosen gets one of the three by lot."""
        for fighter in party:
            if may_choose(fighter, self._progress):
                _give(match, fighter, match.dice.choice(self._progress.offerings).boon)

    def catch_up(self, match: "Match", fighter: Fighter) -> None:
        """Someone who came late, or was away, gets the boons that they have missed by lot."""
        boons = fighter.boons
        for _ in range(self._progress.cleared - bool(self._progress.break_until) - sum(boons)):
            name = min(BOONS, key=lambda name: (held(boons, name) == BOONS[name].most, match.dice.random()))
            boons = with_one_more(boons, name)
        if boons != fighter.boons:
            match.record(facts.BoonsSet(match.now, fighter.id, boons))


def _is_full(fighter: Fighter, name: str) -> bool:
    return held(fighter.boons, name) == BOONS[name].most


def _give(match: "Match", fighter: Fighter, name: str) -> None:
    match.record(facts.BoonsSet(match.now, fighter.id, with_one_more(fighter.boons, name)))
    match.announce("boon", fighter.id, list(BOONS).index(name))
