"""A panel opens round each fighter and attack that is behind it, and stays solid everywhere else.

The fight under the panel is copied before the HUD is drawn, and laid over it again through a mask.
"""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import pygame

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnHazard, Relation
from game.client.world import ClientWorld
from game.sim.units import Point
from game.view.art.sheets import Blit
from game.view.camera import TILT, Camera
from game.view.hazards import areas

_FEATHER = (0.3, 70), (0.2, 130), (0.1, 190), (0, 236)  # units outside a gap, and the fight's opacity there
_WAIST, _GIRTH = 1.15, 0.62  # units: a figure and its bar lie this close to a line of that height
_BOSS_SIZE = 2
_FLIGHT, _HALO = 0.7, 0.3  # units: how high a projectile's picture may be, and how far it outgrows its radius
_LOB_RADIUS = 0.6
_OPENING = 100  # ms in which the gap for an attack grows
_AFTERMATH = 0.3  # seconds; an area that lasts longer would keep the panel open for nothing


class _Gap(NamedTuple):
    """All that is within `radius` of a line, in world units."""

    start: Point
    end: Point
    radius: float


def behind(
    panels: Collection[pygame.Rect], surface: pygame.Surface, world: ClientWorld, camera: Camera
) -> list[Blit]:
    """What must show through the panels. Call it before the HUD is drawn, and draw the result after."""
    if not panels:
        return []
    gaps = [*_gaps(world, north=camera.to_world((0, min(panel.top for panel in panels)))[1])]
    return [blit for panel in panels if gaps and (blit := _through(panel, gaps, surface, camera))]


def _through(panel: pygame.Rect, nearby: list[_Gap], surface: pygame.Surface, camera: Camera) -> Blit | None:
    (left, top), (right, bottom) = camera.to_world(panel.topleft), camera.to_world(panel.bottomright)
    gaps, boxes = [], []
    for gap in nearby:
        (x0, y0), (x1, y1), radius = gap
        across = radius + _FEATHER[0][0]
        down = across / TILT
        if max(y0, y1) + down > top and min(y0, y1) - down < bottom:
            west, east = min(x0, x1) - across, max(x0, x1) + across
            if west < right and east > left:
                size = (east - west) * camera.scale, (abs(y1 - y0) + 2 * down) * camera.scale_y
                boxes.append(pygame.Rect(camera.to_screen(west, min(y0, y1) - down), size))
                gaps.append(gap)
    if not (boxes and (area := boxes[0].unionall(boxes).clip(panel).clip(surface.get_rect()))):
        return None
    picture = pygame.Surface(area.size, pygame.SRCALPHA)
    for margin, opacity in _FEATHER:
        for start, end, radius in gaps:
            ends = (pygame.Vector2(camera.to_screen(*at)) - area.topleft for at in (start, end))
            _draw_capsule(picture, (0, 0, 0, opacity), (radius + margin) * camera.scale, *ends)
    picture.blit(surface, (0, 0), area, pygame.BLEND_RGB_ADD)
    return picture, area.topleft


def _gaps(world: ClientWorld, north: float) -> Iterator[_Gap]:
    """Fighters who are well to the north of `north` are left out, which is nearly all."""
    north -= _BOSS_SIZE * _GIRTH / TILT + 1
    for fighter in world.fighters.values():
        if fighter.y > north and fighter.state.hp:
            x, y, size = fighter.x, fighter.y, _BOSS_SIZE if fighter.state.is_boss else 1
            yield _Gap((x, y), (x, y - size * _WAIST / TILT), size * _GIRTH)
    hazards = world.hazards
    for hazard in (*hazards.areas, *hazards.aimed, *hazards.blows, *hazards.projectiles):
        if hazard.relation is Relation.ENEMY or hazard.relation is Relation.NEUTRAL:
            yield from _gaps_for_attack(hazard)


def _gaps_for_attack(hazard: DrawnHazard) -> Iterator[_Gap]:
    source, here = hazard.source, (hazard.x, hazard.y)
    grown = min((hazard.time - source.cast) / _OPENING, hazard.fade)
    if isinstance(hazard, DrawnBlow):
        yield _Gap(here, here, hazard.range * grown)
    elif isinstance(hazard, DrawnArea):
        if hazard.age < _AFTERMATH and source.part.is_harmful:
            yield _Gap(here, hazard.end, source.radius * grown)
        if (share := areas.flown_share(hazard)) is not None:
            x, y, lift = areas.flight(hazard, share)
            yield _Gap(lob := (x, y - lift / TILT), lob, _LOB_RADIUS)
    elif hazard.time < source.start:
        far_end = here[0] + source.way[0] * source.length, here[1] + source.way[1] * source.length
        yield _Gap(here, far_end, source.radius * grown)
    else:
        yield _Gap(here, (hazard.x, hazard.y - _FLIGHT / TILT), source.radius + _HALO)


def _draw_capsule(
    picture: pygame.Surface,
    colour: tuple[int, ...],
    radius: float,
    start: pygame.Vector2,
    end: pygame.Vector2,
) -> None:
    pygame.draw.circle(picture, colour, start, radius)
    if length := math.dist(start, end):
        pygame.draw.circle(picture, colour, end, radius)
        aside = (end - start).rotate(90) * (radius / length)
        pygame.draw.polygon(picture, colour, (start + aside, end + aside, end - aside, start - aside))
