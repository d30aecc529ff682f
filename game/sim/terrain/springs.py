"""Spring pads. The referee and a predicting client both ask here, so a launch needs no round trip."""

from game.sim import motion
from game.sim.facts import ACTIVE_PHASES, Sprung
from game.sim.fighter import Fighter
from game.sim.units import to_steps
from game.sim.world import World

PAD_RADIUS = 0.5


def next_launch(world: World, fighter: Fighter, since: int) -> Sprung | None:
    """The first pad that the fighter's track will set off. A dash or a knock-back passes over them."""
    if not (world.arena.has_terrain and world.arena.launches and fighter.hp and world.phase in ACTIVE_PHASES):
        return None
    on_foot, _, _ = motion.free_from(fighter.track, since)
    ahead = [leg for leg in fighter.track if leg.end >= on_foot] or fighter.track[-1:]
    contacts = [
        (at, landing)
        for pad, landing in world.arena.launches
        if (at := motion.first_within(ahead, pad, PAD_RADIUS, on_foot)) is not None
    ]
    if not contacts:
        return None
    at, landing = min(contacts)
    return Sprung(at, fighter.id, *to_steps(*landing))
