"""What the view and scripts read of a match. `ClientWorld` keeps it up to date."""

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnProjectile
from game.client.hazard_tracker import HazardTracker
from game.sim.arena.grid import Arena, Pickup
from game.sim.facts import Phase
from game.sim.modes.base import Marker, Mode
from game.sim.rules import Rules
from game.sim.units import NOBODY
from game.sim.world import World


class ShownMatch:
    def __init__(self) -> None:
        self.sim = World()  # as of the shown instant
        self.latest = self.sim  # with characters, a second copy that has each fact as soon as it arrives
        self.hazards = HazardTracker(self.rules)
        self.fighters: dict[int, DrawnFighter] = {}
        self.my_id = NOBODY
        self.time = 0.0  # the shown instant, in ms
        self.own_time = 0.0

    @property
    def me(self) -> DrawnFighter | None:
        return self.fighters.get(self.my_id)

    @property
    def contestants(self) -> list[DrawnFighter]:
        """People and bots: every fighter but the enemies of a cooperative mode."""
        return [each for each in self.fighters.values() if not each.npc or each.id == self.my_id]

    @property
    def arena(self) -> Arena:
        return self.latest.arena

    @property
    def rules(self) -> Rules:
        return self.sim.rules

    @property
    def phase(self) -> Phase:
        return self.sim.phase

    @property
    def mode(self) -> Mode:
        return self.sim.mode

    @property
    def round(self) -> int:
        return self.sim.round

    @property
    def winner(self) -> int:
        """Of the round or match that has just ended: a team, or a fighter's id; 0 for none."""
        return self.sim.winner

    @property
    def team_scores(self) -> list[int]:
        return self.mode.team_scores

    @property
    def time_left(self) -> float | None:
        """Seconds until this phase ends; None if it has no limit."""
        sim = self.sim
        return max(sim.phase_until - max(self.time, sim.phase_since), 0) / 1000 if sim.phase_until else None

    @property
    def ring_radius(self) -> float | None:
        return self.mode.ring_radius(self.sim, self.time)

    @property
    def markers(self) -> list[Marker]:
        return self.mode.markers(self.sim, self.time)

    @property
    def sudden_death(self) -> bool:
        return self.sim.sudden_death

    @property
    def pickups(self) -> list[Pickup]:
        """Those that are there to be taken."""
        return [
            p for p, back in zip(self.arena.pickups, self.sim.pickups_back, strict=False) if back <= self.time
        ]

    @property
    def projectiles(self) -> list[DrawnProjectile]:
        return self.hazards.projectiles

    @property
    def areas(self) -> list[DrawnArea]:
        return self.hazards.areas

    @property
    def blows(self) -> list[DrawnBlow]:
        return self.hazards.blows

    @property
    def respawn_in(self) -> float | None:
        """Seconds until the player is back, or may ask to be; None if alive or out for the round."""
        if not (me := self.me) or me.alive or not self.mode.respawns:
            return None
        return max(self.rules.respawn_time - (self.time - me.state.died_at) / 1000, 0)

    def sight(self, x: float, y: float, dx: float, dy: float) -> float:
        return self.arena.sight(x, y, dx, dy)
