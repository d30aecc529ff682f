"""What a bot knows of the enemy that it is fighting: only what was on its screen a moment ago."""

import functools
import math

from game.bots.moveset import Move, read_moveset
from game.sim import motion
from game.sim.combat.characters import Character, Slot
from game.sim.fighter import Fighter
from game.sim.motion import Gait
from game.sim.rules import Rules
from game.sim.units import Point, milliseconds

_GLIMPSE = 120  # ms over which a speed is judged
_STEADY = 500  # ms
_FASTEST = 1.4  # times the walking speed; a dash is over too soon to be led


@functools.lru_cache(maxsize=64)
def _attack_of(character: Character) -> Move:
    return read_moveset(character)[0]


class Opponent:
    def __init__(self, fighter: Fighter, rules: Rules, now: int) -> None:
        self.fighter = fighter
        self.attack = _attack_of(fighter.character)
        self.place = fighter.position(now)
        self.is_steady = False  # it has kept its course for a while
        self.guarding = False
        self.stunned_until = 0
        # These are inferred from the moves that it was seen to make, and from knowing its character.
        self.busy_until = 0
        self.attack_back = 0
        self.dash_back = 0
        self._rules = rules
        self._watched_since = now
        self._seen_at = now
        self._origin = self.place  # where it was then
        self._velocity = 0.0, 0.0  # units a ms

    def watch(self, now: int, lag: int) -> None:
        fighter, track, seen = self.fighter, self.fighter.track, now - lag
        self.place, self._seen_at = motion.position(track, now), seen
        x0, y0 = motion.position(track, seen - _GLIMPSE)
        x1, y1 = self._origin = motion.position(track, seen)
        vx, vy = self._velocity = (x1 - x0) / _GLIMPSE, (y1 - y0) / _GLIMPSE
        course = x1 - vx * _STEADY, y1 - vy * _STEADY
        self.is_steady = math.dist(motion.position(track, seen - _STEADY), course) < 0.5
        self.guarding = fighter.is_under("guard", seen) and fighter.is_under("guard", now)
        self.stunned_until = fighter.ends("stun") if fighter.is_under("stun", seen) else 0
        speed = math.hypot(vx, vy) * 1000
        if self.stunned_until or speed > _FASTEST * fighter.character.walk_speed:
            self._origin, self._velocity = self.place, (0, 0)
        if self._watched_since <= fighter.used_at <= seen and (
            used := fighter.character.ability(fighter.slot)
        ):
            self.busy_until = fighter.used_at + milliseconds(used.commitment + used.recovery)
            if fighter.slot is Slot.ATTACK:
                self.attack_back = fighter.used_at + milliseconds(used.cooldown)
        dodged = fighter.effects.get("dodge", (-1, 0))[0]
        if self._watched_since <= dodged <= seen and motion.leg_at(fighter.track, dodged).gait is Gait.DASH:
            self.dash_back = dodged + milliseconds(self._rules.dash_cooldown)

    def expected(self, time: float, lead: float = 1) -> Point:
        """Where it will be if it keeps going. `lead` is the share of that movement to allow for."""
        (x, y), (vx, vy), ahead = self._origin, self._velocity, (time - self._seen_at) * lead
        return x + vx * ahead, y + vy * ahead
