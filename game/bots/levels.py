"""What sets the three levels apart. Times are milliseconds."""

from dataclasses import dataclass

from game.common.choices import Level


@dataclass(frozen=True, slots=True)
class Difficulty:
    reaction: int  # from sighting an enemy to the first attack
    eye_lag: int  # a bot aims by where its target was going this long ago, so a turn throws it off
    lead: float  # the share of the target's movement that it allows for
    shake: float  # standard deviation of its aim, in radians
    follow_through: int  # how long it stands after an attack that has stopped it
    hesitation: int  # on average, between being able to attack again and doing so
    pace: int  # between decisions
    cunning: float  # the chance that it thinks of cover, a dash or an opening when one would help
    pickup_range: float  # units that it will go out of its way
    mercy: float  # how much further off a person seems for each other bot that is after them, in units
    reflex: int  # on average, from the start of an enemy's wind-up to the answer
    alertness: float  # the chance that it answers an attack at all
    timing: int  # standard deviation of a parry's or a dash's timing
    footwork: float  # the chance that it keeps moving while it attacks
    caution: float  # the chance that it retreats from a fight that it is losing
    deliberation: int  # on average, between recovering from one of a character's abilities and the next


DIFFICULTIES = {
    Level.EASY: Difficulty(850, 280, 0.35, 0.15, 450, 750, 450, 0.12, 3, 12, 480, 0.15, 170, 0.1, 0, 3400),
    Level.NORMAL: Difficulty(450, 220, 0.75, 0.085, 230, 280, 300, 0.5, 6, 4, 340, 0.4, 120, 0.3, 0.2, 700),
    Level.HARD: Difficulty(260, 150, 1, 0.04, 110, 90, 220, 0.9, 9, 1, 255, 0.9, 60, 1, 0.5, 40),
}
