"""The minimap, at the top left. It shows the whole arena, with everyone in it."""

from collections.abc import Sequence
from functools import lru_cache

import pygame

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.arena import tiles
from game.sim.arena.grid import Arena
from game.sim.combat.effects import EFFECTS
from game.view import palette
from game.view.art.ability_icons import move_icon
from game.view.art.sheets import Sprite
from game.view.camera import Camera
from game.view.hud.cards import MARGIN, Card, Gui, mark
from game.view.modes.base import Pointer
from game.view.terrain.pits import Depth, depth_of

HEIGHT = 104
_WIDTH = 140
_RIM, _BADGE = 5, 14
_FLOOR = palette.mix(palette.PANEL, palette.MUTED, 0.2)  # lighter than any pit
_COLOURS = {
    tiles.WALLS: palette.MUTED,
    tiles.BARRIER: palette.shaded(palette.BLUE, 0.45),
    tiles.DEEP_WATER: (12, 24, 84),
    tiles.CRATE: (190, 140, 80),
    tiles.KEG: (170, 60, 70),
    tiles.VENTS: (150, 84, 50),
    "".join(tiles.SPRINGS): (40, 150, 124),
}
_PITS = {Depth.VOID: (6, 4, 14), Depth.MOLTEN: (92, 30, 14)}


def lay_out(gui: Gui, arena: Arena) -> pygame.Rect:
    """Returns the pixels that the arena covers, for `draw_marks`."""
    rim = round(_RIM * gui.scale)
    return gui.lay(gui.card(_paint, arena), (MARGIN, MARGIN), "topleft").inflate(-2 * rim, -2 * rim)


def draw_marks(
    surface: pygame.Surface,
    area: pygame.Rect,
    scale: float,
    world: ClientWorld,
    camera: Camera,
    subject: DrawnFighter | None,
    pointers: Sequence[Pointer] = (),
) -> None:
    """Straight onto the window, since they move in every frame."""
    if not (area := area.clip(surface.get_rect())):
        return
    canvas = surface.subsurface(area)
    unit, middle_x, middle_y = area.width / world.arena.width, area.width / 2, area.height / 2
    view = pygame.FRect(0, 0, camera.size[0] / camera.scale * unit, camera.size[1] / camera.scale_y * unit)
    view.center = middle_x + camera.x * unit, middle_y + camera.y * unit
    pygame.draw.rect(canvas, palette.lit(palette.PANEL_LIGHT, 0.3), view.clip(canvas.get_rect()), 1)
    if (radius := world.ring_radius) is not None:
        pygame.draw.circle(canvas, palette.VIOLET, (middle_x, middle_y), radius * unit, round(1.5 * scale))
    for pointer in pointers:
        middle = middle_x + pointer.x * unit, middle_y + pointer.y * unit
        pygame.draw.circle(canvas, pointer.colour, middle, pointer.radius * unit, round(1.5 * scale))

    dots = [_dot(2.8 * scale, palette.TEAM_COLOURS.get(team, palette.ENEMY), team == 2) for team in range(3)]
    marks = [(_dot(2 * scale, EFFECTS[kind].colour, True), x, y) for x, y, kind in world.pickups]
    marks += [(_badge(round(_BADGE * scale), p.colour, p.icon), p.x, p.y) for p in pointers]
    marks += [(dots[f.state.team], f.x, f.y) for f in world.fighters.values() if f.state.hp]
    if subject and subject.alive:
        marks.append((_dot(4.2 * scale, palette.YOU, subject.team == 2, palette.WHITE), subject.x, subject.y))
    centre_x, centre_y = area.center
    surface.set_clip(area)
    surface.fblits(
        [(dot, (centre_x + left + x * unit, centre_y + top + y * unit)) for (dot, left, top), x, y in marks]
    )
    surface.set_clip(None)


@lru_cache(maxsize=32)
def _dot(radius: float, colour: palette.Colour, pointed: bool, rim: palette.Colour = palette.INK) -> Sprite:
    picture = mark(radius, colour, pointed, rim)
    return Sprite(picture, -picture.width // 2, -picture.height // 2).packed()


@lru_cache(maxsize=32)
def _badge(side: int, colour: palette.Colour, icon: str) -> Sprite:
    """An objective, with the icon that its arrow and its chip have."""
    picture, inner = mark(side / 2, colour).copy(), move_icon(icon, round(side * 0.72))
    picture.blit(inner, inner.get_rect(center=picture.get_rect().center))
    return Sprite(picture, -picture.width // 2, -picture.height // 2).packed()


def _paint(gui: Gui, arena: Arena) -> Card:
    unit = min((_WIDTH - 2 * _RIM) / arena.width, (HEIGHT - 2 * _RIM) / arena.height)
    card = gui.panel(arena.width * unit + 2 * _RIM, arena.height * unit + 2 * _RIM, radius=8)
    # Each mark is an index into a palette, which is quick enough to repaint whenever a tile changes.
    grid = pygame.image.frombytes("".join(arena.rows).encode(), (arena.width, arena.height), "P")
    colours = _COLOURS | {tiles.PIT: _PITS[depth_of(arena, tiles.PIT)]}
    by_code = {ord(sign): colour for signs, colour in colours.items() for sign in signs}
    grid.set_palette([by_code.get(code, _FLOOR) for code in range(128)])
    inside = card.picture.subsurface(card.pixels((_RIM, _RIM, arena.width * unit, arena.height * unit)))
    inside.blit(pygame.transform.scale(grid, inside.size))
    return card
