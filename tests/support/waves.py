"""Matches of waves with a scene set for a test."""

from game.sim import facts
from game.sim.combat.boons import with_one_more
from tests.support.bouts import Gym
from tests.support.dojo import arena_with

RULES = 'version = 2\ngoal = "waves"\nprotection = 0\nregeneration = 0\n'


def strike_down(match, *fighters, by=0):
    for fighter in fighters:
        match.record(facts.KnockedOut(match.now, fighter.id, by))


def standing_enemies(world):
    return [fighter for fighter in world.fighters.values() if fighter.npc and fighter.hp]


def bless(match, fighter, *names):
    for name in names:
        match.record(facts.BoonsSet(match.now, fighter.id, with_one_more(fighter.boons, name)))


class Siege(Gym):
    """`play` drives the enemies, and `wait` leaves them standing."""

    def __init__(self, settings="", arena=None, bots=0, seed=1):
        super().__init__(RULES + settings, arena or arena_with(gate=[(9, 9)]), bots, seed=seed)
        self.mode = self.world.mode

    @property
    def enemies(self):
        return standing_enemies(self.world)

    def summon(self, name, x, y, health=0):
        kind = next(kind for kind in self.rules.cast if kind.name == name)
        return self.match.roster.summon(kind, health or kind.health, (), (x, y))

    def clear_wave(self):
        """Returns the enemies that it had."""
        met = []
        while not self.mode.progress.break_until:
            met += self.enemies
            strike_down(self.match, *self.enemies)
            self.wait(100)
        return met

    def announced(self):
        return [fact.what for fact in self.seen(facts.Announced)]

    def markers(self, kind):
        return [marker for marker in self.mode.markers(self.world, self.now) if marker.kind.startswith(kind)]
