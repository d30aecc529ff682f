"""Projects a pose onto the screen: which cut-outs it needs, where, and in what order.

Arms and weapons turn and stretch in coarse steps, because each step is a picture to be made.
"""

import math
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from game.view.art.poses import BUILDS, PLAIN, Aim, Clip, Point, blend, pose_at
from game.view.art.rig import FACINGS, facing_of
from game.view.art.sheets import UNIT

STATURE = 1.12  # enlarges the drawings until a figure is as wide as the circle that can be hit
# The feet stand a little in front of the fighter's position, so that more of the figure lies on
# the circle that can be hit.
_FOOTING = 14
_DEPTH = 0.5  # how much of a step towards the viewer shows as a step down the screen
_FOOT_DEPTH = 0.28  # less, or a foot would come away from the body
_AIM_DEPTH = 0.8  # more, so that a sword points where its blow lands
_SLEEVE = 40  # its length as it is drawn
_SLEEVE_STRETCHES = (0.6, 1, 1.5)
_LONG = {"sword": 84, "staff": 84}  # weapons that are foreshortened, and where their tips are
_FORESHORTENED = 0.75
_TWIST = 60  # degrees
_LIMB_STEP, _WEAPON_STEP, _TILT_STEP = 30, 15, 18  # degrees


class Part(StrEnum):
    HEAD = auto()
    FACE = auto()
    BODY = auto()
    SLEEVE = auto()
    FIST = auto()
    STRIKE = auto()
    FOOT = auto()
    KICK = auto()
    TRAIL = auto()
    GLINT = auto()
    LEFT_WEAPON = auto()
    RIGHT_WEAPON = auto()


WEAPONS = (Part.LEFT_WEAPON, Part.RIGHT_WEAPON)


class Cutout(NamedTuple):
    """One picture of a part."""

    part: Part
    facing: int = 0
    degrees: int = 0  # clockwise
    length: float = 1
    width: float = 1  # negative turns it over


Layout = tuple[tuple[Cutout, int, int], ...]


@lru_cache(maxsize=16384)
def layout(name: str, clip: Clip, frame: int, facing: int, scale: float) -> Layout:
    """Each cut-out and its offset in pixels from the fighter's position, from the back to the front."""
    build, pose, plain = BUILDS[name], pose_at(name, clip, frame), name == PLAIN
    angle = facing * math.tau / FACINGS + math.radians(pose.spin)
    cos, sin = math.cos(angle), math.sin(angle)
    if abs(pose.spin) > _TWIST:  # less turns only the limbs, and leaves the eyes on the target
        facing = facing_of(angle)
    # A body is drawn short of a true profile, and its arms must match, or one would cover the face.
    shoulders = angle if plain else angle + 0.55 * cos * max(1 + min(sin, 0) * 1.4, 0)
    sideways = math.cos(shoulders), math.sin(shoulders)
    placed: list[tuple[float, Cutout, float, float]] = []

    def project(point: Point, depth: float = _DEPTH, arm: bool = False) -> tuple[float, float, float]:
        """Across and down the screen, and how near the viewer."""
        forward, right, up = point
        side_cos, side_sin = sideways if arm else (cos, sin)
        near = forward * sin + right * side_cos
        return forward * cos - right * side_sin, near * depth - up, near - pose.lean * sin * 0.5

    def spread(point: Point) -> Point:
        return point[0] * (1 + build.girth) / 2, point[1] * build.girth, point[2]

    def pointing(aim: Aim) -> tuple[float, float, float]:
        yaw, pitch = angle + math.radians(aim[0]), math.radians(aim[1])
        near = math.sin(yaw) * math.cos(pitch)
        return math.cos(yaw) * math.cos(pitch), near * _AIM_DEPTH - math.sin(pitch), near

    body_x, body_y, _ = project((pose.lean * 0.5, pose.sway * 0.5, build.waist + pose.rise))
    head_x, head_y, _ = project((pose.lean, pose.sway, build.head + pose.rise * 1.25))
    tilt = 0 if plain else int((head_x - body_x) / 8) * _TILT_STEP
    placed.append((0, Cutout(Part.BODY, facing, tilt), body_x, body_y))
    placed.append((4, Cutout(Part.HEAD, facing), head_x, head_y))
    if facing <= FACINGS // 2:
        placed.append((4, Cutout(Part.FACE, facing), head_x, head_y))

    for foot, kicks in ((pose.left_foot, False), (pose.right_foot, pose.kicking)):
        x, y, near = project(spread(foot), _AIM_DEPTH if kicks else _FOOT_DEPTH)
        if kicks:
            kick = _pointed(Part.KICK, x - body_x, y - body_y - 12, _LIMB_STEP)
            placed.append((math.copysign(2, near + 20), kick, x, y))
        else:
            placed.append((-1 + near / UNIT, Cutout(Part.FOOT), x, y - 3))

    if build.trail:
        x, y, near = project((pose.lean * 0.6 - 10, pose.sway * 0.6, build.trail + pose.rise))
        # It streams a little to one side, or it would hide behind a figure that faces the viewer.
        across, down, _ = pointing((180 + 55 * sin**8, pose.wind * 55 - 40))
        flutter = 1 if frame // 6 % 2 else -1
        trail = _pointed(Part.TRAIL, across, down, _LIMB_STEP)._replace(width=flutter)
        placed.append((5 if sin < -0.5 else -90, trail, x, y))

    for index, (side, hand, aim) in enumerate(
        (("left", pose.left, pose.left_aim), ("right", pose.right, pose.right_aim))
    ):
        out, up = build.shoulder
        shoulder = project(
            (pose.lean * 0.7, pose.sway * 0.7 + (out if index else -out), up + pose.rise), arm=True
        )
        wrist = x, y, near = project(spread(hand), arm=True)
        striking = pose.striking in (side, "both")
        if plain:  # a stretched arm needs more links to stay joined to its shoulder
            links = [blend(shoulder, wrist, reach) for reach in ((0.2, 0.42, 0.64) if striking else (0.4,))]
            placed += [(depth, Cutout(Part.SLEEVE), across, down) for across, down, depth in links]
        else:
            across, down = x - shoulder[0], y - shoulder[1]
            reach = math.hypot(across, down) / _SLEEVE
            length = min(_SLEEVE_STRETCHES, key=lambda stretch: abs(stretch - reach))
            sleeve = _pointed(Part.SLEEVE, across, down, _LIMB_STEP, length)
            placed.append((min((near + shoulder[2]) / 2 + 1, near + 3), sleeve, x, y))
        weapon = build.weapons[index]
        across, down, towards = pointing(aim)
        length = _FORESHORTENED if weapon in _LONG and math.hypot(across, down) < 0.8 else 1
        if weapon and pose.released not in (side, "both"):
            held = _pointed(WEAPONS[index], across, down, _WEAPON_STEP, length)
            placed.append((near + min(towards * 20, 0) + 4.5, held, x, y))
        placed.append((near + 5, Cutout(Part.STRIKE if striking else Part.FIST), x, y))
        if pose.glint > 0.2 and index == (pose.left[2] < pose.right[2] + 25):  # on the hand that is raised
            tip = _LONG.get(weapon, 20 if weapon else 0) * length / (math.hypot(across, down) or 1)
            size = math.ceil(pose.glint * 3) / 3
            glint = Cutout(Part.GLINT, 0, 0, size, size)
            placed.append((999, glint, x + across * tip, y + down * tip - (0 if weapon else 20)))

    zoom, ground = scale * STATURE / UNIT, _FOOTING - pose.lift
    placed.sort(key=lambda entry: entry[0])
    return tuple([(cutout, round(x * zoom), round((y + ground) * zoom)) for _, cutout, x, y in placed])


def _pointed(part: Part, across: float, down: float, step: int, length: float = 1) -> Cutout:
    """What points left is turned over, so that its lit edge stays on top."""
    degrees = round(math.degrees(math.atan2(down, across)) / step) * step % 360
    return Cutout(part, 0, degrees, length, -1 if 90 < degrees <= 270 else 1)
