"""Single pictures for menus and the HUD. Each call rasterises, so keep the result."""

import pygame

from game.view.art.figures import Skin, draw_part, pose_figure
from game.view.art.poses import Mood, Move, Part, layout
from game.view.art.sheets import UNIT, item_piece

_PORTRAIT_WIDTH, _ABOVE, _BELOW = 1.56, 1.62, 0.34  # world units around a fighter's position


def portrait(look: int, colour: int, team: int, height: int, facing: int = 2) -> pygame.Surface:
    """A whole fighter on guard. `facing` counts clockwise from east, so 2 faces the viewer."""
    scale = height / (_ABOVE + _BELOW)
    skin = Skin.of(look, colour, team)
    figure = tuple(draw_part(part, skin, facing, Mood.CALM, scale) for part in Part)
    picture = pygame.Surface((round(_PORTRAIT_WIDTH * scale), height), pygame.SRCALPHA)
    standing = layout(Move.IDLE, 0, facing, scale)
    picture.fblits(pose_figure(figure, standing, picture.get_width() // 2, round(_ABOVE * scale)))
    return picture


def icon(name: str, size: int) -> pygame.Surface:
    """A square picture of a kind of pickup, "attack" or "dash"."""
    piece = item_piece(name)
    sprite = piece.draw(size * UNIT / piece.box[2])
    picture = pygame.Surface((size, size), pygame.SRCALPHA)
    picture.blit(*sprite.at(size // 2, size // 2))
    return picture
