"""The world of a script that is wired straight to its match, as in a sandbox without delay.

Facts reach it as they happen, so it needs no second copy to look ahead in, and has no hit to foresee.
"""

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnProjectile
from game.client.events import Event
from game.client.world import ClientWorld


class DirectWorld(ClientWorld):
    """Hazards are tracked from the first time that the script looks at them, or at the events."""

    _looks_ahead = False
    _is_watched = False

    @property
    def events(self) -> list[Event]:
        self._watch()
        return self._events

    @events.setter
    def events(self, events: list[Event]) -> None:
        self._events = events

    @property
    def projectiles(self) -> list[DrawnProjectile]:
        self._watch()
        return self.hazards.projectiles

    @property
    def areas(self) -> list[DrawnArea]:
        self._watch()
        return self.hazards.areas

    @property
    def blows(self) -> list[DrawnBlow]:
        self._watch()
        return self.hazards.blows

    def _watch(self) -> None:
        if not self._is_watched:
            self._is_watched = True
            self._track_hazards()

    def _track_hazards(self) -> None:
        if self._is_watched:
            super()._track_hazards()
