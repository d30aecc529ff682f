"""Scripted players who make every call a close one: they aim to graze, and defend at the last moment."""

import math
import random

from game.client.drawn_hazards import Relation
from game.sim.combat.characters import BUILT_IN, Arc, Area, Projectile, Slot
from game.sim.motion import time_to_circle
from game.sim.units import RADIUS
from tests.support.screen import Screen

RULES = "tests/benchmarks/sparring.toml"
# Blows give fewer samples of each kind, so those who strike them attack more often.
ATTACKERS = (*BUILT_IN, "swordsman", "panda")


def cast_of(room, size):
    """The characters in a room, of whom the first attacks."""
    return [ATTACKERS[room % len(ATTACKERS)], *(BUILT_IN[(room + n) % len(BUILT_IN)] for n in range(1, size))]


def sparrers(players, seed, samples):
    """Of a pair, one attacks and the other defends. In a larger room everyone does both."""
    brawl = len(players) > 2
    return [
        Sparrer(player, players, f"{seed} {n}", samples, attacks=brawl or n == 0, defends=brawl or n == 1)
        for n, player in enumerate(players)
    ]


class Sparrer:
    def __init__(self, player, room, seed, samples, attacks, defends):
        self.player, self._room = player, room
        self._attacks, self._defends = attacks, defends
        self._screen = Screen(player, samples)
        self._dice = random.Random(seed)
        self._turn_at = self._attack_at = self._lower_at = 0
        self._plan_defence()

    def frame(self):
        """Give orders by the last frame, and then draw the next, as a window does."""
        player = self.player
        me, now = player.me, player.world.own_time
        if me.alive and (foes := [other for other in player.others if other.alive]):
            foe = min(foes, key=lambda other: math.dist((me.x, me.y), (other.x, other.y)))
            if now >= self._turn_at:
                self._turn_at = now + self._dice.uniform(200, 700)
                self._walk(me, foe)
            if self._defends:
                self._defend(me, foe, now)
            if self._attacks and now >= self._attack_at:
                self._attack(me, foe, now)
        player.update()
        self._screen.look()

    def _walk(self, me, foe):
        """To a place near the foe, at about the range of whoever attacks."""
        reach = (me if self._attacks else foe).attack_range * self._dice.uniform(0.3, 0.9)
        angle = math.atan2(me.y - foe.y, me.x - foe.x) + self._dice.uniform(-1, 1) * min(5 / reach, 2)
        self.player.move_to(foe.x + reach * math.cos(angle), foe.y + reach * math.sin(angle))

    def _attack(self, me, foe, now):
        dice, distance = self._dice, math.dist((me.x, me.y), (foe.x, foe.y))
        slot = Slot.SPECIAL if me.charge == 1 else Slot.ATTACK if me.skill_cooldown else Slot.SKILL
        ability = me.state.character.ability(slot)
        if me.attack_cooldown or me.action or distance > ability.range + 1:
            return
        self._attack_at = now + dice.uniform(0, 300)
        part = ability.parts[-1]
        flight = distance / part.speed if type(part) is Projectile else getattr(part, "delay", 0)
        lead = foe.walking * foe.state.character.walk_speed * (ability.wind_up + flight) * dice.random()
        scatter = part.radius if type(part) is Area else 0.5
        (self.player.attack, self.player.skill, self.player.special)[slot](
            foe.x + lead * math.cos(foe.facing) + dice.gauss(0, scatter),
            foe.y + lead * math.sin(foe.facing) + dice.gauss(0, scatter),
        )

    def _plan_defence(self):
        self._dashes = self._dice.random() < 0.5
        self._margin = self._dice.uniform(0, 70)  # ms before the touch
        self._guess = self._dice.uniform(-120, 120)  # ms after a blow is due
        self._idle_until = self.player.world.own_time + self._dice.choice((200, 200, 200, 1200))

    def _defend(self, me, foe, now):
        if me.guarding and now >= self._lower_at:
            self.player.lower_guard()
        if now < self._idle_until or not (threat := self._threat(me, foe, now)):
            return
        if self._dashes and not me.dash_cooldown:
            self.player.dash(threat[0] + self._dice.gauss(0, 1), threat[1] + self._dice.gauss(0, 1))
        else:
            self.player.guard(*threat)
            self._lower_at = now + self._dice.choice((0, 0, 0, 400))
        self._plan_defence()

    def _threat(self, me, foe, now):
        """Where something comes from that is about to touch."""
        for shot in self.player.world.projectiles:
            wait = time_to_circle(shot.x - me.x, shot.y - me.y, shot.vx, shot.vy, shot.radius + RADIUS)
            if shot.relation is Relation.ENEMY and wait * 1000 <= self._margin:
                return me.x - shot.vx / 5, me.y - shot.vy / 5
        # People guess a blow as often as they see it, so the script peeks at the attacker's own screen.
        striker = next(player.me for player in self._room if player.me.id == foe.id)
        if (action := striker.action) and type(action.ability.parts[0]) is Arc:
            due = striker.state.used_at + action.ability.wind_up * 1000 + self._guess
            if 0 <= now - due < 40:
                return foe.x, foe.y
        return None
