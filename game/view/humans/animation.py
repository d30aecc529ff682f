"""A fighter's animation state machine.

Most animations follow from the fighter's state, so a late or corrected fact cannot leave a wrong one playing.
An event such as a hit or a parry plays a one-shot animation, which a walk cuts short.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from game.client.drawn import Action, DrawnFighter
from game.client.world import ClientWorld
from game.sim.combat.characters import Slot
from game.sim.motion import Gait
from game.sim.rules import Rules
from game.view.art.poses import BUILDS, FRAMES, PLAIN, Clip, Mood, Move
from game.view.art.rig import FACINGS, facing_of
from game.view.art.skeleton import layout
from game.view.humans.choreography import clips_of, moment

STRIKE, _STRIKE_SHARE = 0.15, 0.4  # however long a ray's attack lasts, this share of it takes these seconds
_STRIDE = 2.1  # units walked in a full cycle of both feet
_RAISING = 0.1  # seconds in which a guard comes up
_LEAP_HEIGHT = 3.6  # units for each second in the air
SPRING_HEIGHT = 1.9  # units
_SHORTEST_THROW = 1.4  # units
_LAST_FRAME = 1 - 0.5 / FRAMES
_CLIPS = {move: Clip(move) for move in Move}
_MOODS = dict.fromkeys(Move, Mood.FIERCE) | {
    Move.IDLE: Mood.CALM,
    Move.WALK: Mood.CALM,
    Move.SLOWED: Mood.WEARY,
    Move.HURT: Mood.HURT,
    Move.THROWN: Mood.HURT,
    Move.STUNNED: Mood.DAZED,
    Move.CHEER: Mood.GLAD,
}
_STEPS = {Move.IDLE: 1, Move.CHEER: 1, Move.WALK: 2, Move.SLOWED: 2, Move.STUNNED: 2}  # between frames
# The few frames, evenly spread over each animation, that are drawn at low detail.
_KEY_FRAMES = dict.fromkeys(Move, (8,)) | {Move.IDLE: (0,), Move.WALK: (0, 6, 12, 18), Move.CHEER: (0, 12)}
_ABILITY_KEY_FRAMES = {Move.WIND_UP: (20,), Move.ATTACK: (8, 20), Move.RECOVER: (12,)}

Moment = tuple[Clip, float, float]  # with the progress through it, and the angle that the figure faces


def layout_jobs(rules: Rules, scale: int) -> Iterator[Callable[[], object]]:
    """Steps that lay out the poses of which a fight is mostly made, before a frame needs them."""
    for character in rules.playable if rules.has_characters else ():
        clips = [_CLIPS[move] for move in (Move.WALK, Move.IDLE, Move.HURT, Move.GUARD)]
        for ability in filter(None, map(character.ability, Slot)):
            clips += clips_of(ability)
        for clip, facing in product(clips, range(FACINGS)):
            for frame in range(0, FRAMES, _frame_step(clip)):
                yield partial(layout, character.look, clip, frame, facing, scale)


def _frame_step(clip: Clip) -> int:
    """A character skips frames of a quick clip, because each one must be laid out."""
    return 4 if clip.style else _STEPS.get(clip.move, 3)


class Animator:
    def __init__(self) -> None:
        self.clip, self.progress, self.facing = _CLIPS[Move.IDLE], 0.0, 2
        self.strides = self.pace = 0.0  # walk cycles so far, and the factor on their speed
        self.height = 0.0  # units above the ground
        self._guarded = self._knocked = 0.0  # seconds so far
        self._action: Action | None = None
        self.vanished, self._plain = False, True
        self.play(Move.IDLE, 0, 0, 0)

    @property
    def move(self) -> Move:
        return self.clip.move

    @property
    def mood(self) -> Mood:
        move = self.clip.move
        return Mood.CALM if self._plain and move is Move.CHEER else _MOODS[move]

    @property
    def frame(self) -> int:
        step = 1 if self._plain else _frame_step(self.clip)
        return min(int(self.progress * FRAMES), FRAMES - 1) // step * step

    @property
    def stride_frame(self) -> int:
        step = _STEPS[Move.WALK]
        return int(self.strides % 1 * FRAMES) // step * step

    @property
    def key_frame(self) -> int:
        frames = (_ABILITY_KEY_FRAMES if self.clip.style else _KEY_FRAMES)[self.clip.move]
        return frames[int(self.progress * len(frames))]

    def play(self, move: Move, now: float, seconds: float, angle: float) -> None:
        self._one_shot, self._start, self._end, self._aim = move, now, now + seconds, angle

    def update(self, fighter: DrawnFighter, build: str, world: ClientWorld, now: float, dt: float) -> None:
        if fighter.walking:
            rules = world.rules
            self.pace = math.prod([by for _, _, by in fighter.state.paces(rules, fighter.time)])
            # A slow walk takes shorter steps, or it would look like slow motion.
            self.strides += dt * max(rules.walk_speed / _STRIDE, 1.9) * self.pace * BUILDS[build].cadence
        self.height, self._plain = 0, build == PLAIN
        self.clip, self.progress, angle = (
            (not self._plain and self._fighting(fighter, now, dt))
            or self._playing(fighter, now)
            or self._at_ease(fighter, build, world, now)
        )
        self.facing = facing_of(angle)
        leap = fighter.leap
        self.vanished = self.clip.style == "blink" and leap is not None
        if leap and not (self.height or self.vanished):  # no ability explains it, so a spring pad does
            self.height = 4 * leap * (1 - leap) * SPRING_HEIGHT

    def _fighting(self, fighter: DrawnFighter, now: float, dt: float) -> Moment | None:
        """What others must be able to read, so a flinch never hides it."""
        using = self._using(fighter, dt)
        if using and (fighter.action or fighter.charging or self.height):
            self._guarded = self._knocked = 0
            return using
        self._guarded = self._guarded + dt if fighter.guarding else 0
        self._knocked = self._knocked + dt if fighter.knocked else 0
        playing = self._one_shot if now < self._end else None
        if playing is Move.DASH and fighter.dashing:
            return None
        if playing is Move.PARRY or (playing is Move.BLOCK and self._guarded):
            return _CLIPS[self._one_shot], self._one_shot_progress(now), fighter.facing
        if self._guarded:
            return _CLIPS[Move.GUARD], min(self._guarded / _RAISING, _LAST_FRAME), fighter.facing
        if self._knocked and (thrown := self._thrown(fighter)):
            return thrown
        if fighter.state.is_under("stun", fighter.time) and not (
            playing is Move.HURT and now < self._start + STRIKE
        ):
            return _CLIPS[Move.STUNNED], now * 1.3 % 1, fighter.facing
        return None if playing else using

    def _using(self, fighter: DrawnFighter, dt: float) -> Moment | None:
        """The ability under way, or the follow-through of one that has run its course."""
        action, last = fighter.action, self._action
        if not (action or last):
            return None
        if not action and last and last.elapsed + dt >= last.ability.wind_up:
            action = last._replace(elapsed=last.elapsed + dt)
        if action and (movement := action.ability.movement):
            # An enemy's action is known ahead of where it is drawn, and the pose must go with the place.
            share = (action.elapsed - action.ability.wind_up) / movement.time
            if (leap := fighter.leap) is not None:
                share, self.height = leap, 4 * leap * (1 - leap) * min(movement.time, 0.7) * _LEAP_HEIGHT
            if leap is not None or fighter.charging:
                elapsed = action.ability.wind_up + min(max(share, 0), _LAST_FRAME) * movement.time
                action = action._replace(elapsed=elapsed)
        found = action and moment(action.ability, action.elapsed)
        interrupted = not fighter.action and (fighter.dashing or fighter.stunned or not fighter.alive)
        self._action = action if found and not interrupted else None
        return (*found, self._action.angle) if found and self._action else None

    def _thrown(self, fighter: DrawnFighter) -> Moment | None:
        """A long knock-back takes a fighter off its feet, back first."""
        leg = next((leg for leg in reversed(fighter.state.track) if leg.gait is Gait.KNOCKED), None)
        if not leg or math.hypot(leg.x1 - leg.x0, leg.y1 - leg.y0) < _SHORTEST_THROW:
            return None
        progress = min(self._knocked * 1000 / max(leg.end - leg.start, 1), _LAST_FRAME)
        return _CLIPS[Move.THROWN], progress, math.atan2(leg.y0 - leg.y1, leg.x0 - leg.x1)

    def _playing(self, fighter: DrawnFighter, now: float) -> Moment | None:
        if now >= self._end or (fighter.walking and now > self._start + 1.5 * STRIKE):
            return None
        return _CLIPS[self._one_shot], self._one_shot_progress(now), self._aim

    def _at_ease(self, fighter: DrawnFighter, build: str, world: ClientWorld, now: float) -> Moment:
        if fighter.walking:
            slowed = self.pace < 1 and fighter.state.is_under("slow", fighter.time)
            return _CLIPS[Move.SLOWED if slowed else Move.WALK], self.strides % 1, fighter.facing
        if fighter.state.side == world.winner:
            return _CLIPS[Move.CHEER], now * 1.8 % 1, math.pi / 2
        return _CLIPS[Move.IDLE], (now / BUILDS[build].breath + fighter.id * 0.37) % 1, fighter.facing

    def _one_shot_progress(self, now: float) -> float:
        age, length = now - self._start, self._end - self._start
        if self._one_shot is not Move.ATTACK:
            return age / length
        if age < STRIKE:
            return _STRIKE_SHARE * age / STRIKE
        return _STRIKE_SHARE + (1 - _STRIKE_SHARE) * (age - STRIKE) / (length - STRIKE)
