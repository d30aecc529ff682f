"""The grid that is painted on, with the mouse or with the arrow keys."""

import math
from dataclasses import dataclass, field

import pygame

from game.client.editor.design import Design, History
from game.client.editor.tools import Stroke, Symmetry, Tool
from game.sim.arena.problems import Problem
from game.sim.arena.tiles import FLOOR, PLACES, SPAWN_TEAMS, SPRINGS, TILES, Tile
from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import Point
from game.view import palette
from game.view.editor.art import icon
from game.view.editor.renderer import ArenaRenderer
from game.view.editor.viewport import Viewport
from game.view.input.keyboard import ENTER, is_key
from game.view.plates import plate
from game.view.widgets.page import Control

_ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_ZOOM_KEYS = {pygame.K_EQUALS: 1, pygame.K_PLUS: 1, pygame.K_MINUS: -1, pygame.K_0: -99}
_SINGLES = {*PLACES, *SPAWN_TEAMS, *SPRINGS, *PICKUP_TILES}
_SIDEWAYS_SCROLL = 40  # pixels


@dataclass(eq=False)
class CanvasState:
    """All that the canvas keeps while the screen is laid out anew."""

    history: History
    symmetry: Symmetry
    tool: Tool = Tool.BRUSH
    mark: str = "#"
    problems: list[Problem] = field(default_factory=list)
    throws: list[tuple[Point, Point]] = field(default_factory=list)
    viewport: Viewport | None = None
    renderer: ArenaRenderer | None = None

    def choose(self, mark: str) -> None:
        """The brush takes over from a tool that cannot paint, or that would flood the floor with spawns."""
        self.mark = mark
        if self.tool is Tool.EYEDROPPER or (self.tool is Tool.FILL and mark in _SINGLES):
            self.tool = Tool.BRUSH


@dataclass(eq=False)
class Canvas(Control):
    state: CanvasState
    cursor: Tile | None = None
    stroke: Stroke | None = None
    _pointer = (-1, -1)
    _stroke_button = 0  # none, for a stroke that Enter began
    _space_held = _panning = False
    _scrolled = 0.0  # a trackpad sends parts of a step

    @property
    def design(self) -> Design:
        return self.state.history.design

    @property
    def viewport(self) -> Viewport:
        state, grid = self.state, (self.design.width, self.design.height)
        if not state.viewport or (state.viewport.size, state.viewport.grid) != (self.rect.size, grid):
            state.viewport, self.cursor = Viewport.fitting(self.rect.size, grid), None
        return state.viewport

    @property
    def renderer(self) -> ArenaRenderer:
        state, arena = self.state, self.design.arena
        state.renderer = state.renderer or ArenaRenderer(arena, self.viewport)
        state.renderer.show(arena, self.viewport)
        return state.renderer

    def rect_of(self, tile: Tile) -> pygame.Rect:
        """In the window."""
        return self.viewport.rect(tile).move(self.rect.topleft)

    def go_to(self, tile: Tile) -> None:
        if not self.rect.contains(self.rect_of(tile)):
            self.state.viewport = self.viewport.centred_on(tile[0] + 0.5, tile[1] + 0.5)
        self._move_cursor(tile)

    def zoom(self, steps: int, at_pointer: bool = False) -> None:
        place = self._pointer if at_pointer else (self.rect.width / 2, self.rect.height / 2)
        self.state.viewport = self.viewport.zoomed(steps, *place)

    def blur(self) -> None:
        self.stroke, self._space_held, self._panning = None, False, False

    def handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == pygame.K_SPACE:
            self._space_held = event.type == pygame.KEYDOWN
        elif is_key(event, *_ZOOM_KEYS):
            self.zoom(_ZOOM_KEYS[event.key])
        elif is_key(event, *_ARROWS):
            self._step(*_ARROWS[event.key])
        elif is_key(event, *ENTER):
            self._press_enter()
        elif is_key(event, pygame.K_ESCAPE) and self.stroke:
            self.stroke.cancel()
            self.stroke = None
        else:
            return False
        return True

    def point(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._follow_pointer(event.pos[0] - self.rect.x, event.pos[1] - self.rect.y)
        over = self.rect.move_to(topleft=(0, 0)).collidepoint(self._pointer)
        if event.type == pygame.MOUSEBUTTONDOWN and over and event.button <= pygame.BUTTON_RIGHT:
            self.page.focus(self)
            self._press(event.button)
        elif event.type == pygame.MOUSEBUTTONUP and event.button == self._stroke_button:
            self.stroke, self._panning = None, False
        elif event.type == pygame.MOUSEWHEEL and over:
            self._scroll(event.x, getattr(event, "precise_y", event.y))
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.blur()

    def draw_under(self, surface: pygame.Surface) -> None:
        """Its frame hides the ring of the focus, which it nearly always has."""
        frame = self.rect.inflate(2 * self.page.px(3), 2 * self.page.px(3))
        surface.blit(plate(frame.size, self.page.px(6), palette.INK), frame)
        surface.blit(self.renderer.picture, self.rect)
        canvas, viewport = surface.subsurface(self.rect.clip(surface.get_rect())), self.viewport
        self._draw_axes(canvas)
        self._draw_throws(canvas)
        x, y = viewport.rect((0, 0)).center
        across, down = viewport.scale, viewport.scale_y
        for colour, fatal in ((palette.DANGER, True), (palette.ORANGE, False)):
            sign = icon("problem", max(across, self.page.px(18)), colour)
            marked = (
                tile for problem in self.state.problems if problem.fatal == fatal for tile in problem.tiles
            )
            canvas.fblits([sign.at(x + column * across, y + row * down) for column, row in marked])
        if self.cursor:
            (twin,) = self.state.symmetry.twins(self.design, [self.cursor])
            for tile, colour in ((twin, palette.GOLD), (self.cursor, palette.WHITE)):
                frame = viewport.rect(tile)
                pygame.draw.rect(canvas, palette.INK, frame.inflate(6, 6), 4, 4)
                pygame.draw.rect(canvas, colour, frame.inflate(4, 4), 2, 3)

    def _draw_axes(self, canvas: pygame.Surface) -> None:
        bounds, (across, down) = self.viewport.bounds, self.state.symmetry.value
        if across and down:
            pygame.draw.aacircle(canvas, palette.INK, bounds.center, self.page.px(4.5))
            pygame.draw.aacircle(canvas, palette.GOLD, bounds.center, self.page.px(3))
        elif across or down:
            ends = (bounds.midtop, bounds.midbottom) if across else (bounds.midleft, bounds.midright)
            pygame.draw.line(canvas, palette.GOLD, *ends, self.page.px(1.5))

    def _draw_throws(self, canvas: pygame.Surface) -> None:
        """Dots from each spring pad to a ring where it lands a fighter."""
        viewport, radius = self.viewport, max(self.viewport.scale / 14, 1.5)
        for throw in self.state.throws:
            pad, landing = (pygame.Vector2(viewport.place(point)) for point in throw)
            steps = round(2 * math.dist(*throw))
            for step in range(2, steps):
                pygame.draw.aacircle(canvas, palette.INK, pad.lerp(landing, step / steps), radius + 1)
                pygame.draw.aacircle(canvas, palette.CYAN, pad.lerp(landing, step / steps), radius)
            ring = pygame.Rect(0, 0, viewport.scale * 0.7, viewport.scale_y * 0.7).move_to(center=landing)
            pygame.draw.ellipse(canvas, palette.INK, ring.inflate(2, 2), round(radius) + 2)
            pygame.draw.ellipse(canvas, palette.CYAN, ring, round(radius))

    def _follow_pointer(self, x: int, y: int) -> None:
        if self._panning:
            self.state.viewport = self.viewport.panned(x - self._pointer[0], y - self._pointer[1])
        self._pointer, tile = (x, y), self.viewport.tile_at(x, y)
        nearest = self.viewport.nearest(tile)
        if self.stroke:  # a shape stops at the edge, and a brush goes on outside
            self._move_cursor(tile if self.stroke.tool is Tool.BRUSH else nearest)
        over = tile == nearest and self.rect.collidepoint(x + self.rect.x, y + self.rect.y)
        self.cursor = tile if over else None

    def _move_cursor(self, tile: Tile) -> None:
        self.cursor = tile
        if self.stroke and tile != self.stroke.end:
            self.stroke.extend(tile, hollow=bool(pygame.key.get_mods() & pygame.KMOD_SHIFT))

    def _press(self, button: int) -> None:
        if self.stroke and self._stroke_button:
            return
        self.stroke, self._stroke_button = None, button
        if button == pygame.BUTTON_MIDDLE or (button == pygame.BUTTON_LEFT and self._space_held):
            self._panning = True
        else:
            self._begin(erase=button == pygame.BUTTON_RIGHT)

    def _begin(self, erase: bool = False) -> None:
        state, tool = self.state, self.state.tool
        if not self.cursor:
            return
        if erase or not (tool is Tool.EYEDROPPER or pygame.key.get_mods() & pygame.KMOD_ALT):
            tool = Tool.BRUSH if tool is Tool.EYEDROPPER else tool
            self.stroke = Stroke(
                state.history, tool, FLOOR if erase else state.mark, state.symmetry, self.cursor
            )
        elif (mark := self.design.rows[self.cursor[1]][self.cursor[0]]) in TILES:
            state.choose(mark)

    def _press_enter(self) -> None:
        """A shape takes one press for each end."""
        if self.stroke:
            self.stroke = None
        else:
            self._stroke_button = 0
            self._begin()
            self.stroke = self.stroke if self.stroke and self.stroke.has_two_ends else None

    def _step(self, right: int, down: int) -> None:
        viewport = self.viewport
        middle = viewport.tile_at(self.rect.width / 2, self.rect.height / 2)
        self.go_to(
            viewport.nearest((self.cursor[0] + right, self.cursor[1] + down) if self.cursor else middle)
        )

    def _scroll(self, sideways: float, up: float) -> None:
        self.state.viewport = self.viewport.panned(-sideways * _SIDEWAYS_SCROLL, 0)
        self._scrolled += up
        if steps := int(self._scrolled):
            self._scrolled -= steps
            self.zoom(steps, at_pointer=True)
        self._follow_pointer(*self._pointer)
