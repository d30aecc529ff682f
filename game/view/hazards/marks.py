"""The marks on the ground that say where an attack will strike, when, and whose it is.

Whose it is shows without colour too. An enemy's has teeth, an ally's is dashed, and the player's own is
smooth. A watcher sees all of them smooth, in their owners' colours.
"""

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.sim.combat.characters import MOST_COPIES
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.outlines import Outline
from game.view.art.pen import Pen
from game.view.palette import WHITE, Colour, lit, shaded

WASH = 56  # the opacity of an enemy's area before it fills
_TOOTH = 0.24  # units
_WIDE = 0.55  # the radius from which a projectile's path is outlined
_ARROW_GAP = 0.8  # units
_FILL = {Relation.ENEMY: 110, Relation.OWN: 70, Relation.NEUTRAL: 70, Relation.ALLY: 40}  # opacity


def edge(pen: Pen, outline: Outline, hazard: DrawnHazard, colour: Colour, at: Point, angle: float) -> None:
    """It lies on the outline and inside it, so that whoever stands clear of it is safe."""
    dark, where = shaded(colour, 0.65), (*at, angle, hazard.fade)
    if hazard.relation is Relation.ALLY:
        points = pen.place(outlines.divided(outline, 0.3), *where)
        for dash in zip(points[::2], points[1::2], strict=True):
            pen.stroke(dash, dark, 0.09)
            pen.stroke(dash, lit(colour, 0.4), 0.05)
        return
    points = pen.place(outline, *where)
    if hazard.relation is Relation.ENEMY and hazard.source.part.is_harmful:
        zigzag = pen.place(outlines.teeth(outline, _TOOTH), *where)
        zigzag.append(zigzag[0])
        for index in range(0, len(zigzag) - 1, 2):
            pen.fill(zigzag[index : index + 3], colour)
        pen.stroke(zigzag, WHITE, 0)
        pen.stroke(points, dark, 0.11, closed=True)
        pen.stroke(points, colour, 0.05, closed=True)
    else:
        pen.stroke(points, dark, 0.08, closed=True)
        pen.stroke(points, lit(colour, 0.4), 0.045, closed=True)


def blow(pen: Pen, hazard: DrawnBlow, colour: Colour) -> None:
    outline, at = outlines.sector(hazard.range, hazard.spread), (hazard.x, hazard.y)
    if (
        not hazard.source.id % MOST_COPIES
    ):  # later blows of a flurry would fill it under the first one's swing
        _filling(pen, pen.place(outline, *at, hazard.angle, hazard.progress * hazard.fade), hazard, colour)
    edge(pen, outline, hazard, colour, at, hazard.angle)


def area(pen: Pen, hazard: DrawnArea, colour: Colour) -> None:
    at, radius = (hazard.x, hazard.y), hazard.radius
    if hazard.end != at:
        _strip(pen, hazard, colour)
        return
    outline = outlines.circle(radius)
    if hazard.relation is Relation.ENEMY and hazard.source.part.is_harmful and hazard.fade == 1:
        pen.disc(*at, radius, colour, WASH)
    if hazard.age < 0:
        _filling(pen, pen.place(outline, *at, zoom=hazard.progress * hazard.fade), hazard, colour)
    edge(pen, outline, hazard, colour, at, 0)


def path(pen: Pen, hazard: DrawnProjectile, colour: Colour) -> None:
    """The way that a projectile or a charge will take, during its wind-up."""
    if hazard.radius >= _WIDE:
        _strip(pen, hazard, colour)
        return
    length, half, where = (
        hazard.source.length,
        hazard.radius * hazard.fade,
        (hazard.x, hazard.y, hazard.angle),
    )
    filled = length * hazard.progress
    lane = (0.3, -half), (filled, -half), (filled + half, 0), (filled, half), (0.3, half)
    if hazard.relation is not Relation.ALLY:
        pen.tint(pen.place(lane, *where), colour, _FILL[hazard.relation] * 2 // 3)
    for step in range(1, int(length / _ARROW_GAP) + 1):
        along, size = step * _ARROW_GAP, min(half, 0.22)
        if hazard.relation is Relation.ENEMY:
            arrow = (
                (along - size, -size),
                (along + size * 0.6, 0),
                (along - size, size),
                (along - size / 2, 0),
            )
            pen.fill(pen.place(arrow, *where), WHITE if along < filled else colour, shaded(colour, 0.65))
        elif hazard.relation is Relation.ALLY:
            pen.stroke(pen.place(((along - 0.3, 0), (along, 0)), *where), lit(colour, 0.4), 0.05)


def _strip(pen: Pen, hazard: DrawnHazard, colour: Colour) -> None:
    length, at = hazard.source.length, (hazard.x, hazard.y)
    if hazard.age < 0:
        filled = outlines.capsule(length * hazard.progress, hazard.radius)
        _filling(pen, pen.place(filled, *at, hazard.angle, hazard.fade), hazard, colour)
    edge(pen, outlines.capsule(length, hazard.radius), hazard, colour, at, hazard.angle)


def _filling(pen: Pen, points: list[Point], hazard: DrawnHazard, colour: Colour) -> None:
    """It strikes when this reaches the edge."""
    pen.tint(points, colour, _FILL[hazard.relation])
    pen.stroke(points, WHITE if hazard.relation is Relation.ENEMY else lit(colour, 0.5), 0.025, closed=True)
