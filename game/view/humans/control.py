"""The player's own fighter, which turns input into orders and shows their predicted outcome."""

import math

import pygame

from game.client.drawn import DrawnFighter
from game.client.player import Player
from game.sim.units import RADIUS, Point
from game.view import palette
from game.view.art.poses import HEIGHT
from game.view.art.tags import BAR_LIFT
from game.view.camera import TILT
from game.view.humans.base import BaseHuman
from game.view.humans.context import DrawContext, Layers
from game.view.input.bindings import Action, Bindings

STEER_INTERVAL = 0.1  # seconds between orders while the walk button is held
_HOLD = 0.2  # seconds; a shorter press is a click, and gives one order


class CtrlHuman(BaseHuman):
    def __init__(self, fighter: DrawnFighter, context: DrawContext, player: Player, keys: Bindings) -> None:
        super().__init__(fighter, context)
        self._player, self._bindings = player, keys
        self.let_go()

    @property
    def allegiance(self) -> palette.Colour:
        return palette.YOU

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._cursor = event.pos
        match self._bindings.pressed(event):
            case Action.WALK:
                self._player.move_to(*self._under_cursor())
                self._steer_in = _HOLD
            case Action.ATTACK:
                self._player.attack(*self.aim()[0])
            case Action.DASH:
                self._player.dash(*self._under_cursor())

    def let_go(self) -> None:
        """Stops steering, while a menu or the chat has the input."""
        self._steer_in = math.inf
        self._cursor = pygame.mouse.get_pos()

    def aim(self) -> tuple[Point, bool]:
        """Where an attack would go, and whether the cursor is on an enemy.

        A figure stands taller than the circle that can be hit, so pointing at its head means that circle.
        """
        spot = x, y = self._under_cursor()
        side = self.fighter.state.side
        enemies = [
            (other.x, other.y)
            for other in self._context.world.fighters.values()
            if abs(other.x - x) < RADIUS and -RADIUS < other.y - y < HEIGHT / TILT
            if other.alive and other.state.side != side
        ]
        return min(enemies, key=lambda enemy: math.dist(enemy, spot), default=spot), bool(enemies)

    def update(self, dt: float) -> None:
        self._steer_in = self._steer_in - dt if self._bindings.held(Action.WALK) else math.inf
        if self._steer_in <= 0:
            self._steer_in = STEER_INTERVAL
            goal = self._under_cursor()
            if math.dist(goal, (self.fighter.x, self.fighter.y)) > RADIUS:  # or it would spin on the spot
                self._player.move_to(*goal)
        super().update(dt)

    def _under_cursor(self) -> Point:
        return self._context.camera.to_world(self._cursor)

    def _paint_ring(self, layers: Layers, x: int, y: int) -> None:
        sprites = self._context.art.sprites
        layers.ground.append(sprites.item("ring-you").at(x, y))
        if team := self.fighter.team:
            layers.ground.append(sprites.item(f"ring-{team}", palette.TEAM_COLOURS[team]).at(x, y))

    def _paint_labels(self, layers: Layers, x: int, y: int) -> None:
        super()._paint_labels(layers, x, y)
        sprites, effects, name = self._context.art.sprites, self._context.effects, self._nameplate.name
        y += name.top if name else -round(BAR_LIFT * sprites.scale)
        y -= round(abs(math.sin(effects.now * 4)) * 0.1 * sprites.scale)
        layers.labels.append(sprites.item("you", zoom=2.2 if effects.low_detail else 1.3).at(x, y))
