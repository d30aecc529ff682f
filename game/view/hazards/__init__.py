"""Draws the world's projectiles, blows and areas.

A hazard's picture is a function of its own clock, so it keeps no state here and is right after any jump in a
replay. Its `art` name picks the picture, and a name that is not known gets a plain one for its kind of part.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.client.world import ClientWorld
from game.sim.combat.characters import Area, Movement, Projectile, Slot, Wall
from game.sim.units import Point
from game.view import palette
from game.view.art import outlines
from game.view.art.pen import TURN_STEP, ScreenPen, bake
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.hazards import areas, blows, marks, projectiles, trims, walls

_COLOURS = {
    Relation.ENEMY: palette.DANGER,
    Relation.OWN: palette.OWN_ATTACK,
    Relation.ALLY: palette.ALLY_ATTACK,
}
# On the red team, red attacks would seem to be one's own, and blue ones the enemy's.
_RED_TEAMS_COLOURS = {
    Relation.ENEMY: palette.BLUE_DANGER,
    Relation.OWN: palette.RED_OWN_ATTACK,
    Relation.ALLY: palette.RED_ALLY_ATTACK,
}
_OPACITIES = {Relation.ENEMY: 128, Relation.OWN: 80, Relation.NEUTRAL: 80, Relation.ALLY: 0}
_MOST_TINTED = 3  # attacks; blending is slow, and the nearest matter most
_MOST_IN_A_CROWD = 10
_STAND_IN_STEP = 60  # degrees between pictures that can stand in for all the others


def _colours(world: ClientWorld) -> dict[Relation, palette.Colour]:
    on_red = (me := world.me) and palette.TEAM_COLOURS.get(me.state.team) is palette.RED
    return _RED_TEAMS_COLOURS if on_red else _COLOURS


def colour_of(hazard: DrawnHazard, world: ClientWorld) -> palette.Colour:
    if hazard.relation in _COLOURS:
        return _colours(world)[hazard.relation]
    owner = world.fighters.get(hazard.owner)
    return palette.fighter_colour(owner.colour, owner.team) if owner else palette.MUTED


def picture_jobs(world: ClientWorld, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    """Steps that make pictures before a frame needs them. First come those that nothing stands in for."""
    rules = world.rules
    abilities = (character.ability(slot) for slot in Slot for character in rules.cast)
    parts = [part for ability in abilities if ability for part in ability.parts]
    colours = [
        (relation, colour)
        for relation, colour in _colours(world).items()
        if rules.teams or world.mode.cooperative or relation is not Relation.ALLY
    ]
    if any(isinstance(part, Wall) for part in parts):
        yield from walls.picture_jobs(sprites)
    flying = [part for part in parts if isinstance(part, Projectile | Movement) and part.is_harmful]
    for (_relation, colour), flier in product(colours, flying):
        yield from projectiles.picture_jobs(flier, colour, sprites, _STAND_IN_STEP)
    for relation, colour in colours:
        if parts and relation is not Relation.OWN:
            yield from trims.picture_jobs(relation is Relation.ENEMY, colour, sprites)
    for (relation, colour), part in product(colours, parts):
        if isinstance(part, Area) and not part.line:
            yield partial(bake, sprites, marks.ring, part.radius, relation, colour)
            yield from areas.picture_jobs(part, colour, sprites)
    for (_relation, colour), flier in product(colours, flying):
        yield from projectiles.picture_jobs(flier, colour, sprites, TURN_STEP)


class HazardPainter:
    """For one frame. The enemy's hazards are drawn last, over everyone else's."""

    def __init__(self, world: ClientWorld, pen: ScreenPen, low_detail: bool) -> None:
        self._world, self._pen = world, pen
        all_ = world.hazards
        listed = (*all_.areas, *all_.aimed, *all_.blows, *all_.projectiles, *all_.fading)
        seen = [
            hazard for hazard in listed if _is_seen(hazard, pen.camera) and not _was_turned(hazard, world)
        ]
        focus = (world.me.x, world.me.y) if world.me and world.me.alive else (pen.camera.x, pen.camera.y)
        nearness = partial(_nearness, focus)
        seen = sorted(seen, key=nearness)[:_MOST_IN_A_CROWD] if low_detail else seen
        coming = [hazard for hazard in seen if hazard.age < 0 and _OPACITIES[hazard.relation]]
        if len(coming) > _MOST_TINTED:
            coming.sort(key=nearness)
        attacks = dict.fromkeys([(hazard.owner, hazard.source.cast) for hazard in coming])
        self._tinted = list(attacks)[:_MOST_TINTED]
        seen.sort(key=lambda hazard: hazard.relation is Relation.ENEMY)
        self._buried = _buried([h for h in seen if isinstance(h, DrawnArea) and h.age >= 0 and h.ends_in])
        self._hazards = [(hazard, colour_of(hazard, world)) for hazard in seen]

    def draw_ground(self) -> None:
        pen, marked = self._pen, set()
        for hazard, colour in self._hazards:
            if isinstance(hazard, DrawnArea) and hazard not in self._buried:
                areas.draw_ground(pen, hazard, colour)
        for hazard, colour in self._hazards:
            if isinstance(hazard, DrawnArea):
                if hazard.age < 0 or hazard.ends_in:
                    marks.area(pen, hazard, colour, self._opacity(hazard))
            elif isinstance(hazard, DrawnProjectile):
                if hazard.age < 0:
                    marks.path(pen, hazard, self._world.arena, colour, self._opacity(hazard))
                else:
                    projectiles.shadow(pen, hazard)
            elif isinstance(hazard, DrawnBlow) and hazard.age < 0:
                # The blows of a flurry share one sector.
                if (flurry := (hazard.owner, hazard.source.index)) not in marked:
                    marks.blow(pen, hazard, colour, self._opacity(hazard))
                marked.add(flurry)

    def draw_air(self) -> None:
        pen = self._pen
        for hazard, colour in self._hazards:
            if isinstance(hazard, DrawnArea) and hazard not in self._buried:
                areas.draw_air(pen, hazard, colour)
            elif isinstance(hazard, DrawnProjectile) and hazard.age >= 0:
                projectiles.draw(pen, hazard, colour, self._world.fighters.get(hazard.owner))
            elif isinstance(hazard, DrawnBlow) and hazard.age >= 0:
                blows.draw(pen, hazard, colour)

    def _opacity(self, hazard: DrawnHazard) -> int:
        return _OPACITIES[hazard.relation] if (hazard.owner, hazard.source.cast) in self._tinted else 0


def _buried(lasting: list[DrawnArea]) -> set[DrawnArea]:
    """A heap of areas would be a blur, so those under another keep only their edges."""
    lasting.sort(key=lambda area: (area.relation is Relation.ENEMY, not area.heals, area.source.start))
    return {
        under
        for under, over in combinations(lasting, 2)
        if math.hypot(over.x - under.x, over.y - under.y) < min(over.radius, under.radius)
    }


def _nearness(point: Point, hazard: DrawnHazard) -> tuple[float, int]:
    """The distance from its edge, or from that of the way ahead of it, and then when it strikes."""
    source, x, y = hazard.source, point[0] - hazard.x, point[1] - hazard.y
    if not _is_round(hazard):
        dx, dy = outlines.polar(1, hazard.angle)
        along = min(max(x * dx + y * dy, 0), source.length)
        x, y = x - dx * along, y - dy * along
    return math.hypot(x, y) - source.radius, source.start


def _is_round(hazard: DrawnHazard) -> bool:
    return type(part := hazard.source.part) is Area and not part.line


def _is_seen(hazard: DrawnHazard, camera: Camera) -> bool:
    source, (left, top, right, bottom) = hazard.source, camera.view
    if left < hazard.x < right and top < hazard.y < bottom:
        return True
    is_short = _is_round(hazard) or (isinstance(hazard, DrawnProjectile) and hazard.art != "chain")
    reach = source.radius + (1 if is_short and hazard.age >= 0 else source.length)
    return left - reach < hazard.x < right + reach and top - reach < hazard.y < bottom + reach


def _was_turned(hazard: DrawnHazard, world: ClientWorld) -> bool:
    """A projectile that has been deflected flies on as a new one, so the old one need not shrink away."""
    return hazard.fade < 1 and any(
        other.source.deflected and other.source.part is hazard.source.part for other in world.projectiles
    )
