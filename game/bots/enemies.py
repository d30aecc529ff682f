"""The brain of an enemy in a cooperative mode.

It is far simpler than a bot's, since there are two dozen at a time and since players should learn to read
it. It never dodges, and all that it knows of its own moves is read from their parts.
"""

import itertools
import math
from typing import NamedTuple

from game.bots.controls import Controls
from game.bots.geometry import bearing, offset
from game.bots.moveset import Move, Purpose
from game.common.choices import Level
from game.sim import motion
from game.sim.combat import guard
from game.sim.combat.characters import Area, Enemy, Slot, Tactic
from game.sim.fighter import Fighter
from game.sim.modes.waves.horde import is_raging
from game.sim.units import Point, milliseconds

_PACE = 260  # ms between decisions
_LOYALTY = 2  # units by which another target must be nearer
_ELBOW_ROOM = 1.1
_SHIELD_RANGE = 10
_MENDED_SHIELD = 0.6  # the share of its strength at which a lowered one comes up again
_FURTHEST_ATTACK = 8  # units; none starts off its target's screen
_BOSS_ROUTINE = Slot.ATTACK, Slot.SKILL, Slot.ATTACK, Slot.SPECIAL
_BOSS_PAUSE, _BOSS_PATIENCE = 700, 2500  # ms after a move, and before it gives up on one that is out of reach


class Temper(NamedTuple):
    pause: int  # ms after its own attack, beyond the recovery
    turn: int  # ms between two enemies' attacks on one fighter, so that each can be seen and answered
    lead: float  # at most this share of a target's movement is allowed for


TEMPERS = {
    Level.EASY: Temper(1600, 900, 0.2),
    Level.NORMAL: Temper(750, 480, 0.6),
    Level.HARD: Temper(250, 250, 0.9),
}


class EnemyBrain:
    """`turns` is shared by the horde: when each fighter may next be attacked, by its id."""

    def __init__(self, controls: Controls, temper: Temper, turns: dict[int, int]) -> None:
        self._controls, self._temper, self._turns = controls, temper, turns
        self._me, self._perception = controls.me, controls.perception
        kind = self._me.character
        self._tactic = kind.tactic if type(kind) is Enemy else Tactic.RUSH
        self.due = self._rested_at = self._perception.now + controls.about(_PACE)
        self._flank = controls.dice.uniform(-1, 1)  # radians round its target, so that a pack fans out
        self._target: Fighter | None = None
        self._goal: Point | None = None
        self._routine = itertools.cycle(slot for slot in _BOSS_ROUTINE if kind.ability(slot))
        self._next_move = next(self._routine)

    def decide(self) -> None:
        me, controls, now = self._me, self._controls, self._perception.now
        self.due = now + controls.about(_PACE)
        if controls.has_orders_waiting or now < max(me.busy_until, me.ends("stun")):
            return
        here = me.position(now)
        party = [(f, at) for f, side, at in self._perception.standing if side != me.side]
        if not party:
            return
        target, there = min(party, key=lambda p: math.dist(here, p[1]) - _LOYALTY * (p[0] is self._target))
        self._target = target
        if now >= self._rested_at and self._attack(here, target, there):
            return
        if self._tactic is Tactic.SHIELD and math.dist(here, there) < _SHIELD_RANGE:
            needed = 0 if me.is_under("guard", now) else _MENDED_SHIELD
            if guard.stamina(me, now, controls.world.rules) > needed:
                controls.guard(there)
        self._move(here, there)

    def _attack(self, here: Point, target: Fighter, there: Point) -> bool:
        me, controls, now = self._me, self._controls, self._perception.now
        if me.is_boss and now > self._rested_at + _BOSS_PATIENCE:
            self._next_move, self._rested_at = next(self._routine), now
        for move in reversed(controls.moveset):
            if not controls.is_ready(move) or (me.is_boss and move.slot is not self._next_move):
                continue
            if move.purpose is Purpose.HEAL:
                point = self._most_hurt(here, move)
            elif me.is_boss or now >= self._turns.get(target.id, 0):
                point = self._aim(move, here, target, there)
            else:
                continue
            if point and controls.use(move, point):
                pause = (self._temper.pause + _BOSS_PAUSE * me.is_boss) * (0.35 if is_raging(me) else 1)
                self.due = now + milliseconds(move.ability.commitment + move.ability.recovery) + 1
                self._rested_at, self._goal = self.due + controls.about(pause), None
                self._turns[target.id] = now + self._temper.turn
                self._next_move = next(self._routine)
                return True
        return False

    def _aim(self, move: Move, here: Point, target: Fighter, there: Point) -> Point | None:
        controls, ability, distance = self._controls, move.ability, math.dist(here, there)
        is_pattern = len({part.range for part in ability.parts if type(part) is Area}) > 1
        reach = (
            0.7 * ability.range if is_pattern else move.reach * (0.6 if self._tactic is Tactic.BURST else 0.9)
        )
        if distance > min(reach, _FURTHEST_ATTACK) or not (
            move.over_walls or self._perception.in_sight(here, there)
        ):
            return None
        if ability.movement and not (ability.movement.leap or controls.world.arena.can_walk(here, there)):
            return None
        lead = controls.dice.uniform(0, self._temper.lead) * min(move.time_to(distance), 700)
        aim = target.position(self._perception.now - 100)
        aim = there[0] + (there[0] - aim[0]) * lead / 100, there[1] + (there[1] - aim[1]) * lead / 100
        # A pattern keeps its shape only if the cursor is beyond all its parts.
        return offset(here, bearing(here, aim), ability.range) if is_pattern else aim

    def _most_hurt(self, here: Point, move: Move) -> Point | None:
        """Never itself, or the last of a wave could outlast a weak attack."""
        hurt = [
            (fighter.hp / fighter.character.health, at)
            for fighter, side, at in self._perception.standing
            if side == self._me.side and fighter is not self._me and math.dist(here, at) <= move.reach
        ]
        share, place = min(hurt, default=(1, None))
        return place if share < 0.9 else None

    def _move(self, here: Point, there: Point) -> None:
        controls, distance, toward = self._controls, math.dist(here, there), bearing(there, here)
        reach, arena = min(controls.moveset[0].reach, _FURTHEST_ATTACK), controls.world.arena
        in_position = (
            self._tactic is Tactic.SKIRMISH
            and distance < 0.9 * reach
            and self._perception.in_sight(here, there)
        )
        crowder = self._crowder(here)
        if not (in_position or arena.can_walk(here, there)):
            if crowder and not controls.is_idle and controls.dice.random() < 0.5:
                controls.walk([])  # so that a pack strings out along its way
            else:
                self._travel(here, there)
            return
        if in_position and distance > 0.4 * reach and not controls.is_idle:
            return
        if self._tactic is Tactic.SKIRMISH:
            goal = offset(there, toward + math.copysign(0.3, self._flank), max(0.72 * reach, distance - 4))
        else:
            goal = offset(there, toward + 0.6 * self._flank, max(min(0.55 * reach, 2.5), distance - 4))
        if crowder:
            goal = offset(goal, bearing(crowder, here), min(distance / 2, 3))
        step = arena.walk(*here, *goal)
        if math.dist(step, here) < 0.5 * math.dist(goal, here):  # a wall is in the way, so try the other side
            self._flank, step = -self._flank, step if in_position else there
        self._goal = None
        controls.walk([step])

    def _crowder(self, here: Point) -> Point | None:
        """Where a fellow is who stands too near. Of two, the later gives way."""
        me = self._me
        fellows = (
            at for fighter, side, at in self._perception.standing if side == me.side and fighter.id < me.id
        )
        return next((at for at in fellows if math.dist(here, at) < _ELBOW_ROOM), None)

    def _travel(self, here: Point, goal: Point) -> None:
        controls = self._controls
        if self._goal and not controls.is_idle and math.dist(goal, self._goal) < 0.3 * math.dist(here, goal):
            return
        if points := self._perception.route(motion.free_from(self._me.track, self._perception.now)[1:], goal):
            self._goal = goal
            controls.walk(points)
