"""Turns a part of a fighter, drawn once from the front, to any of eight facings.

Nothing is mirrored, so the light stays at the upper left. A child group with `data-bearing` (degrees
round from the nose) and `data-radius` rides round the part as it turns. Its `data-kind` says how:

    flat    painted on the surface: narrows towards the edge, and is hidden on the far side
    face    is flat, and is drawn apart, so that one head serves every mood
    trail   streams away from the part, like a ribbon; drawn pointing right
    side    stays behind the part until it is well round to the front, like an ear
"""

import math
from collections.abc import Iterable
from xml.etree import ElementTree

from game.view.art.sheets import markup_of

FACINGS = 8
# Degrees turned from the viewer for each facing, clockwise from east. Short of a true profile,
# because a face reads better than an ear.
_TURNS = (60, 32, 0, -32, -60, -132, 180, 132)
_DIP = 0.16  # seen from above, what is nearer is lower


def facing_of(angle: float) -> int:
    return round(angle / math.tau * FACINGS) % FACINGS


def turned(part: Iterable[ElementTree.Element], facing: int, face: bool = False) -> str:
    """The markup of the part without its face, or of its face alone."""
    behind: list[str] = []
    before: list[str] = []
    for child in part:
        if (child.get("data-kind") == "face") != face:
            continue
        if "data-bearing" not in child.attrib:
            before.append(markup_of(child))
            continue
        kind, radius = child.get("data-kind"), float(child.attrib["data-radius"])
        bearing = math.radians(float(child.attrib["data-bearing"]))
        angle = bearing + math.radians(_TURNS[facing])
        across, near = math.sin(angle), math.cos(angle)
        width = 1.0
        if kind in ("flat", "face"):
            if near < 0.1:
                continue
            width = 0.5 + 0.5 * near
        elif kind == "trail":
            width = math.copysign(max(abs(across), 0.7), round(across, 3))
        drop = radius * _DIP * (near - math.cos(bearing))
        place = f"translate({radius * across:.1f} {drop:.1f}) scale({width:.2f} 1)"
        layer = behind if near < (0.4 if kind == "side" else 0) else before
        layer.append(f'<g transform="{place}">{markup_of(child)}</g>')
    return "".join(behind + before)
