"""Standing by a fallen friend brings them back. When nobody is left to, a second wind does."""

import math
from typing import TYPE_CHECKING

from game.sim.fighter import Fighter
from game.sim.modes.waves.places import resting_place
from game.sim.modes.waves.progress import MOST_REVIVALS, Progress
from game.sim.rules import Setting
from game.sim.units import NOBODY, Point, milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

REVIVE_TIME = Setting("revive_time", 2, 0.1, 60)
SECOND_WINDS = Setting("second_winds", 2, 0, 9, int)
REVIVE_RADIUS = 1.8
_REVIVED_HEALTH = 0.5


def most_winds(world: "World") -> int:
    """Up to which bosses earn second winds: three for one fighter, and fewer for friends, who revive."""
    return max(4 - len(world.contestants), 1)


def place_of(world: "World", fallen: Fighter) -> Point:
    return resting_place(world.arena.base, fallen.position(math.inf))


def tend(match: "Match", progress: Progress, standing: list[Fighter], fallen: list[Fighter]) -> None:
    now, before, progress.revivals = match.now, progress.revivals, {}
    for fighter in fallen:
        place = place_of(match.world, fighter)
        helpers = [friend for friend in standing if math.dist(friend.position(now), place) <= REVIVE_RADIUS]
        if not helpers or len(progress.revivals) == MOST_REVIVALS:
            continue
        if now < (since := before.get(fighter.id, now)) + milliseconds(REVIVE_TIME.of(match.world.rules)):
            progress.revivals[fighter.id] = since
            continue
        match.roster.revive(fighter, place, _REVIVED_HEALTH)
        match.announce("revived", fighter.id, helpers[0].id)
        for helper in helpers:
            match.impacts.tallies[helper.id]["revives"] += 1


def restore(match: "Match") -> None:
    """Everyone is up, and whole."""
    for fighter in match.world.contestants:
        if fighter.hp:
            match.impacts.heal(fighter, NOBODY, fighter.character.health)
        else:
            match.roster.revive(fighter, place_of(match.world, fighter), 1)
