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
from game.view.art.sheets import Blit, Sprite
from game.view.camera import Camera
from game.view.hud.cards import MARGIN, Card, Gui, mark
from game.view.modes.base import Pointer
from game.view.terrain.pits import Depth, depth_of

HEIGHT = 104
_WIDTH = 140
_RIM, _BADGE = 5, 14
_FLOOR = palette.mix(palette.PANEL, palette.MUTED, 0.2)  # lighter than any pit
_VIEW = palette.lit(palette.PANEL_LIGHT, 0.3)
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
    """Returns the pixels that the arena covers, for `Marks`."""
    rim = round(_RIM * gui.scale)
    return gui.lay(gui.card(_paint, arena.base, arena.rows), (MARGIN, MARGIN), "topleft").inflate(
        -2 * rim, -2 * rim
    )


class Marks:
    """All that moves on the map. It is drawn straight onto the window."""

    def __init__(self, world: ClientWorld, camera: Camera) -> None:
        self._world, self._camera = world, camera
        self.area, self._view = pygame.Rect(), pygame.FRect()
        self._circles: list[tuple[palette.Colour, tuple[float, float], float, int]] = []
        self._dots: list[Blit] = []

    def record(
        self, area: pygame.Rect, scale: float, subject: DrawnFighter | None, pointers: Sequence[Pointer]
    ) -> None:
        world, camera, self.area = self._world, self._camera, area
        unit, (middle_x, middle_y) = area.width / world.arena.width, area.center
        view = pygame.FRect(
            0, 0, camera.size[0] / camera.scale * unit, camera.size[1] / camera.scale_y * unit
        )
        self._view = view.move_to(center=(middle_x + camera.x * unit, middle_y + camera.y * unit)).clip(area)
        circles = [(p.colour, p.x, p.y, p.radius) for p in pointers]
        if (radius := world.ring_radius) is not None:
            circles.insert(0, (palette.VIOLET, 0, 0, radius))
        self._circles = [
            (colour, (middle_x + x * unit, middle_y + y * unit), radius * unit, round(1.5 * scale))
            for colour, x, y, radius in circles
        ]
        dots = [
            _dot(2.8 * scale, palette.TEAM_COLOURS.get(team, palette.ENEMY), team == 2) for team in range(3)
        ]
        marks = [(_dot(2 * scale, EFFECTS[kind].colour, True), x, y) for x, y, kind in world.pickups]
        marks += [(_badge(round(_BADGE * scale), p.colour, p.icon), p.x, p.y) for p in pointers]
        marks += [(dots[f.state.team], f.x, f.y) for f in world.fighters.values() if f.state.hp]
        if subject and subject.alive:
            marks.append(
                (_dot(4.2 * scale, palette.YOU, subject.team == 2, palette.WHITE), subject.x, subject.y)
            )
        self._dots = [
            (dot, (int(middle_x + left + x * unit), int(middle_y + top + y * unit)))
            for (dot, left, top), x, y in marks
        ]

    def draw(self, surface: pygame.Surface) -> None:
        surface.set_clip(self.area)
        pygame.draw.rect(surface, _VIEW, self._view, 1)
        for circle in self._circles:
            pygame.draw.circle(surface, *circle)
        surface.fblits(self._dots)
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


def _paint(gui: Gui, arena: Arena, rows: tuple[str, ...]) -> Card:
    unit = min((_WIDTH - 2 * _RIM) / arena.width, (HEIGHT - 2 * _RIM) / arena.height)
    card = gui.panel(arena.width * unit + 2 * _RIM, arena.height * unit + 2 * _RIM, radius=8)
    # Each mark is an index into a palette, which is quick enough to repaint whenever a tile changes.
    grid = pygame.image.frombytes("".join(rows).encode(), (arena.width, arena.height), "P")
    colours = _COLOURS | {tiles.PIT: _PITS[depth_of(arena, tiles.PIT)]}
    by_code = {ord(sign): colour for signs, colour in colours.items() for sign in signs}
    grid.set_palette([by_code.get(code, _FLOOR) for code in range(128)])
    inside = card.picture.subsurface(card.pixels((_RIM, _RIM, arena.width * unit, arena.height * unit)))
    inside.blit(pygame.transform.scale(grid, inside.size))
    return card
