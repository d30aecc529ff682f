"""The marks on the ground that say where an attack will strike, when, and whose it is.

Whose it is shows without colour too. An enemy's has teeth, an ally's is dashed, and the player's own is
smooth. A watcher sees all of them smooth, in their owners' colours.

A line grows toward the edge of a mark, which strikes when it gets there.
`opacity` is that of the tint inside this line.
"""

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.sim.arena.grid import Arena
from game.sim.combat.characters import MOST_COPIES
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.outlines import Outline
from game.view.art.pen import Pen, ScreenPen, degrees_of
from game.view.camera import TILT
from game.view.hazards import trims
from game.view.hazards.trims import Where
from game.view.palette import WHITE, Colour, lit

WIDE = 0.8  # the radius from which a projectile's path is outlined
_ARROW_GAP = 0.8  # units


def edge(pen: Pen, outline: Outline, where: Where, relation: Relation, colour: Colour) -> None:
    """It lies on the outline and inside it, so that whoever stands clear of it is safe."""
    if relation in (Relation.ENEMY, Relation.ALLY):
        trims.draw(pen, outline, where, relation is Relation.ENEMY, colour)
    if relation is not Relation.ALLY:
        trims.line(pen, pen.place(outline, *where), colour, 0.15 if relation is Relation.ENEMY else 0.4, True)


def ring(pen: Pen, radius: float, relation: Relation, colour: Colour) -> None:
    edge(pen, outlines.circle(radius), (0, 0, 0, 1), relation, colour)


def blow(pen: Pen, hazard: DrawnBlow, colour: Colour, opacity: int) -> None:
    outline, at = outlines.sector(hazard.range, hazard.spread), (hazard.x, hazard.y, hazard.angle)
    if not hazard.source.id % MOST_COPIES:  # a later blow of a flurry would fill it under the first's swing
        _filling(pen, pen.place(outline, *at, hazard.progress * hazard.fade), hazard, colour, opacity)
    edge(pen, outline, (*at, hazard.fade), hazard.relation, colour)


def area(pen: ScreenPen, hazard: DrawnArea, colour: Colour, opacity: int) -> None:
    at, radius = (hazard.x, hazard.y), hazard.radius
    if hazard.end != at:
        _strip(pen, hazard, hazard.source.length, colour, opacity)
        return
    # An enemy's healing is no danger, so it has no teeth.
    harmless = hazard.relation is Relation.ENEMY and not hazard.source.part.is_harmful
    relation = Relation.NEUTRAL if harmless else hazard.relation
    if hazard.age < 0 and not harmless:
        filled = pen.place(outlines.circle(radius), *at, zoom=hazard.progress * hazard.fade)
        _filling(pen, filled, hazard, colour, opacity)
    if hazard.fade == 1:
        pen.baked(at, ring, radius, relation, colour)
    else:
        edge(pen, outlines.circle(radius), (*at, 0, hazard.fade), relation, colour)


def path(pen: ScreenPen, hazard: DrawnProjectile, arena: Arena, colour: Colour, opacity: int) -> None:
    """The way that a projectile or a charge will take, during its wind-up."""
    length = hazard.source.length
    if arena.has_loose_cover and not (
        hazard.source.piercing or getattr(hazard.source.part, "through_walls", False)
    ):
        length *= arena.sight(hazard.x, hazard.y, *outlines.polar(length, hazard.angle))
    if hazard.radius >= WIDE or hazard.is_charge:
        _strip(pen, hazard, length, colour, opacity)
        return
    length, half, at = length * hazard.fade, hazard.radius, (hazard.x, hazard.y, hazard.angle)
    filled = length * hazard.progress
    if opacity:
        lane = (0.3, -half), (filled, -half), (filled + half, 0), (filled, half), (0.3, half)
        pen.tint(pen.place(lane, *at), colour, opacity * 3 // 4)
    if piece := {Relation.ENEMY: "barb", Relation.ALLY: "speck"}.get(hazard.relation):
        sprite = pen.sprites.item(piece, colour, 1 if half > 0.3 else 0.7, degrees_of(hazard.angle), TILT)
        steps = [(step * _ARROW_GAP, 0) for step in range(1, int(length / _ARROW_GAP) + 1)]
        pen.repeat(sprite, pen.place(steps, *at))


def _strip(pen: Pen, hazard: DrawnHazard, length: float, colour: Colour, opacity: int) -> None:
    where = hazard.x, hazard.y, hazard.angle, hazard.fade
    if hazard.age < 0:
        _filling(
            pen,
            pen.place(outlines.capsule(length * hazard.progress, hazard.radius), *where),
            hazard,
            colour,
            opacity,
        )
    edge(pen, outlines.capsule(length, hazard.radius), where, hazard.relation, colour)


def _filling(pen: Pen, points: list[Point], hazard: DrawnHazard, colour: Colour, opacity: int) -> None:
    if opacity:
        pen.tint(points, colour if hazard.relation is Relation.ENEMY else lit(colour, 0.4), opacity)
    pen.stroke(points, WHITE if hazard.relation is Relation.ENEMY else lit(colour, 0.5), 0.035, closed=True)
