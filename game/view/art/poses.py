"""A fighter's animations: where its head, body, hands, feet and weapons are at each moment.

The builds and keyframes are in assets/art/poses.toml. Lengths are hundredths of a world unit, as in the
SVG files.
"""

import math
import tomllib
from enum import StrEnum
from functools import cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct, convert
from msgspec.structs import asdict, astuple, replace

from game.common.folders import ASSETS

FRAMES = 24  # in each animation
HEIGHT = 1.36  # world units from a fighter's position to the top of its head
PLAIN = "plain"  # the build that all looks share in a rule set without characters

Point = tuple[float, float, float]  # forward, to the fighter's right, up
Aim = tuple[float, float]  # degrees to the right of forward, and up
Hands = Literal["", "left", "right", "both"]
Changes = dict[str, Any]  # to the fields of a pose


class Mood(StrEnum):
    CALM = "calm"
    FIERCE = "fierce"
    HURT = "hurt"
    DAZED = "dazed"
    WEARY = "weary"
    GLAD = "glad"
    OUT = "out"
    FLASH = "flash"  # hurt, and white all over


class Move(StrEnum):
    IDLE = "idle"
    WALK = "walk"
    SLOWED = "slowed"
    WIND_UP = "wind-up"
    ATTACK = "attack"
    RECOVER = "recover"
    DASH = "dash"
    GUARD = "guard"
    BLOCK = "block"
    PARRY = "parry"
    HURT = "hurt"
    STUNNED = "stunned"
    THROWN = "thrown"
    CHEER = "cheer"


class Clip(NamedTuple):
    """One animation. The wind-up, attack and recovery of an ability have a style."""

    move: Move
    style: str = ""
    blow: int = 0  # which of the style's strikes


class Pose(Struct, frozen=True, forbid_unknown_fields=True):
    left: Point  # the hands
    right: Point
    left_foot: Point
    right_foot: Point
    left_aim: Aim = (0, 0)  # where the weapon in that hand points
    right_aim: Aim = (0, 0)
    lean: float = 0  # of the head, forward
    sway: float = 0  # and to the right
    rise: float = 0  # of the head and body
    lift: float = 0  # of the whole figure, off the ground
    spin: float = 0  # degrees to the right
    wind: float = 0  # ribbons hang at 0 and stream at 1
    glint: float = 0  # the size of the warning, up to 1
    striking: Hands = ""  # drawn large
    released: Hands = ""  # have let go of their weapons
    kicking: bool = False


class Build(Struct, frozen=True, forbid_unknown_fields=True):
    """A figure's proportions, what it carries and how it moves."""

    stance: Changes
    walking: Changes
    moves: dict[Move, list[Changes]]
    waist: float = 34  # heights
    head: float = 90
    shoulder: tuple[float, float] = (26, 48)  # out and up
    head_size: float = 1
    hand_size: float = 1
    girth: float = 1  # spreads the hands and feet
    weapons: tuple[str, str] = ("", "")  # left, right
    trail: float = 0  # the height of its ribbons or scarf, if it has any
    breath: float = 0.91  # seconds in a loop of idling
    stride: float = 27  # how far the feet, the hands, the body and the head move in a walk
    swing: float = 26
    bounce: float = 7
    waddle: float = 0
    cadence: float = 1  # multiplies the steps in a second


class Style(Struct, frozen=True, forbid_unknown_fields=True):
    """The keyframes of an ability."""

    wind_up: list[Changes]
    strikes: list[list[Changes]]
    landing: Changes | None = None  # where the recovery starts, if not where the strike ended
    seconds: float = 0.12  # of a strike, unless the ability itself says


class _Library(Struct):
    build: dict[str, Build]
    moves: dict[Move, list[Changes]]
    style: dict[str, Style]


_LIBRARY = convert(tomllib.loads((ASSETS / "art" / "poses.toml").read_text("utf-8")), _Library)
BUILDS, STYLES = _LIBRARY.build, _LIBRARY.style
_Keyframes = list[tuple[float, Pose]]


@cache
def pose_at(build: str, clip: Clip, frame: int) -> Pose:
    progress = frame / FRAMES
    if clip.move in (Move.WALK, Move.SLOWED):
        return _walk(build, progress, clip.move is Move.SLOWED)
    pose = _between(_keyframes(build, clip), progress)
    if clip.move is Move.IDLE:
        breath, lag = math.sin(progress * math.tau) * 2.4, math.sin(progress * math.tau - 0.9) * 3
        left, right = _moved(pose.left, up=lag), _moved(pose.right, up=lag)
        return replace(pose, rise=pose.rise + breath, left=left, right=right)
    if clip.move is Move.CHEER and Move.CHEER not in BUILDS[build].moves:
        hop = math.sin(progress * math.pi) * 26
        left, right = _moved(pose.left, up=hop * 1.9), _moved(pose.right, up=hop * 1.9)
        feet = _moved(pose.left_foot, up=hop), _moved(pose.right_foot, up=hop)
        return replace(pose, rise=hop, left=left, right=right, left_foot=feet[0], right_foot=feet[1])
    if clip.move is Move.WIND_UP and clip.style:
        return replace(pose, glint=min(progress * 1.5, 1))
    return pose


@cache
def _stance(build: str) -> Pose:
    return convert(BUILDS[build].stance, Pose)


def _changed(pose: Pose, changes: Changes) -> Pose:
    fields = {name: value for name, value in changes.items() if name not in ("at", "rest")}
    return convert(asdict(pose) | fields, Pose)


@cache
def _keyframes(build: str, clip: Clip) -> _Keyframes:
    """Each clip of an ability starts where the one before it ended."""
    move, start = clip.move, _stance(build)
    if not clip.style:
        keys = BUILDS[build].moves.get(move) or _LIBRARY.moves[move]
        if move in (Move.BLOCK, Move.PARRY):
            start = _keyframes(build, Clip(Move.GUARD))[-1][1]
    elif move is Move.WIND_UP:
        keys = STYLES[clip.style].wind_up
    elif move is Move.ATTACK:
        before = clip._replace(blow=clip.blow - 1) if clip.blow else clip._replace(move=Move.WIND_UP)
        start, keys = _keyframes(build, before)[-1][1], STYLES[clip.style].strikes[clip.blow]
    else:
        landing, struck = STYLES[clip.style].landing, _keyframes(build, clip._replace(move=Move.ATTACK))
        start = _changed(start, landing) if landing else struck[-1][1]
        keys = [{"at": 0.3}, {"at": 1, "rest": True, "spin": round(start.spin / 360) * 360}]
    frames = [(0.0, start)]
    for key in keys:
        frames.append((key["at"], _changed(_stance(build) if key.get("rest") else frames[-1][1], key)))
    return frames


def _between(keyframes: _Keyframes, progress: float) -> Pose:
    after = next((index for index, (at, _) in enumerate(keyframes) if at > progress), None)
    if after is None:
        return keyframes[-1][1]
    (start, first), (end, second) = keyframes[after - 1], keyframes[after]
    share = (progress - start) / (end - start)
    share *= share * (3 - 2 * share)
    return Pose(*blend(astuple(first), astuple(second), share))


def blend(first: Any, second: Any, share: float) -> Any:
    """Numbers and tuples of them are interpolated, and anything else changes half way."""
    if first == second:
        return first
    if isinstance(first, tuple):
        return tuple([blend(a, b, share) for a, b in zip(first, second, strict=True)])
    if isinstance(first, str | bool):
        return second if share > 0.5 else first
    return first + (second - first) * share


def _walk(name: str, progress: float, slowed: bool) -> Pose:
    build = BUILDS[name]
    pose = _changed(_stance(name), {"wind": 0} if slowed else {"wind": 1} | build.walking)
    swing, lift = math.sin(progress * math.tau), math.cos(progress * math.tau)
    vigour, droop = (0.55, 11) if slowed else (1, 0)
    arm, step = swing * build.swing * vigour, swing * build.stride * vigour
    return replace(
        pose,
        lean=pose.lean + droop * 1.3,
        sway=swing * (build.waddle + droop / 2),
        rise=pose.rise + abs(swing) * build.bounce * vigour - droop,
        left=_moved(pose.left, -arm, -arm / 5 - droop),
        right=_moved(pose.right, arm, arm / 5 - droop),
        left_foot=(step, pose.left_foot[1], max(0, lift) * 13 * vigour),
        right_foot=(-step, pose.right_foot[1], max(0, -lift) * 13 * vigour),
    )


def _moved(point: Point, forward: float = 0, up: float = 0) -> Point:
    return point[0] + forward, point[1], point[2] + up
