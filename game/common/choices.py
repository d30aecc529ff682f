"""What both the command line and the menus offer. The command line must not load pygame to learn it."""

from enum import StrEnum

# Each is named in itself, so that a player can find theirs from any other.
LANGUAGES = {"en": "English", "zh": "简体中文"}
WIRES = ("brawl", "book")
SMALLEST_WINDOW = 480, 270
LARGEST_WINDOW = 7680, 4320


class Level(StrEnum):
    """Of bots."""

    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"
