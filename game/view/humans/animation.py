"""A fighter's animation state machine.

Idling, walking and cheering loop, and follow from the fighter's state. An event such as an attack or a
hit plays a one-shot animation over them, which a walk cuts short.
"""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view.art.poses import Move
from game.view.art.rig import facing_of

STRIKE, _STRIKE_SHARE = 0.15, 0.4  # however long an attack lasts, this share of it takes these seconds
_STRIDE = 2.1  # units walked in a full cycle of both feet


class Animator:
    def __init__(self) -> None:
        self.move, self.progress, self.facing = Move.IDLE, 0.0, 2
        self.strides = self.pace = 0.0  # walk cycles so far, and the factor on their speed
        self.play(Move.IDLE, 0, 0, 0)

    def play(self, move: Move, now: float, seconds: float, angle: float) -> None:
        self._one_shot, self._start, self._end, self._aim = move, now, now + seconds, angle

    def update(self, fighter: DrawnFighter, world: ClientWorld, now: float, dt: float) -> None:
        angle, rules = fighter.facing, world.rules
        if now < self._end and not (fighter.walking and now > self._start + 1.5 * STRIKE):
            self.move, self.progress, angle = self._one_shot, self._one_shot_progress(now), self._aim
        elif fighter.walking:
            self.pace = math.prod([by for _, _, by in fighter.state.paces(rules, fighter.time)])
            # A slow walk takes shorter steps, or it would look like slow motion.
            self.strides += dt * max(rules.walk_speed / _STRIDE, 1.9) * self.pace
            self.move, self.progress = Move.WALK, self.strides % 1
        elif fighter.state.side == world.winner:
            self.move, self.progress, angle = Move.CHEER, now * 1.8 % 1, math.pi / 2
        else:
            self.move, self.progress = Move.IDLE, (now * 1.1 + fighter.id * 0.37) % 1
        self.facing = facing_of(angle)

    def _one_shot_progress(self, now: float) -> float:
        age, length = now - self._start, self._end - self._start
        if self._one_shot is not Move.ATTACK:
            return age / length
        if age < STRIKE:
            return _STRIKE_SHARE * age / STRIKE
        return _STRIKE_SHARE + (1 - _STRIKE_SHARE) * (age - STRIKE) / (length - STRIKE)
