"""A rule set: every number that a mode is made of. Times are seconds and lengths are units."""

import dataclasses
import functools
from enum import StrEnum
from typing import Annotated

from game.common.files import FileError, line_of, parse_toml
from game.common.text import clean
from net.schema import Range, Size

MOST_CHARACTERS = 16_000


class Goal(StrEnum):
    ENDLESS = "endless"
    KNOCKOUTS = "knockouts"
    SURVIVAL = "survival"


class OnTheMove(StrEnum):
    """What an attack does to a fighter who is walking."""

    REFUSE = "refuse"
    STOP = "stop"
    CONTINUE = "continue"


@dataclasses.dataclass(frozen=True, slots=True)
class Rules:
    """The defaults are deathmatch. They are part of version 1, since users' files rely on them."""

    version: Annotated[int, Range(1, 1)] = 1
    name: Annotated[str, Size(24, 1)] = "custom"
    arena: Annotated[str, Size(24)] = ""  # the built-in arena to play in unless told otherwise

    goal: Goal = Goal.KNOCKOUTS
    teams: bool = False
    score_limit: Annotated[int, Range(1, 10_000)] = 15
    time_limit: Annotated[float, Range(5, 86_400)] = 180
    countdown: Annotated[float, Range(0, 30)] = 3
    results_time: Annotated[float, Range(0.5, 60)] = 8

    health: Annotated[int, Range(1, 1000)] = 100
    walk_speed: Annotated[float, Range(0.5, 20)] = 5.5

    damage: Annotated[int, Range(0, 1000)] = 25
    attack_range: Annotated[float, Range(1, 100)] = 8
    attack_time: Annotated[float, Range(0.1, 10)] = 0.6
    wind_up: Annotated[float, Range(0, 2)] = 0
    attack_on_the_move: OnTheMove = OnTheMove.STOP
    early_click: Annotated[float, Range(0, 1)] = 0.25
    knock_back: Annotated[float, Range(0, 5)] = 1.2

    dash_distance: Annotated[float, Range(0, 10)] = 3.5
    dash_time: Annotated[float, Range(0.1, 1)] = 0.2
    dash_cooldown: Annotated[float, Range(0.2, 60)] = 2.5

    automatic_respawn: bool = True
    respawn_time: Annotated[float, Range(0, 60)] = 2.5
    protection: Annotated[float, Range(0, 10)] = 1.5
    spawn_spread: Annotated[float, Range(0, 32)] = 0

    pickups: bool = True
    pickup_respawn: Annotated[float, Range(1, 600)] = 15
    heal: Annotated[int, Range(1, 1000)] = 50
    haste_factor: Annotated[float, Range(1, 2)] = 1.35
    haste_time: Annotated[float, Range(1, 60)] = 7
    shield_time: Annotated[float, Range(1, 60)] = 12
    pierce_time: Annotated[float, Range(1, 60)] = 8

    ring_delay: Annotated[float, Range(0, 600)] = 8
    ring_time: Annotated[float, Range(1, 600)] = 40
    ring_damage: Annotated[int, Range(1, 1000)] = 10

    # What was parsed. Clients are sent this, and check it as they would a file.
    text: str = dataclasses.field(default="", compare=False, repr=False, metadata={"in_file": False})


@functools.lru_cache(maxsize=16)
def parse_rules(text: str, source: str = "the rule set") -> Rules:
    rules = parse_toml(Rules, text, source)
    if rules.wind_up >= rules.attack_time:
        raise FileError(source, "wind_up must be shorter than attack_time", line_of("wind_up", text))
    if rules.dash_time > rules.dash_cooldown:
        raise FileError(source, "dash_time must not be longer than dash_cooldown", line_of("dash_time", text))
    return dataclasses.replace(rules, name=clean(rules.name) or "custom", text=text)
