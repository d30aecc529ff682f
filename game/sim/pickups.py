"""Decides when a fighter takes a pickup.

Looking once a tick would let a dash step over one, and would make play depend on the tick rate. So whenever
a fighter's track changes, we solve for the instant at which it first touches a pickup and schedule that.
This is continuous collision detection.
"""

from game.sim import motion
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Phase, PickedUp
from game.sim.fighter import Fighter
from game.sim.referee import Referee

PICKUP_REACH = 0.85


class PickupTracker:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._world = referee.world
        self._contacts: dict[int, tuple[int, int]] = {}  # by the fighter's id: when it touches which

    def look_ahead(self, fighter: Fighter, now: int) -> None:
        world, contact = self._world, None
        if fighter.hp and not fighter.npc:
            for spot in world.arena.pickup_spots.near(fighter.track, now, PICKUP_REACH):
                x, y, kind = world.arena.pickups[spot]
                if not EFFECTS[kind].heal or fighter.wounds:
                    since = max(now, world.pickups_back[spot])
                    at = motion.first_within(fighter.track, (x, y), PICKUP_REACH, since)
                    if at is not None and (not contact or (at, spot) < contact):
                        contact = at, spot
        planned = self._contacts.pop(fighter.id, None)
        if contact and world.phase is Phase.FIGHT:
            self._contacts[fighter.id] = contact
            if contact != planned:
                self._referee.schedule(contact[0], self._touch, (fighter.id, contact))

    def start_afresh(self) -> None:
        self._contacts.clear()
        world = self._world
        for fighter in world.fighters.values() if world.pickups_back else ():
            self.look_ahead(fighter, self._referee.now)

    def _touch(self, plan: tuple[int, tuple[int, int]]) -> None:
        id, (at, spot) = plan
        world = self._world
        if self._contacts.get(id) == (at, spot):
            del self._contacts[id]
            if not (fighter := world.fighters.get(id)):
                return
            if world.pickups_back[spot] <= at:
                self._referee.record(PickedUp(self._referee.now, id, spot))
            else:  # someone else got there first
                self.look_ahead(fighter, self._referee.now)
