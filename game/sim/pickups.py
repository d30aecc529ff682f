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
        self._contacts: dict[int, tuple[int, int]] = {}  # by the fighter's id: when it touches which

    def look_ahead(self, fighter: Fighter) -> None:
        world, now = self._referee.world, self._referee.now
        contacts = []
        if fighter.hp and not fighter.npc:
            ahead = motion.legs_from(fighter.track, now)
            left, top, right, bottom = motion.bounds(ahead, PICKUP_REACH)
            for spot, pickup in enumerate(world.arena.pickups):
                is_near = left <= pickup.x <= right and top <= pickup.y <= bottom
                if is_near and (fighter.wounds or not EFFECTS[pickup.kind].heal):
                    since = max(now, world.pickups_back[spot])
                    if (at := motion.first_within(ahead, pickup[:2], PICKUP_REACH, since)) is not None:
                        contacts.append((at, spot))
        planned = self._contacts.pop(fighter.id, None)
        if contacts and world.phase is Phase.FIGHT:
            contact = self._contacts[fighter.id] = min(contacts)
            if contact != planned:
                self._referee.schedule(contact[0], self._touch, (fighter.id, contact))

    def start_afresh(self) -> None:
        self._contacts.clear()
        world = self._referee.world
        for fighter in world.fighters.values() if world.pickups_back else ():
            self.look_ahead(fighter)

    def _touch(self, plan: tuple[int, tuple[int, int]]) -> None:
        id, (at, spot) = plan
        world = self._referee.world
        if self._contacts.get(id) == (at, spot):
            del self._contacts[id]
            if not (fighter := world.fighters.get(id)):
                return
            if world.pickups_back[spot] <= at:
                self._referee.record(PickedUp(self._referee.now, id, spot))
            else:  # someone else got there first
                self.look_ahead(fighter)
