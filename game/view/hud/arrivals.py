"""A rate limit on announcing joins and leaves, so that nobody can flood the kill feed with them."""

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from net.security.rate_limits import TokenBucket, TokenBuckets

_PER_NAME = 1 / 30, 3  # announcements a second, and at once
_PER_ROOM = 1 / 5, 5  # a name is free to change, so all names together have a limit too


class Arrivals:
    def __init__(self) -> None:
        self._now = 0.0
        self._names = TokenBuckets(*_PER_NAME)
        self._room = TokenBucket(*_PER_ROOM, self._now)

    def limit(self, world: ClientWorld, dt: float) -> list[events.Event]:
        """This frame's events, without the joining and leaving that is over the limit."""
        self._now += dt
        moved = [
            event.fighter
            for event in world.events
            if isinstance(event, events.Entered | events.Left) and event.fighter is not world.me
        ]
        quiet = {fighter for fighter in moved if not fighter.bot and not self._allows(fighter.name)}
        if not quiet:
            return world.events
        quiet.update(fighter for fighter in moved if fighter.bot)  # they give way, and come back
        return [event for event in world.events if _arriving_fighter(event) not in quiet]

    def _allows(self, name: str) -> bool:
        """The name is asked first, so that one person's loop does not use up the room's allowance."""
        return self._names.of(name, self._now).take(self._now) and self._room.take(self._now)


def _arriving_fighter(event: events.Event) -> DrawnFighter | None:
    """The fighter, if joining or leaving makes such an event. A knock-out that someone earned is not one."""
    match event:
        case events.Entered() | events.Left() | events.Spawned():
            return event.fighter
        case events.Hit(by=None) | events.KnockOut(by=None):
            return event.fighter
    return None
