"""Checks of what scripts pass to the sandbox and to the environments. Each error names the argument."""

import math
from numbers import Integral, Real

from game.common.choices import Level
from game.common.files import suggest
from game.sim.combat.characters import BUILT_IN
from game.sim.rules import Rules
from game.sim.rules_file import character_key


def whole_number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> int:
    if not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if not low <= int(value) <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {value}")
    return int(value)


def number(name: str, value: object, high: float, unit: str) -> float:
    if type(value) is not float and not isinstance(value, Real):  # the first test is far quicker
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not 0.0 <= (result := float(value)) <= high:
        raise ValueError(f"{name} must be from 0 to {high} {unit}, not {value}")
    return result


def level_named(name: object) -> Level:
    if (word := str(name).strip().lower()) not in set(Level):
        raise ValueError(f"there is no bot level {name!r}; {suggest(word, map(str, Level))}")
    return Level(word)


def character_in(rules: Rules, name: object) -> str:
    """Empty for None. Where the rules have no characters, a built-in one is only a look."""
    if name is None:
        return ""
    known = [character.name for character in rules.playable] if rules.has_characters else BUILT_IN
    if (key := character_key(str(name))) not in known:
        raise ValueError(f"this mode has no character {name!r}; {suggest(key, known)}")
    return key
