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
    ahead = motion.legs_from(fighter.track, on_foot)
    left, top, right, bottom = motion.bounds(ahead, PAD_RADIUS)
    contacts = []
    for pad, landing in world.arena.launches:
        is_near = left <= pad[0] <= right and top <= pad[1] <= bottom
        if is_near and (at := motion.first_within(ahead, pad, PAD_RADIUS, on_foot)) is not None:
            contacts.append((at, landing))
    if not contacts:
        return None
    at, landing = min(contacts)
    return Sprung(at, fighter.id, *to_steps(*landing))
