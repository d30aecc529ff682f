"""Spring pads. The referee and a predicting client both ask here, so a launch needs no round trip."""

from game.sim import motion
from game.sim.facts import ACTIVE_PHASES, Sprung
from game.sim.fighter import Fighter
from game.sim.units import to_steps
from game.sim.world import World

PAD_RADIUS = 0.5


def next_launch(world: World, fighter: Fighter, since: int) -> Sprung | None:
    """The first pad that the fighter's track will set off. A dash or a knock-back passes over them."""
    base, track = world.arena.base, fighter.track
    if not (base.spring_pads and fighter.hp and world.phase in ACTIVE_PHASES):
        return None
    contacts = []
    for index in base.pad_spots.near(track, since, PAD_RADIUS):
        pad, (on_foot, _, _) = base.spring_pads[index], motion.free_from(track, since)
        if (at := motion.first_within(track, pad, PAD_RADIUS, on_foot)) is not None:
            # Only now, since the launches are worked out anew whenever a tile has changed.
            contacts += [(at, landing) for each, landing in world.arena.launches if each == pad]
    if not contacts:
        return None
    at, landing = min(contacts)
    return Sprung(at, fighter.id, *to_steps(*landing))
