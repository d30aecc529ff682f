"""What sets the three levels apart. Times are milliseconds."""

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


@dataclass(frozen=True, slots=True)
class Difficulty:
    reaction: int  # from sighting an enemy to the first attack
    eye_lag: int  # a bot aims by where its target was going this long ago, so a turn throws it off
    lead: float  # the share of that lag that it allows for
    shake: float  # standard deviation of its aim, in radians
    follow_through: int  # how long it stands after an attack
    hesitation: int  # on average, between being able to attack again and doing so
    pace: int  # between decisions
    cunning: float  # the chance that it thinks of cover, a dash or a retreat when one would help
    pickup_range: float  # units that it will go out of its way
    mercy: float  # how much further off a person seems for each other bot that is after them, in units


DIFFICULTIES = {
    Level.EASY: Difficulty(850, 280, 0.35, 0.15, 450, 750, 450, 0.12, 3, 12),
    Level.NORMAL: Difficulty(450, 220, 0.75, 0.085, 230, 280, 300, 0.5, 6, 4),
    Level.HARD: Difficulty(260, 160, 0.95, 0.05, 110, 90, 220, 0.9, 9, 1),
}
