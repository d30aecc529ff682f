"""Single pictures for menus and the HUD. A portrait is shared, so copy it before changing it."""

from functools import lru_cache

import pygame

from game.view.art.figures import Skin, cut_out, draw_part
from game.view.art.poses import Clip, Mood, Move
from game.view.art.sheets import UNIT, compose, item_piece
from game.view.art.skeleton import layout

_PORTRAIT_WIDTH, _ABOVE, _BELOW = 2, 1.64, 0.36  # world units around a fighter's position


@lru_cache(maxsize=96)
def portrait(look: int, colour: int, team: int, height: int, facing: int = 2) -> pygame.Surface:
    """A whole fighter in its stance. `facing` counts clockwise from east, so 2 faces the viewer."""
    scale = height / (_ABOVE + _BELOW)
    skin = Skin.of(look, colour, team)
    picture = pygame.Surface((round(_PORTRAIT_WIDTH * scale), height), pygame.SRCALPHA)
    x, y = picture.get_width() // 2, round(_ABOVE * scale)
    pose = layout(skin.build, Clip(Move.IDLE), 0, facing, scale)
    parts = {(each.part, each.facing) for each, _right, _down in pose}  # hands and feet come in pairs
    drawings = {part: draw_part(*part, skin, Mood.CALM, scale) for part in parts}
    figure, *corner = compose(
        [
            cut_out(drawings[each.part, each.facing], each).at(x + right, y + down)
            for each, right, down in pose
        ]
    ).cropped()
    place, frame = figure.get_rect(topleft=corner), picture.get_rect().inflate(-2, -2)
    if place.width > frame.width or place.height > frame.height:  # a long weapon, from some sides
        place = place.fit(frame)
        figure = pygame.transform.smoothscale(figure, place.size)
    picture.blit(figure, place.clamp(frame))
    return picture


def icon(name: str, size: int) -> pygame.Surface:
    """A square picture of a kind of pickup, "attack" or "dash"."""
    piece = item_piece(name)
    sprite = piece.draw(size * UNIT / piece.box[2])
    picture = pygame.Surface((size, size), pygame.SRCALPHA)
    picture.blit(*sprite.at(size // 2, size // 2))
    return picture
