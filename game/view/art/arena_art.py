"""The sprite caches and scenery for one arena at one scale. A new arena or zoom replaces them."""

from game.sim.arena.grid import Arena
from game.view.art.figures import FigureCache
from game.view.art.scenery import Scenery
from game.view.art.sprite_cache import SpriteCache
from game.view.art.tags import Tags
from game.view.camera import Camera


class ArenaArt:
    def __init__(self, arena: Arena, pickups: bool, camera: Camera, old: "ArenaArt | None" = None) -> None:
        """Takes over from `old` the pictures that still fit."""
        self.arena, self._pickups = arena, pickups
        if old and old.sprites.scale == camera.scale:
            self.sprites: SpriteCache = old.sprites
            self.figures: FigureCache = old.figures
            self.tags: Tags = old.tags
        else:
            self.sprites = SpriteCache(camera.scale)
            self.figures = FigureCache(self.sprites)
            self.tags = Tags(self.sprites)
        self.scenery = Scenery(arena, camera, self.sprites, pickups)

    def suits(self, arena: Arena, pickups: bool, camera: Camera) -> bool:
        return arena is self.arena and (pickups, camera.scale) == (self._pickups, self.sprites.scale)
