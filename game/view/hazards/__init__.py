"""Draws the world's projectiles, blows and areas.

A hazard's picture is a function of its own clock, so it keeps no state here and is right after any jump in a
replay. Its `art` name picks the picture, and a name that is not known gets a plain one for its kind of part.
"""

from collections.abc import Callable, Iterator
from functools import partial

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.client.world import ClientWorld
from game.sim.combat.characters import Area, Movement, Projectile, Slot
from game.sim.rules import Rules
from game.view import palette
from game.view.art.pen import ScreenPen, bake
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.hazards import areas, blows, marks, projectiles

_COLOURS = {
    Relation.OWN: palette.OWN_ATTACK,
    Relation.ALLY: palette.ALLY_ATTACK,
    Relation.ENEMY: palette.DANGER,
}
_MOST_IN_A_CROWD = 14


def colour_of(hazard: DrawnHazard, world: ClientWorld) -> palette.Colour:
    if hazard.relation in _COLOURS:
        return _COLOURS[hazard.relation]
    owner = world.fighters.get(hazard.owner)
    return palette.fighter_colour(owner.colour, owner.team) if owner else palette.MUTED


def picture_jobs(rules: Rules, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    """Short steps that make the commonest pictures before a busy frame needs them."""
    abilities = (character.ability(slot) for slot in Slot for character in rules.playable)
    for part in (part for ability in abilities if ability for part in ability.parts):
        if isinstance(part, Projectile | Movement) and part.is_harmful:
            yield from projectiles.picture_jobs(part, palette.DANGER, sprites)
        elif isinstance(part, Area) and not part.line:
            yield partial(bake, sprites, marks.ring, part.radius, Relation.ENEMY, palette.DANGER)
            yield from areas.picture_jobs(part, palette.DANGER, sprites)


class HazardPainter:
    """For one frame. The enemy's hazards are drawn last, over everyone else's."""

    def __init__(self, world: ClientWorld, pen: ScreenPen, low_detail: bool) -> None:
        self._world, self._pen = world, pen
        all_ = world.hazards
        listed = (*all_.areas, *all_.aimed, *all_.blows, *all_.projectiles, *all_.fading)
        seen = [hazard for hazard in listed if _is_seen(hazard, pen.camera)]
        if low_detail:
            x, y = (world.me.x, world.me.y) if world.me else (pen.camera.x, pen.camera.y)
            seen = sorted(seen, key=lambda h: (h.x - x) ** 2 + (h.y - y) ** 2)[:_MOST_IN_A_CROWD]
        seen.sort(key=lambda hazard: hazard.relation is Relation.ENEMY)
        self._hazards = [(hazard, colour_of(hazard, world)) for hazard in seen]

    def draw_ground(self) -> None:
        pen, marked = self._pen, set()
        for hazard, colour in self._hazards:
            if isinstance(hazard, DrawnArea):
                if hazard.age < 0 or hazard.ends_in:
                    marks.area(pen, hazard, colour)
                areas.draw_ground(pen, hazard, colour)
            elif isinstance(hazard, DrawnProjectile):
                if hazard.age < 0:
                    marks.path(pen, hazard, colour)
                else:
                    projectiles.shadow(pen, hazard)
            elif isinstance(hazard, DrawnBlow) and hazard.age < 0:
                # The blows of a flurry share one sector.
                if (flurry := (hazard.owner, hazard.source.index)) not in marked:
                    marks.blow(pen, hazard, colour)
                marked.add(flurry)

    def draw_air(self) -> None:
        pen = self._pen
        for hazard, colour in self._hazards:
            if isinstance(hazard, DrawnArea):
                areas.draw_air(pen, hazard, colour)
            elif isinstance(hazard, DrawnProjectile) and hazard.age >= 0:
                projectiles.draw(pen, hazard, colour, self._world.fighters.get(hazard.owner))
            elif isinstance(hazard, DrawnBlow) and hazard.age >= 0:
                blows.draw(pen, hazard, colour)


def _is_seen(hazard: DrawnHazard, camera: Camera) -> bool:
    left, top, right, bottom = camera.view
    is_long = hazard.age < 0 or isinstance(hazard, DrawnArea) or hazard.art == "chain"
    reach = hazard.radius + (hazard.source.length if is_long or isinstance(hazard, DrawnBlow) else 1)
    return left - reach < hazard.x < right + reach and top - reach < hazard.y < bottom + reach
