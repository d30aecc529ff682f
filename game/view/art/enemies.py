"""The pictures of enemies. A pose is a whole figure of enemies.svg, leant, squashed and with limbs turned."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import pygame

from game.sim.combat.characters import Character, Enemy
from game.sim.rules import Rules
from game.view.art.sheets import UNIT, Piece, Sprite, markup_of, sheet
from game.view.art.sprite_cache import SpriteCache

_PAINT = re.compile(r'fill="#(?!221830)\w+"')  # all but the outlines' ink
_STRIDE = 24  # degrees that a leg swings, or a quarter of that for one that hovers


class Pose(NamedTuple):
    lean: int = 0  # degrees forward
    height: float = 1  # it widens as it is squashed
    stride: int = 0  # from -1 to 1
    arm: float = 0  # -1 is raised, and 1 is the blow
    flash: bool = False


STANDING = Pose(), Pose(height=0.96)
WALKING = Pose(4, 0.97, 1), Pose(4, 1.03), Pose(4, 0.97, -1), Pose(4, 1.03)
WINDING_UP = Pose(-5, 0.95, arm=-0.5), Pose(-10, 0.9, arm=-1)
STRIKING = Pose(12, 1.04, 1, arm=1)
REELING = Pose(-14, 0.94)


def figure_of(character: Character) -> str:
    wanted = character.figure or character.name if type(character) is Enemy else ""
    return wanted if wanted in sheet("enemies") else "imp"


def piece_of(figure: str) -> Piece:
    return sheet("enemies")[figure]


def posed(sprites: SpriteCache, figure: str, pose: Pose, west: bool) -> Sprite | None:
    """None while it is still being made."""
    return sprites.kept_soon((figure, pose, west), lambda: draw(figure, pose, west, sprites.scale).packed())


def picture_jobs(rules: Rules, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    """In the order in which they are met."""
    for kind in sorted((k for k in rules.cast if type(k) is Enemy), key=lambda k: (k.boss, k.first_wave)):
        for pose in dict.fromkeys((*WALKING, *WINDING_UP, STRIKING, *STANDING, REELING)):
            yield from (partial(posed, sprites, figure_of(kind), pose, west) for west in (False, True))


def portrait(figure: str, side: int) -> pygame.Surface:
    """It fits a square of `side` pixels. Each call rasterises, so keep the result."""
    picture = draw(figure, Pose(), False, side * UNIT / int(piece_of(figure).data("top"))).cropped().surface
    return pygame.transform.smoothscale(picture, picture.get_rect().fit(0, 0, side, side).size)


def draw(figure: str, pose: Pose, west: bool, scale: float) -> Sprite:
    piece, markup = piece_of(figure), ""
    swing = pose.stride * _STRIDE / (4 if piece.data("gait") == "hover" else 1)
    for shape in piece.element:
        arm = float(shape.get("data-strike" if pose.arm > 0 else "data-raise", 0)) * abs(pose.arm)
        turn = {"arm": arm, "near-leg": swing, "far-leg": -swing}.get(shape.get("data-limb", ""))
        part = markup_of(shape)
        markup += f'<g transform="rotate({turn} {shape.get("data-pivot")})">{part}</g>' if turn else part
    if pose.flash:
        markup = _PAINT.sub('fill="#ffffff"', markup)
    lean = pose.lean * min(130 / int(piece.data("top")), 1)  # or a tall one's head would swing far
    whole = f'<g transform="scale({2 - pose.height} {pose.height}) skewX({-lean})">{markup}</g>'
    picture, left, top = piece.draw(scale, markup=whole).cropped()
    if west:
        return Sprite(pygame.transform.flip(picture, True, False), -left - picture.width, top)
    return Sprite(picture, left, top)
