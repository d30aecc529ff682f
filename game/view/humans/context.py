"""What all the fighters in one WorldView draw with, and draw into."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import itemgetter

import pygame

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view.art.arena_art import ArenaArt
from game.view.art.display_list import shifted
from game.view.art.effects import Effects
from game.view.art.sheets import Blit
from game.view.camera import Camera
from game.view.turns import Turns

# A fighter's id, the picture of its name, and where that and its bar with its badges are on the screen.
NameTag = tuple[int, pygame.Surface, pygame.Rect, pygame.Rect]


@dataclass(slots=True)
class DrawContext:
    world: ClientWorld
    camera: Camera
    effects: Effects
    art: ArenaArt
    turns: Turns = field(default_factory=Turns)
    flashes: bool = True
    zoomed_out: bool = False  # because the room is very full
    subject: DrawnFighter | None = None  # the fighter in view
    disarmed: set[int] = field(default_factory=set)  # the fighters whose weapons are in flight
    name_tags: list[NameTag] = field(default_factory=list)  # of this frame
    label_boxes: list[pygame.Rect] = field(default_factory=list)  # of the names and bars that it shows
    rises: dict[int, int] = field(default_factory=dict)  # pixels by which labels give way, by fighter
    buried: set[int] = field(default_factory=set)  # the fighters whom others hide
    names_hidden: dict[int, float] = field(default_factory=dict)  # until when, by fighter


@dataclass(slots=True)
class Layers:
    """One frame's pictures, from the ground upwards."""

    ground: list[Blit] = field(default_factory=list)
    walls: list[tuple[float, list[Blit]]] = field(default_factory=list)  # raised; under the fighters
    standing: list[tuple[float, list[Blit]]] = field(default_factory=list)  # each with its world y
    tethers: list[Blit] = field(default_factory=list)  # from risen bars down to their fighters
    labels: list[Blit] = field(default_factory=list)

    def upright(self) -> list[Blit]:
        """All that stands, from the back to the front."""
        rows = sorted(self.walls, key=itemgetter(0)) + sorted(self.standing, key=itemgetter(0))
        upright: list[Blit] = []
        for _, blits in rows:
            upright += blits
        return upright


class Fixtures:
    """Things that stay in their places. They are painted in their turn, and then go with the camera."""

    def __init__(self, context: DrawContext, turn: int, paint: Callable[[Layers], None]) -> None:
        self._context, self._turn, self._paint = context, turn, paint
        self._layers = Layers()
        self._origin = 0, 0  # where the world's was on the screen

    def paint(self, layers: Layers) -> None:
        camera = self._context.camera
        right, down = camera.left - self._origin[0], camera.top - self._origin[1]
        if self._context.turns.is_up(self._turn) or abs(right) + abs(down) > camera.scale:  # after a cut
            self._layers, self._origin, right, down = Layers(), (camera.left, camera.top), 0, 0
            self._paint(self._layers)
        kept = self._layers
        layers.ground += shifted(kept.ground, right, down)
        for rows, kept_rows in ((layers.walls, kept.walls), (layers.standing, kept.standing)):
            rows += (
                [(y, shifted(blits, right, down)) for y, blits in kept_rows] if right or down else kept_rows
            )
