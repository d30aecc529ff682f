"""The square pictures that stand for moves. Each call rasterises, so keep the result."""

import pygame

from game.sim.combat.characters import Ability
from game.view.art import pictures


def ability_icon(ability: Ability, size: int) -> pygame.Surface:
    return pictures.icon("attack", size)


def move_icon(name: str, size: int) -> pygame.Surface:
    """For what is no ability: "dash", "guard" or "parry"."""
    return pictures.icon("dash" if name == "dash" else "shield", size)
