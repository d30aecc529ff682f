"""The square pictures that stand for moves. Each call rasterises, so keep the result."""

import pygame

from game.sim.combat.characters import Ability
from game.view.art.sheets import UNIT, item_piece, sheet


def ability_icon(ability: Ability, size: int) -> pygame.Surface:
    return move_icon(icon_name(ability), size)


def icon_name(ability: Ability) -> str:
    """The first `art` among its parts that has an icon, or else the kind of its first part."""
    if ability.ray:
        return "attack"
    known = (part.art for part in ability.parts if part.art in sheet("abilities"))
    return next(known, type(ability.parts[0]).__name__.lower())


def move_icon(name: str, size: int) -> pygame.Surface:
    """By `icon_name`, or "dash", "guard", "parry", "ring" or a kind of pickup."""
    piece = sheet("abilities").get(name) or item_piece(name)
    picture = pygame.Surface((size, size), pygame.SRCALPHA)
    picture.blit(*piece.draw(size * UNIT / piece.box[2]).at(size // 2, size // 2))
    return picture
