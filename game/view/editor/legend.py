"""What the editor calls its tiles, tools and themes, and the keys of its tools."""

import pygame

from game.client.editor.tools import Symmetry, Tool
from game.common.phrases import N_
from game.sim.arena.tiles import TILES
from game.sim.combat.effects import EFFECTS, PICKUP_TILES
from game.view.text.language import _
from game.view.text.names import described

_TILES = {
    ".": N_("Floor. The right button paints it too"),
    ",": N_("Path: floor with another look"),
    "_": N_("Ice: dashes and knock-backs carry further"),
    "#": N_("Wall: stops fighters and attacks"),
    "O": N_("Pillar: stops fighters and attacks"),
    "~": N_("Low barrier: stops fighters but not attacks"),
    "1": N_("Blue team's spawn"),
    "2": N_("Red team's spawn"),
    "S": N_("Anyone's spawn"),
    "X": N_("Pit: whoever is thrown in is knocked out"),
    "W": N_("Deep water: whoever is thrown in is knocked out"),
    "C": N_("Crate: cover that breaks"),
    "K": N_("Powder keg: explodes, and lights others"),
    "*": N_("Fire vent"),
    "+": N_("Fire vent on the off-beat"),
    **dict.fromkeys("^V<>", N_("Spring pad: throws a fighter six tiles")),
    "Z": N_("A place for the shrine"),
    "A": N_("Blue team's scroll"),
    "B": N_("Red team's scroll"),
    "E": N_("Gate where enemies come in"),
}
# In rows of six, with the tiles of a kind together.
PALETTE = "".join(dict.fromkeys(".,_#O~" + "12SABZ" + "HFDPCK" + "^V<>*+" + "XWE" + TILES))
TOOLS = {
    Tool.BRUSH: (pygame.K_b, N_("Brush ({key})")),
    Tool.LINE: (pygame.K_l, N_("Line ({key})")),
    Tool.BOX: (pygame.K_r, N_("Box ({key}). Hold Shift for only its edge")),
    Tool.OVAL: (pygame.K_o, N_("Oval ({key}). Hold Shift for only its edge")),
    Tool.FILL: (pygame.K_f, N_("Fill ({key})")),
    Tool.EYEDROPPER: (pygame.K_i, N_("Eyedropper ({key}, or Alt and a click)")),
}
SYMMETRY_KEY = pygame.K_m
SYMMETRIES = {
    Symmetry.HALF_TURN: N_("Half-turn symmetry, for fair teams ({key})"),
    Symmetry.LEFT_RIGHT: N_("Mirror left and right ({key})"),
    Symmetry.TOP_BOTTOM: N_("Mirror top and bottom ({key})"),
    Symmetry.NONE: N_("No symmetry ({key})"),
}
_THEMES = {
    "field": N_("Field"),
    "temple": N_("Temple"),
    "bamboo": N_("Bamboo"),
    "market": N_("Market"),
    "lake": N_("Lake"),
    "peak": N_("Peak"),
    "forge": N_("Forge"),
}


def about_tile(mark: str) -> str:
    if mark in PICKUP_TILES:
        return _("Pickup: {about}").format(about=described(EFFECTS[PICKUP_TILES[mark]].about))
    return _(_TILES[mark]) if mark in _TILES else mark


def theme_name(theme: str) -> str:
    return _(_THEMES[theme]) if theme in _THEMES else theme
