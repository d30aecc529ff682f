"""Draws the world's projectiles, blows and areas.

A hazard's picture is a function of its own clock, so it is right after any jump in a replay. It is recorded
in the hazard's turn, and moves with it until the next. Its `art` name picks the picture, and a name that is
not known gets a plain one for its kind of part.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from typing import NamedTuple

import pygame

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.client.world import ClientWorld
from game.sim.combat.characters import Area, Movement, Projectile, Slot, Wall
from game.sim.units import Point
from game.view import palette
from game.view.art import outlines
from game.view.art.display_list import RecordingPen, Step, bounds, play
from game.view.art.pen import TURN_STEP, ScreenPen, bake
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.hazards import areas, blows, marks, projectiles, trims, walls
from game.view.turns import Turns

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


class _Picture(NamedTuple):
    """Of one hazard, by layer."""

    floor: list[Step]
    mark: list[Step]
    air: list[Step]
    at: tuple[int, int]  # where the hazard was on the screen
    has_begun: bool
    box: pygame.Rect | None  # of what is on the ground, if there are pits to keep it off


class HazardPainter:
    """The enemy's hazards are drawn last, over everyone else's."""

    def __init__(self, world: ClientWorld, turns: Turns) -> None:
        self._world, self._turns = world, turns
        self._listed: tuple[DrawnHazard, ...] = ()
        self._seen: list[DrawnHazard] = []
        self._tinted: set[DrawnHazard] = set()
        self._buried: set[DrawnArea] = set()
        self._unmarked: set[DrawnHazard] = set()
        self._pictures: dict[DrawnHazard, _Picture] = {}
        self._placed: list[tuple[_Picture, int, int]] = []  # with the pixels that each has moved

    def arrange(self, pen: ScreenPen, low_detail: bool) -> None:
        """Call in each frame, before drawing."""
        all_, is_up, to_screen = self._world.hazards, self._turns.is_up, pen.camera.to_screen
        listed = (*all_.areas, *all_.aimed, *all_.blows, *all_.projectiles, *all_.fading)
        if listed != self._listed or (listed and is_up(0)):
            self._listed = listed
            self._choose(pen.camera, low_detail)
        old, self._pictures, self._placed = self._pictures, {}, []
        recorder = RecordingPen(pen)
        for turn, hazard in enumerate(self._seen, 1):
            x, y = at = to_screen(hazard.x, hazard.y)
            picture, has_begun = old.get(hazard), hazard.time >= hazard.source.start
            if not picture or picture.has_begun != has_begun or is_up(turn) or _has_moving_parts(hazard):
                floor, mark, air = self._record(recorder, hazard)
                box = bounds(floor + mark, pen.camera.scale // 8) if self._world.arena.has_pits else None
                picture = _Picture(floor, mark, air, at, has_begun, box)
            self._pictures[hazard] = picture
            self._placed.append((picture, x - picture.at[0], y - picture.at[1]))

    def ground_boxes(self) -> Iterator[pygame.Rect]:
        return (picture.box.move(right, down) for picture, right, down in self._placed if picture.box)

    def draw_ground(self, surface: pygame.Surface) -> None:
        for picture, right, down in self._placed:
            if picture.floor:
                play(picture.floor, surface, right, down)
        for picture, right, down in self._placed:
            if picture.mark:
                play(picture.mark, surface, right, down)

    def draw_air(self, surface: pygame.Surface) -> None:
        for picture, right, down in self._placed:
            if picture.air:
                play(picture.air, surface, right, down)

    def _choose(self, camera: Camera, low_detail: bool) -> None:
        """Which hazards are drawn, and which of them in full."""
        world, me = self._world, self._world.me
        seen = [
            hazard for hazard in self._listed if _is_seen(hazard, camera) and not _was_turned(hazard, world)
        ]
        nearness = partial(_nearness, (me.x, me.y) if me and me.alive else (camera.x, camera.y))
        seen = sorted(seen, key=nearness)[:_MOST_IN_A_CROWD] if low_detail else seen
        coming = [hazard for hazard in seen if hazard.age < 0]
        self._tinted, self._unmarked = _tinted(coming, nearness), _later_blows(coming)
        self._seen = sorted(seen, key=lambda hazard: hazard.relation is Relation.ENEMY)
        self._buried = _buried([h for h in seen if isinstance(h, DrawnArea) and h.age >= 0 and h.ends_in])

    def _record(self, pen: RecordingPen, hazard: DrawnHazard) -> tuple[list[Step], list[Step], list[Step]]:
        world, is_coming = self._world, hazard.age < 0
        colour, opacity = colour_of(hazard, world), _OPACITIES[hazard.relation] * (hazard in self._tinted)
        floor: list[Step] = []
        air: list[Step] = []
        if isinstance(hazard, DrawnArea):
            if hazard not in self._buried:
                areas.draw_ground(pen, hazard, colour)
                floor = pen.take()
                areas.draw_air(pen, hazard, colour)
                air = pen.take()
            if is_coming or hazard.ends_in:
                marks.area(pen, hazard, colour, opacity)
        elif isinstance(hazard, DrawnProjectile):
            if is_coming:
                marks.path(pen, hazard, world.arena, colour, opacity)
            else:
                projectiles.draw(pen, hazard, colour, world.fighters.get(hazard.owner))
                air = pen.take()
                projectiles.shadow(pen, hazard)
        elif isinstance(hazard, DrawnBlow):
            if not is_coming:
                blows.draw(pen, hazard, colour)
                air = pen.take()
            elif hazard not in self._unmarked:
                marks.blow(pen, hazard, colour, opacity)
        return floor, pen.take(), air


def _has_moving_parts(hazard: DrawnHazard) -> bool:
    """A chain stays in its owner's hand, and a lob flies toward its mark."""
    part = hazard.source.part
    return (type(part) is Area and part.lobbed) if hazard.time < hazard.source.start else part.art == "chain"


def _tinted(
    coming: list[DrawnHazard], nearness: Callable[[DrawnHazard], tuple[float, int]]
) -> set[DrawnHazard]:
    """All the parts of the nearest attacks."""
    coming = [hazard for hazard in coming if _OPACITIES[hazard.relation]]
    if len(coming) <= _MOST_TINTED:
        return set(coming)
    attacks = dict.fromkeys([(hazard.owner, hazard.source.cast) for hazard in sorted(coming, key=nearness)])
    nearest = list(attacks)[:_MOST_TINTED]
    return {hazard for hazard in coming if (hazard.owner, hazard.source.cast) in nearest}


def _later_blows(coming: list[DrawnHazard]) -> set[DrawnHazard]:
    """The blows of a flurry share one sector, which the first of them marks."""
    flurries: list[DrawnHazard] = [hazard for hazard in coming if isinstance(hazard, DrawnBlow)]
    first = {(blow.owner, blow.source.index): blow for blow in reversed(flurries)}
    return {*flurries} - {*first.values()}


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
