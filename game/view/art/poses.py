"""A fighter's animations: where its head, body, fists and feet are at each moment.

Lengths are hundredths of a world unit, as in the SVG files.
"""

import math
from collections.abc import Callable
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import NamedTuple

from game.view.art.rig import FACINGS
from game.view.art.sheets import UNIT

FRAMES = 24  # in each animation
STATURE = 1.12  # enlarges the drawings until a head is as wide as the circle that can be hit
HEIGHT = 1.36  # world units from a fighter's position to the top of its head
_DEPTH = 0.5  # how much of a step towards the viewer shows as a step down the screen
_FOOT_DEPTH = 0.28  # less, or a foot would come away from the body
# The feet stand a little in front of the fighter's position, so that more of the figure lies on
# the circle that can be hit.
FOOTING = 14

Point = tuple[float, float, float]  # forward, to the fighter's right, up


class Part(IntEnum):
    HEAD = 0
    BODY = 1
    SLEEVE = 2
    FIST = 3
    STRIKE = 4
    FOOT = 5
    FACE = 6


class Mood(StrEnum):
    CALM = "calm"
    FIERCE = "fierce"
    HURT = "hurt"
    OUT = "out"
    FLASH = "flash"  # hurt, and white all over


class Move(StrEnum):
    IDLE = "idle"
    WALK = "walk"
    WIND_UP = "wind-up"
    ATTACK = "attack"
    DASH = "dash"
    HURT = "hurt"
    CHEER = "cheer"


class Pose(NamedTuple):
    lean: float  # forward
    rise: float
    fists: tuple[Point, Point]  # left, right
    feet: tuple[Point, Point]
    striking: bool = False


_GUARD = Pose(0, 0, ((28, -28, 42), (14, 34, 38)), ((11, -16, 0), (-9, 16, 0)))
_COILED = Pose(-13, -7, ((30, -16, 42), (-38, 36, 46)), ((14, -19, 0), (-16, 19, 0)))
_LUNGE = Pose(24, -7, ((-22, -34, 34), (84, 8, 46)), ((-24, -17, 2), (30, 15, 0)), striking=True)
_HELD = Pose(16, -5, ((-14, -34, 32), (68, 10, 44)), ((-22, -17, 0), (28, 15, 0)), striking=True)
_DIVE = Pose(30, -6, ((-40, -32, 46), (-40, 32, 46)), ((-42, -12, 18), (-20, 12, 8)))
_REEL = Pose(-22, 5, ((14, -46, 66), (14, 46, 62)), ((22, -18, 12), (-2, 18, 0)))


def _idle(progress: float) -> Pose:
    breath = math.sin(progress * math.tau)
    lag = math.sin(progress * math.tau - 0.9) * 3
    return _GUARD._replace(rise=breath * 2.4, fists=((28, -28, 42 + lag), (14, 34, 38 + lag)))


def _walk(progress: float) -> Pose:
    swing, lift = math.sin(progress * math.tau), math.cos(progress * math.tau)
    return Pose(
        8,
        abs(swing) * 7,
        ((6 - swing * 26, -35, 37 - swing * 5), (6 + swing * 26, 35, 37 + swing * 5)),
        ((swing * 27, -14, max(0, lift) * 13), (-swing * 27, 14, max(0, -lift) * 13)),
    )


def _cheer(progress: float) -> Pose:
    hop = math.sin(progress * math.pi) * 26
    return Pose(0, hop, ((8, -52, 64 + hop * 1.9), (8, 52, 64 + hop * 1.9)), ((0, -18, hop), (0, 18, hop)))


def _lerp(a: Point, b: Point, share: float) -> Point:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def _keyed(*keys: tuple[float, Pose]) -> Callable[[float], Pose]:
    def pose_at(progress: float) -> Pose:
        after = next(index for index, (when, _) in enumerate(keys) if when > progress)
        (start, first), (end, second) = keys[after - 1], keys[after]
        share = (progress - start) / (end - start)
        share *= share * (3 - 2 * share)
        return Pose(
            first.lean + (second.lean - first.lean) * share,
            first.rise + (second.rise - first.rise) * share,
            (_lerp(first.fists[0], second.fists[0], share), _lerp(first.fists[1], second.fists[1], share)),
            (_lerp(first.feet[0], second.feet[0], share), _lerp(first.feet[1], second.feet[1], share)),
            (second if share > 0.5 else first).striking,
        )

    return pose_at


_ANIMATIONS: dict[Move, Callable[[float], Pose]] = {
    Move.IDLE: _idle,
    Move.WALK: _walk,
    Move.WIND_UP: _keyed((0, _GUARD), (0.6, _COILED), (1, _COILED)),
    # The blow has already landed when this starts, so the coil lasts only a frame or two.
    Move.ATTACK: _keyed(
        (0, _COILED), (0.05, _COILED), (0.16, _LUNGE), (0.4, _HELD), (0.7, _HELD), (1, _GUARD)
    ),
    Move.DASH: _keyed((0, _COILED), (0.15, _DIVE), (0.8, _DIVE), (1, _GUARD)),
    Move.HURT: _keyed((0, _REEL), (0.45, _REEL), (1, _GUARD)),
    Move.CHEER: _cheer,
}
MOODS = {  # any other move is calm
    Move.WIND_UP: Mood.FIERCE,
    Move.ATTACK: Mood.FIERCE,
    Move.DASH: Mood.FIERCE,
    Move.HURT: Mood.HURT,
}

# The few frames, evenly spread over each animation, that are drawn at low detail.
KEY_FRAMES = dict.fromkeys(Move, (8,)) | {Move.IDLE: (0,), Move.WALK: (0, 6, 12, 18), Move.CHEER: (0, 12)}


@lru_cache(maxsize=len(Move) * FRAMES * FACINGS * 2)
def layout(move: Move, frame: int, facing: int, scale: float) -> tuple[tuple[int, int, int], ...]:
    """Each part and its offset in pixels from the fighter's position, from the back to the front."""
    pose = _ANIMATIONS[move](frame / FRAMES)
    angle = facing * math.tau / FACINGS
    cos, sin = math.cos(angle), math.sin(angle)
    zoom = scale * STATURE / UNIT
    placed: list[tuple[float, int, int, int]] = []

    def place(part: Part, point: Point, order: float | None = None, nudge: float = 0) -> None:
        forward, right, up = point
        x, near = forward * cos - right * sin, forward * sin + right * cos
        y = near * (_FOOT_DEPTH if part is Part.FOOT else _DEPTH) - up + FOOTING
        depth = (near - pose.lean * sin * 0.5 if order is None else order) + nudge
        placed.append((depth, int(part), round(x * zoom), round(y * zoom)))

    for forward, right, up in pose.feet:
        place(Part.FOOT, (forward, right, up + 3), order=-1, nudge=(forward * sin + right * cos) / UNIT)
    place(Part.BODY, (pose.lean * 0.5, 0, 34 + pose.rise), order=0)
    head = (pose.lean, 0, 90 + pose.rise * 1.25)
    place(Part.HEAD, head, order=4)
    if facing <= FACINGS // 2:
        place(Part.FACE, head, order=4)
    for side, fist in zip((-1, 1), pose.fists, strict=True):
        shoulder = (pose.lean * 0.7, side * 26, 48 + pose.rise)
        striking = pose.striking and side == 1
        # A stretched arm needs more links to stay joined to its shoulder.
        for reach in (0.2, 0.42, 0.64) if striking else (0.4,):
            place(Part.SLEEVE, _lerp(shoulder, fist, reach))
        place(Part.STRIKE if striking else Part.FIST, fist, nudge=5)
    return tuple((part, x, y) for _, part, x, y in sorted(placed))
