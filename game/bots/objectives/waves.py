"""How an ally plays waves: it revives, chooses boons, keeps with the party and picks its targets."""

import math

from game.bots.controls import Controls
from game.bots.objectives.base import Objective, Post
from game.bots.perception import on_screen
from game.sim.combat.boons import BOONS, held
from game.sim.combat.characters import Enemy, Tactic
from game.sim.fighter import Fighter
from game.sim.modes.waves import Waves
from game.sim.modes.waves.offerings import may_choose
from game.sim.modes.waves.revival import REVIVE_RADIUS, place_of
from game.sim.units import Point

_LEASH = 8  # units from the leader, past which it comes back
_PREFERRED = ("might", "echo", "fury", "vigour", "lotus", "jade")  # what a bot makes the most of


class WavesObjective(Objective):
    def __init__(self, controls: Controls) -> None:
        super().__init__(controls)
        self._taste = {name: controls.dice.random() + 0.5 * (name in _PREFERRED) for name in BOONS}

    def post(self, here: Point) -> Post | None:
        mode, me, now = self.world.mode, self.me, self.controls.perception.now
        assert isinstance(mode, Waves)
        party, progress = self.world.contestants, mode.progress
        if progress.break_until and may_choose(me, progress):
            _, tile = max(
                progress.offerings, key=lambda o: self._taste[o.boon] - 0.15 * held(me.boons, o.boon)
            )
            return Post(self.world.arena.centre(tile), 0.5, hurry=True)
        standing = [fighter for fighter in party if fighter.hp]
        for place in (place_of(self.world, fighter) for fighter in party if not fighter.hp):
            # It does not count on a person to go.
            if me is min((f for f in standing if f.bot), key=lambda f: math.dist(f.position(now), place)):
                return Post(place, 0.75 * REVIVE_RADIUS, hurry=True)
        leader = min(standing, key=lambda f: (f.bot, math.dist(f.position(now), here) * (not f.bot), f.id))
        if leader is not me and math.dist(here, leader.position(now)) > _LEASH:
            return Post(leader.position(now), _LEASH / 2)
        enemies = [at for _, side, at in self.controls.perception.standing if side != me.side]
        if any(on_screen(here, at) for at in enemies):
            return None
        if leader is not me:
            return Post(leader.position(now), _LEASH / 2)
        return Post(min(enemies, key=lambda at: math.dist(here, at), default=here), 3)

    def priority(self, enemy: Fighter) -> float:
        kind = enemy.character
        if type(kind) is not Enemy:
            return 0
        # A target's health counts against it, which would leave a late wave's boss for last however near.
        bulk = 3 * self.controls.difficulty.cunning * max(enemy.hp / self.world.rules.health - 1, 0)
        heals = bool(kind.skill and any(part.heal for part in kind.skill.parts))
        return (
            bulk + 2.5 * heals + 2 * (kind.tactic is Tactic.BURST and not self.controls.moveset[0].is_melee)
        )
