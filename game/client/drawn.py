"""A fighter as it is drawn."""

import math
from typing import NamedTuple

from game.client.netcode.smoothing import chase
from game.sim import motion
from game.sim.combat import guard
from game.sim.combat.characters import Ability, Slot
from game.sim.fighter import Fighter
from game.sim.motion import Gait, Leg
from game.sim.rules import Rules
from game.sim.units import radians

_ROUNDING = 1e-9
_OWN_BURSTS = frozenset({Gait.DASH, Gait.CHARGE, Gait.LEAP})
_AIM_TIME = 200  # ms for which a fighter faces its attack, even if it walks on


class Action(NamedTuple):
    """An ability that is under way."""

    ability: Ability
    slot: Slot
    angle: float
    elapsed: float  # seconds since the click


def action_of(state: Fighter, time: float) -> Action | None:
    """The ability that the fighter used last."""
    if state.used_at and (ability := state.character.ability(state.slot)):
        elapsed = (time - state.used_at) / 1000 if time > state.used_at else 0.0
        return Action(ability, state.slot, radians(state.aim), elapsed)
    return None


def _attacked_at(state: Fighter, rules: Rules) -> float:
    return state.used_at or state.attack_ready - rules.attack_time * 1000


class DrawnFighter:
    """The same object for as long as the fighter is in the room. Times are in seconds."""

    __slots__ = (
        "_burst",
        "_burst_until",
        "_life",
        "action",
        "error",
        "facing",
        "guard_stamina",
        "id",
        "state",
        "time",
        "walking",
        "winding_up",
        "x",
        "y",
    )

    def __init__(self, state: Fighter, time: float) -> None:
        self.state = state  # the simulation's own record
        self.time = time  # the instant that is shown, in ms
        self.id = state.id
        self.x, self.y = state.position(time)
        self.facing = math.pi / 2
        self.walking = False
        self.action: Action | None = None
        self.winding_up = False
        self.guard_stamina = 1.0
        self.error = 0.0  # how far it still is from its true place
        self._life = state.spawned_at if state.hp else None  # its first life may begin at instant 0
        self._burst: Leg | None = None
        self._burst_until = 0.0

    def __repr__(self) -> str:
        return f"<{self.name} #{self.id} at ({self.x:.2f}, {self.y:.2f}), {self.hp} hp>"

    @property
    def name(self) -> str:
        return self.state.name

    @property
    def hp(self) -> int:
        return self.state.hp

    @property
    def percent(self) -> int:
        """The damage that has built up, in a mode without health."""
        return self.state.percent

    @property
    def max_hp(self) -> int:
        return self.state.character.health

    @property
    def character(self) -> str:
        return self.state.character.name

    @property
    def attack_range(self) -> float:
        return self.state.character.attack.range

    @property
    def charge(self) -> float:
        """Of the special, which is ready at 1."""
        special = self.state.character.special
        return 0 if not special else min(self.state.charge / special.charge, 1) if special.charge else 1

    @property
    def kills(self) -> int:
        return self.state.kills

    @property
    def deaths(self) -> int:
        return self.state.deaths

    @property
    def score(self) -> int:
        return self.state.score

    @property
    def streak(self) -> int:
        return self.state.streak

    @property
    def ping(self) -> int:
        return self.state.ping

    @property
    def bot(self) -> bool:
        return self.state.bot

    @property
    def npc(self) -> bool:
        """An enemy of a cooperative mode."""
        return self.state.npc

    @property
    def team(self) -> int:
        return self.state.team

    @property
    def look(self) -> int:
        return self.state.look

    @property
    def colour(self) -> int:
        return self.state.colour

    @property
    def alive(self) -> bool:
        return self.state.hp > 0

    @property
    def vx(self) -> float:
        """In units a second, as is `vy`."""
        return motion.position_and_velocity(self.state.track, self.time)[1]

    @property
    def vy(self) -> float:
        return motion.position_and_velocity(self.state.track, self.time)[2]

    @property
    def dashing(self) -> bool:
        return self._in_burst(Gait.DASH)

    @property
    def knocked(self) -> bool:
        return self._in_burst(Gait.KNOCKED)

    @property
    def charging(self) -> bool:
        return self._in_burst(Gait.CHARGE)

    @property
    def leap(self) -> float | None:
        """How far through a leap it is, from 0 to 1."""
        if not ((leg := self._burst) and self._in_burst(Gait.LEAP)):
            return None
        return 1 - (self._burst_until - self.time) / max(leg.end - leg.start, 1)

    @property
    def guarding(self) -> bool:
        return self.alive and self.state.is_under("guard", self.time)

    # How long each of these has left; 0 if it is not in force.

    @property
    def effects(self) -> dict[str, float]:
        return {name: self._left(end) for name, (_, end) in self.state.effects.items() if end > self.time}

    @property
    def protected(self) -> float:
        return self.effects.get("protection", 0)

    @property
    def shield(self) -> float:
        return self.effects.get("shield", 0)

    @property
    def haste(self) -> float:
        return self.effects.get("haste", 0)

    @property
    def pierce(self) -> float:
        return self.effects.get("pierce", 0)

    @property
    def attack_cooldown(self) -> float:
        return self._left(self.state.attack_ready)

    @property
    def stunned(self) -> float:
        return self.effects.get("stun", 0)

    @property
    def slowed(self) -> float:
        return self.effects.get("slow", 0)

    @property
    def skill_cooldown(self) -> float:
        return self._left(self.state.skill_ready)

    @property
    def dash_cooldown(self) -> float:
        return self._left(self.state.dash_ready)

    def start_burst(self, leg: Leg) -> None:
        """A dash or knock-back is shown whole from when it becomes known, however late that is."""
        self._burst, self._burst_until = leg, max(self.time, leg.start) + leg.end - leg.start

    def show_action(self, state: Fighter, time: float) -> None:
        """From the newest state that is known, which for an enemy is ahead of the one that is drawn."""
        self.action = action_of(state, time) if time < state.busy_until else None
        if self.action:
            self.facing = self.action.angle
        elif self.time < self.state.guard_full_at and self.guarding:
            self.facing = radians(self.state.guard_angle)

    def move(self, time: float, rules: Rules) -> None:
        state, before = self.state, self.time
        self.time = time
        x, y = motion.position(state.track, time)
        leg = motion.leg_at(state.track, time)
        if leg.gait in _OWN_BURSTS and time < leg.end and self._burst and self._burst.start < leg.start:
            self.start_burst(leg)  # the late news of an earlier knock-back has taken its place
        if self._life != state.spawned_at:
            self.x, self.y, self.error = x, y, 0.0
        elif (
            math.hypot(x - self.x, y - self.y)
            <= state.character.walk_speed * (time - before) / 1000 + _ROUNDING
        ):
            self.x, self.y, self.error = x, y, 0.0  # as for nearly everyone in nearly every frame
        else:
            speed = state.top_speed(rules, before)
            if (burst := self._burst) and burst.start <= time and before < self._burst_until:
                length = math.hypot(burst.x1 - burst.x0, burst.y1 - burst.y0)
                speed += length * 1000 / max(burst.end - burst.start, 1)
            seconds = max(time - before, 0) / 1000
            self.x, self.y, self.error = chase((self.x, self.y), (x, y), self.error, speed, seconds)
        self._life = state.spawned_at
        moving = leg.start <= time < leg.end and (leg.x0 != leg.x1 or leg.y0 != leg.y1)
        self.walking = moving and not leg.gait
        self.guard_stamina = guard.stamina(state, time, rules) if time < state.guard_full_at else 1.0
        if (
            state.attack_ready
            and leg.start < (attacked_at := _attacked_at(state, rules)) + 1
            and (time < attacked_at + _AIM_TIME or leg.end < attacked_at + 1)
        ):
            self.facing = radians(state.aim)
        elif self.walking or (moving and leg.gait is not Gait.KNOCKED):
            self.facing = math.atan2(leg.y1 - leg.y0, leg.x1 - leg.x0)

    def steady_until(self, rules: Rules) -> float:
        """Until when `move` and `show_action` would change only its place, if no fact about it comes."""
        state, time = self.state, self.time
        if time < state.busy_until or time < state.guard_full_at or self.error or self.winding_up:
            return time
        leg = motion.leg_at(state.track, time)
        if time < _attacked_at(state, rules) + _AIM_TIME or time < leg.start:
            return time
        if time < leg.end:
            return time if leg.gait else leg.end
        return math.inf if leg is state.track[-1] else time

    def _left(self, until: float) -> float:
        return (until - self.time) / 1000 if until > self.time else 0.0

    def _in_burst(self, gait: Gait) -> bool:
        return (
            (leg := self._burst) is not None
            and leg.gait is gait
            and leg.start - 1 <= self.time < self._burst_until
        )
