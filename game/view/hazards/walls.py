"""The walls that abilities raise: they rise out of the ground, and sink back."""

from collections.abc import Callable, Iterator
from functools import partial

from game.client.world import ClientWorld
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import Tile
from game.view.art.effects import Effects
from game.view.art.sheets import Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.humans.context import Layers
from game.view.palette import STONE

_HEIGHTS = (0.3, 0.55, 0.8, 1.1, 1)
_RISE, _SINK = 0.16, 0.25  # seconds
_BESIDE, _BEHIND = 1.6, 2.2  # units from a stone, within which it can hide a part of a fighter


def picture_jobs(sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    return (partial(_stone, sprites, kind, height) for kind in range(2) for height in _HEIGHTS)


def _stone(sprites: SpriteCache, kind: int, height: float) -> tuple[Sprite, Sprite]:
    """With its veil."""
    sprite = sprites.item(f"stone-{kind}", squash=height)
    return sprite, sprites.veil(sprite, -0.7)


class RaisedWalls:
    def __init__(self, effects: Effects) -> None:
        self._effects = effects
        self._growth: dict[Tile, float] = {}  # from 0 to 1
        self._raised: frozenset[Tile] = frozenset()

    def update(self, arena: Arena, dt: float) -> None:
        for tile in arena.raised ^ self._raised:
            x, y = arena.centre(tile)
            self._effects.dust((x, y + 0.4), count=3, reach=0.8)
            self._effects.scatter("rock", STONE, (x, y), count=2, reach=0.9, life=0.4)
        self._raised = arena.raised
        sinking = {tile: growth - dt / _SINK for tile, growth in self._growth.items() if growth > dt / _SINK}
        self._growth = sinking | {
            tile: min(self._growth.get(tile, 0) + dt / _RISE, 1) for tile in arena.raised
        }

    def paint(self, layers: Layers, world: ClientWorld, camera: Camera, sprites: SpriteCache) -> None:
        """A veil is slow to blend, so a stone has one only while someone is behind it."""
        arena = world.arena
        places = [(fighter.x, fighter.y) for fighter in world.fighters.values()] if self._growth else []
        for tile, growth in self._growth.items():
            x, y = arena.centre(tile)
            if not camera.sees(x, y):
                continue
            steps = len(_HEIGHTS) - 1 if tile in arena.raised else len(_HEIGHTS) - 2
            sprite, veil = _stone(sprites, sum(tile) % 2, _HEIGHTS[int(growth * steps)])
            foot = camera.to_screen(x, y + 0.5)
            layers.walls.append((y, [sprite.at(*foot)]))
            if any(abs(across - x) < _BESIDE and 0 < y - down < _BEHIND for across, down in places):
                layers.standing.append((y, [veil.at(*foot)]))
