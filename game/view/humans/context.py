"""What all the fighters in one WorldView draw with, and draw into."""

from dataclasses import dataclass, field
from operator import itemgetter

import pygame

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view.art.arena_art import ArenaArt
from game.view.art.effects import Effects
from game.view.art.sheets import Blit
from game.view.camera import Camera

# A fighter's id, the picture of its name, and where that and its health bar are on the screen.
NameTag = tuple[int, pygame.Surface, pygame.Rect, pygame.Rect]


@dataclass(slots=True)
class DrawContext:
    world: ClientWorld
    camera: Camera
    effects: Effects
    art: ArenaArt
    flashes: bool = True
    zoomed_out: bool = False  # because the room is very full
    subject: DrawnFighter | None = None  # the fighter in view
    disarmed: set[int] = field(default_factory=set)  # the fighters whose weapons are in flight
    name_tags: list[NameTag] = field(default_factory=list)  # of this frame
    names_hidden: dict[int, float] = field(default_factory=dict)  # until when, by fighter


@dataclass(slots=True)
class Layers:
    """One frame's pictures, from the ground upwards."""

    ground: list[Blit] = field(default_factory=list)
    walls: list[tuple[float, list[Blit]]] = field(default_factory=list)  # raised; under the fighters
    standing: list[tuple[float, list[Blit]]] = field(default_factory=list)  # each with its world y
    labels: list[Blit] = field(default_factory=list)

    def upright(self) -> list[Blit]:
        """All that stands, from the back to the front."""
        rows = sorted(self.walls, key=itemgetter(0)) + sorted(self.standing, key=itemgetter(0))
        return [blit for _, blits in rows for blit in blits]
