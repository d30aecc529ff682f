"""A rule set: the numbers that a match is played by. Times are seconds and lengths are units.

These keys are common to every match. A mode or an effect declares its own as `Setting`s, and `rules_file`
adds those to the class that it fills.
"""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, NamedTuple

from game.sim.combat.characters import BUILT_IN, Character, Enemy, Label
from net.wires.schema import Range, Size

LONGEST_TEXT = 16_000
MOST_PLAYABLE = 16
MOST_ENEMIES = 24  # kinds


class OnTheMove(StrEnum):
    """What an attack does to a fighter who is walking."""

    REFUSE = "refuse"
    STOP = "stop"
    CONTINUE = "continue"


@dataclass(frozen=True, slots=True)
class Rules:
    """The defaults are part of the format, since users' files rely on them."""

    version: Annotated[int, Range(1, 2)] = 1
    name: Annotated[str, Size(24, 1)] = "custom"
    arena: Annotated[str, Size(24)] = ""  # the built-in arena to play in unless told otherwise
    arenas: Annotated[tuple[Label, ...], Size(16)] = ()  # or several, which are played in turn

    goal: str = "knockouts"  # the name of a file in `modes`
    teams: bool = False
    score_limit: Annotated[int, Range(1, 10_000)] = 15
    time_limit: Annotated[float, Range(5, 86_400)] = 180
    countdown: Annotated[float, Range(0, 30)] = 3
    results_time: Annotated[float, Range(0.5, 60)] = 8

    # Version 2 only.
    characters: Annotated[tuple[Label, ...], Size(MOST_PLAYABLE)] = ()  # those allowed; empty for all
    character: dict[str, Character] = field(default_factory=dict, hash=False)  # the rule set's own
    enemies: Annotated[tuple[Label, ...], Size(MOST_ENEMIES)] = ()  # likewise, in a cooperative mode
    enemy: dict[str, Enemy] = field(default_factory=dict, hash=False)
    dodge_time: Annotated[float, Range(0, 1)] = 0.25
    guard_time: Annotated[float, Range(0, 10)] = 2.5
    guard_strength: Annotated[int, Range(1, 1000)] = 90
    parry_time: Annotated[float, Range(0, 0.5)] = 0.2
    wall_stun: Annotated[float, Range(0, 1.5)] = 0.6
    regeneration: Annotated[float, Range(0, 1)] = 0.12
    regeneration_delay: Annotated[float, Range(0, 60)] = 4

    # Version 1 only. In version 2 the first five describe the default character.
    health: Annotated[int, Range(1, 1000)] = 100
    walk_speed: Annotated[float, Range(0.5, 20)] = 5.5
    damage: Annotated[int, Range(0, 1000)] = 25
    attack_range: Annotated[float, Range(1, 100)] = 8
    attack_time: Annotated[float, Range(0.1, 10)] = 0.6
    wind_up: Annotated[float, Range(0, 2)] = 0
    attack_on_the_move: OnTheMove = OnTheMove.STOP
    knock_back: Annotated[float, Range(0, 5)] = 1.2

    early_click: Annotated[float, Range(0, 1)] = 0.25
    dash_distance: Annotated[float, Range(0, 10)] = 3.5
    dash_time: Annotated[float, Range(0.1, 1)] = 0.2
    dash_cooldown: Annotated[float, Range(0.2, 60)] = 2.5

    automatic_respawn: bool = True
    respawn_time: Annotated[float, Range(0, 60)] = 2.5
    protection: Annotated[float, Range(0, 10)] = 1.5
    spawn_spread: Annotated[float, Range(0, 32)] = 0

    pickups: bool = True
    pickup_respawn: Annotated[float, Range(1, 600)] = 15

    # What was parsed. Clients are sent this, and check it as they would a file.
    text: str = field(default="", compare=False, repr=False, metadata={"in_file": False})
    built_in_text: str = field(default="", compare=False, repr=False, metadata={"in_file": False})
    playable: tuple[Character, ...] = field(
        default=(), compare=False, repr=False, metadata={"in_file": False}
    )
    # `playable`, and after them the enemies. Facts name a character by its place here.
    cast: tuple[Character, ...] = field(default=(), compare=False, repr=False, metadata={"in_file": False})

    @property
    def has_characters(self) -> bool:
        return self.version > 1

    def place_in_cast(self, character: Character) -> int:
        """By its name, since boons make copies of it."""
        for place, each in enumerate(self.cast):
            if each.name == character.name:
                return place
        return 0

    def index_of(self, name: str, look: int) -> int:
        """Which of `playable` someone gets who asks for `name`. If it is not there, their look decides."""
        names = [character.name for character in self.playable]
        return next((names.index(n) for n in (name, BUILT_IN[look]) if n in names), look % len(names))


class Setting(NamedTuple):
    """A number in a rule set that belongs to one mode or effect."""

    key: str
    default: float
    low: float
    high: float
    kind: type = float

    def of(self, rules: Rules) -> float:
        value: float = getattr(rules, self.key)
        return value
