"""The game's one set of colours. Light always comes from the upper left."""

from functools import lru_cache
from typing import Final

Colour = tuple[int, int, int]

INK: Final[Colour] = (34, 24, 48)  # every outline and shadow
NIGHT: Final[Colour] = (27, 23, 46)  # behind menus
PANEL: Final[Colour] = (48, 40, 76)
PANEL_LIGHT: Final[Colour] = (76, 65, 114)
MUTED: Final[Colour] = (176, 168, 200)
PAPER: Final[Colour] = (255, 246, 226)
WHITE: Final[Colour] = (255, 255, 255)
GOLD: Final[Colour] = (255, 205, 60)
ORANGE: Final[Colour] = (255, 140, 46)
RED: Final[Colour] = (240, 66, 66)
GREEN: Final[Colour] = (96, 220, 88)
BLUE: Final[Colour] = (58, 146, 255)
CYAN: Final[Colour] = (104, 228, 255)
VIOLET: Final[Colour] = (190, 110, 255)

YOU: Final = GREEN
FRIEND: Final = CYAN
ENEMY: Final = RED

# Attacks are red or blue, and not red or green, which many people cannot tell apart.
DANGER: Final[Colour] = (255, 52, 60)
OWN_ATTACK: Final[Colour] = (56, 208, 255)
ALLY_ATTACK: Final[Colour] = (110, 160, 255)
BLUE_DANGER: Final[Colour] = (36, 104, 255)  # these three are for a player on the red team
RED_OWN_ATTACK: Final[Colour] = (255, 150, 70)
RED_ALLY_ATTACK: Final[Colour] = (255, 130, 130)
STONE: Final[Colour] = (170, 160, 180)

# Indexed by a fighter's `colour`.
FIGHTER_COLOURS: Final[tuple[Colour, ...]] = (
    (236, 70, 66),
    (255, 146, 40),
    (255, 212, 56),
    (62, 190, 96),
    (40, 204, 204),
    (62, 134, 250),
    (160, 96, 240),
    (255, 124, 186),
)

# Team 1 also wears and stands on round shapes, and team 2 pointed ones.
TEAM_COLOURS: Final[dict[int, Colour]] = {1: BLUE, 2: RED}


@lru_cache(maxsize=512)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def lit(colour: Colour, share: float = 0.3) -> Colour:
    """The side that faces the light, which is warm."""
    return mix(colour, PAPER, share)


def shaded(colour: Colour, share: float = 0.3) -> Colour:
    """The side away from the light, which is cool rather than grey."""
    return mix(colour, INK, share)


def percent_colour(percent: int) -> Colour:
    """From white through gold and orange to red, as a fighter gets easier to throw."""
    shades = WHITE, GOLD, ORANGE, (255, 84, 84)
    index, share = divmod(min(percent, 149), 50)
    return mix(shades[index], shades[index + 1], share // 10 / 4)


def fighter_colour(colour: int, team: int) -> Colour:
    """A team's colour overrides the player's own choice."""
    return TEAM_COLOURS.get(team) or FIGHTER_COLOURS[colour % len(FIGHTER_COLOURS)]
