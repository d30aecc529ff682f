"""A panel opens round each fighter and attack that is behind it, and stays solid everywhere else.

The fight under the panel is copied before the HUD is drawn, and laid over it again through a mask.
"""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import pygame

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, DrawnProjectile, Relation
from game.client.world import ClientWorld
from game.sim.units import Point
from game.view.art.sheets import Blit
from game.view.camera import TILT, Camera
from game.view.hazards import areas
from game.view.hud.cards import Gui

# Units outside a gap, and the fight's opacity there.
_FEATHER = (0.21, 70), (0.14, 130), (0.07, 190), (0, 236)
_SPINE, _GIRTH = 1.15, 0.62  # units: a figure and its bar lie this close to a line of that height
_BOSS_SIZE = 2
_FLIGHT, _HALO = 0.7, 0.4  # units: how high a projectile's picture may be, and how far it outgrows its radius
_DANGEROUS = Relation.ENEMY, Relation.NEUTRAL
_CLOSE_CALL = 2  # units from the player to the edge of a mark
_LOB_RADIUS = 0.6
_OPENING = 100  # ms in which the gap for an attack grows
_AFTERMATH = 0.3  # seconds; an area that lasts longer would keep the panel open for nothing

_Mask = tuple[pygame.Surface, pygame.Rect]  # black, and as opaque as the fight must be there


class _Gap(NamedTuple):
    """All that is within `radius` of a line."""

    start: Point
    end: Point
    radius: float


class GivingWay:
    def __init__(self, world: ClientWorld, camera: Camera) -> None:
        self._world, self._camera = world, camera
        self._masks: list[_Mask] = []

    def cut(self, panels: Collection[pygame.Rect]) -> None:
        """Chooses where the panels are open. It need not be called in every frame."""
        self._masks = []
        if panels:
            _, north = self._camera.to_world((0, min(panel.top for panel in panels)))
            if gaps := [*_gaps(self._world, north)]:
                self._masks = [mask for panel in panels for mask in self._masks_over(panel, gaps)]

    def cut_round(self, fighter: DrawnFighter, gui: Gui, sparing: Collection[str]) -> None:
        """After `cut`, opens whatever other cards lie over this one fighter, but for the named parts."""
        figure = _figure(fighter)
        if panel := gui.box_over(self._box(figure), sparing):
            self._masks += self._masks_over(panel, [figure])

    def uncovered(self, surface: pygame.Surface) -> list[Blit]:
        """What must show through. Call it before the HUD is drawn, and draw the result after."""
        blits = []
        for mask, area in self._masks:
            picture = mask.copy()
            picture.blit(surface, (0, 0), area, pygame.BLEND_RGB_ADD)
            blits.append((picture, area.topleft))
        return blits

    def _box(self, gap: _Gap) -> pygame.Rect:
        (x0, y0), (x1, y1) = self._camera.to_screen(*gap.start), self._camera.to_screen(*gap.end)
        side = 2 * (gap.radius + _FEATHER[0][0]) * self._camera.scale
        return pygame.Rect(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0)).inflate(side, side)

    def _masks_over(self, panel: pygame.Rect, gaps: list[_Gap]) -> list[_Mask]:
        """One for each run of gaps that touch, since blending all that lies between them would be slow."""
        camera, runs = self._camera, list[tuple[pygame.Rect, list[_Gap]]]()
        for gap in gaps:
            if box := self._box(gap).clip(panel):
                ends = camera.to_screen(*gap.start), camera.to_screen(*gap.end)
                members = [_Gap(*ends, gap.radius * camera.scale)]
                while (index := box.collidelist([area for area, _ in runs])) >= 0:
                    area, others = runs.pop(index)
                    box, members = box.union(area), members + others
                runs.append((box, members))
        return [(_mask(area, members, camera.scale), area) for area, members in runs]


def _gaps(world: ClientWorld, north: float) -> Iterator[_Gap]:
    """Whatever is well to the north of `north` is left out, which is nearly all."""
    north -= _BOSS_SIZE * _GIRTH / TILT + _FEATHER[0][0]
    for fighter in world.fighters.values():
        if fighter.y > north and fighter.state.hp:
            yield _figure(fighter)
    hazards, me = world.hazards, world.me
    player = (me.x, me.y) if me and me.alive else None
    for hazard in (*hazards.areas, *hazards.aimed, *hazards.blows, *hazards.projectiles):
        if hazard.relation in _DANGEROUS:
            source = hazard.source
            southmost = max(hazard.y, source.y, source.y + source.way[1] * source.length)
            if southmost + (hazard.range if type(hazard) is DrawnBlow else source.radius) / TILT > north:
                if flying := _in_the_air(hazard):
                    yield flying
                # Marks are large, so those of attacks on others would hide the cooldowns for nothing.
                if player and (mark := _mark(hazard)) and _distance(player, mark) < _CLOSE_CALL:
                    yield mark


def _figure(fighter: DrawnFighter) -> _Gap:
    x, y, size = fighter.x, fighter.y, _BOSS_SIZE if fighter.state.is_boss else 1
    return _Gap((x, y), (x, y - size * _SPINE / TILT), size * _GIRTH)


def _in_the_air(hazard: DrawnHazard) -> _Gap | None:
    if isinstance(hazard, DrawnArea) and (share := areas.flown_share(hazard)) is not None:
        x, y, lift = areas.flight(hazard, share)
        return _Gap(lob := (x, y - lift / TILT), lob, _LOB_RADIUS)
    if isinstance(hazard, DrawnProjectile) and hazard.age >= 0:
        return _Gap((hazard.x, hazard.y), (hazard.x, hazard.y - _FLIGHT / TILT), hazard.radius + _HALO)
    return None


def _mark(hazard: DrawnHazard) -> _Gap | None:
    source, here = hazard.source, (hazard.x, hazard.y)
    grown = min((hazard.time - source.cast) / _OPENING, hazard.fade)
    if isinstance(hazard, DrawnBlow):
        return _Gap(here, here, hazard.range * grown)
    if isinstance(hazard, DrawnArea):
        is_due = hazard.age < _AFTERMATH and source.part.is_harmful
        return _Gap(here, hazard.end, source.radius * grown) if is_due else None
    return _Gap(here, source.far_end, source.radius * grown) if hazard.age < 0 else None


def _distance(point: Point, gap: _Gap) -> float:
    way, offset = pygame.Vector2(gap.end) - gap.start, pygame.Vector2(point) - gap.start
    along = min(max(offset.dot(way) / (way.length_squared() or 1), 0), 1)
    return (offset - way * along).length() - gap.radius


def _mask(area: pygame.Rect, gaps: list[_Gap], scale: int) -> pygame.Surface:
    """The gaps are in pixels here."""
    mask, (left, top) = pygame.Surface(area.size, pygame.SRCALPHA), area.topleft
    for margin, opacity in _FEATHER:
        for (x0, y0), (x1, y1), radius in gaps:
            ends = (x0 - left, y0 - top), (x1 - left, y1 - top)
            _draw_capsule(mask, (0, 0, 0, opacity), radius + margin * scale, *ends)
    return mask


def _draw_capsule(
    mask: pygame.Surface, colour: tuple[int, ...], radius: float, start: Point, end: Point
) -> None:
    pygame.draw.circle(mask, colour, start, radius)
    if length := math.dist(start, end):
        pygame.draw.circle(mask, colour, end, radius)
        (x0, y0), (x1, y1) = start, end
        x, y = (y0 - y1) * radius / length, (x1 - x0) * radius / length
        corners = (x0 + x, y0 + y), (x1 + x, y1 + y), (x1 - x, y1 - y), (x0 - x, y0 - y)
        pygame.draw.polygon(mask, colour, corners)
