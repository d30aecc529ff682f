"""What the player's hands feel of a fight."""

from typing import NamedTuple

from game.client import events
from game.client.world import ClientWorld


class Rumble(NamedTuple):
    heavy: float
    light: float
    milliseconds: int


def strongest_rumble(world: ClientWorld) -> Rumble | None:
    """Of this frame. What the player suffers is on the heavy motor, and what they achieve on the light."""
    felt = filter(None, (_rumble(event, world) for event in world.events if world.me))
    return max(felt, key=lambda rumble: rumble.milliseconds, default=None)


def _rumble(event: events.Event, world: ClientWorld) -> Rumble | None:
    me = world.me
    match event:
        case events.KnockOut(fighter) if fighter is me:
            return Rumble(1, 0.6, 450)
        case events.KnockOut(by=by) if by is me:
            return Rumble(0.3, 0.9, 220)
        case events.Slammed(fighter) | events.Stunned(fighter) if fighter is me:
            return Rumble(0.9, 0.2, 260)
        case events.Parried(fighter) if fighter is me:
            return Rumble(0, 1, 160)
        case events.Hit(fighter, _, damage) if fighter is me:
            return Rumble(min(0.35 + 2 * damage / fighter.max_hp, 1), 0.2, 140)
        case events.Blocked(fighter) if fighter is me:
            return Rumble(0.25, 0.25, 80)
        case events.Hit(by=by) if by is me:
            return Rumble(0, 0.45, 60)
    return None
