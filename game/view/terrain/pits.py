"""What a fighter falls into, which decides how the fall looks, sounds and is told."""

from enum import StrEnum

from game.client.drawn import DrawnFighter
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import DEEP_WATER
from game.sim.units import Point
from game.view.palette import Colour

_MOLTEN_THEME = "forge"


class Depth(StrEnum):
    """Each value is also the name of an icon and of a sound."""

    VOID = "pit"
    WATER = "deep-water"
    MOLTEN = "molten"


LIQUIDS: dict[Depth, Colour] = {Depth.WATER: (96, 176, 255), Depth.MOLTEN: (255, 176, 48)}


def depth_of(arena: Arena, mark: str) -> Depth:
    return Depth.WATER if mark == DEEP_WATER else Depth.MOLTEN if arena.theme == _MOLTEN_THEME else Depth.VOID


def depth_under(arena: Arena, fallen: DrawnFighter) -> Depth:
    return depth_of(arena, arena.mark_at(*place_of_fall(fallen)))


def place_of_fall(fallen: DrawnFighter) -> Point:
    """By the server's account. The drawn fighter may still be gliding there."""
    return fallen.state.position(fallen.state.died_at)
