"""The world of a script that is wired straight to its match, as in a sandbox without delay.

Facts reach it as they happen, so it needs no second copy to look ahead in, and has no hit to foresee.
Nothing is ever late either, so a fighter who only walks on needs nothing but its place.
"""

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnProjectile
from game.client.events import Event
from game.client.world import ClientWorld
from game.sim import facts, motion
from game.sim.units import NOBODY


class DirectWorld(ClientWorld):
    """Hazards are tracked from the first time that the script looks at them, or at the events."""

    _looks_ahead = False
    _is_watched = False

    def __init__(self) -> None:
        super().__init__()
        self._steady_until: dict[int, float] = {}  # by the fighter's id
        self._unsteady: list[DrawnFighter] = []  # in the last frame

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

    def advance(self, time: float, own_time: float | None = None) -> None:
        super().advance(time, own_time)
        for fighter in self._unsteady:
            if fighter.id != self.my_id:  # whose orders change it ahead of any fact
                self._steady_until[fighter.id] = fighter.steady_until(self.sim.rules)

    def _animated(self) -> list[DrawnFighter]:
        time, steady_until = self.time, self._steady_until
        if self.restarted:
            steady_until.clear()
        for fact in self.applied:
            if type(fact) is facts.PhaseChanged:  # which stops everyone
                steady_until.clear()
            steady_until.pop(getattr(fact, "id", NOBODY), None)
        self._unsteady = unsteady = []
        for id, fighter in self.fighters.items():
            if time < steady_until.get(id, 0):
                fighter.time = time
                fighter.x, fighter.y = motion.position(fighter.state.track, time)
            else:
                unsteady.append(fighter)
        return unsteady

    def _update_prediction(self) -> None:
        if self._prediction_is_stale or self._is_watched or self.sim.arena.launches:
            super()._update_prediction()

    def _watch(self) -> None:
        if not self._is_watched:
            self._is_watched = True
            self._track_hazards()

    def _track_hazards(self) -> None:
        if self._is_watched:
            super()._track_hazards()
