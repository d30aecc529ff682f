"""Reads and checks a rule set's TOML."""

import dataclasses
import functools
from enum import StrEnum
from typing import Annotated, Any, cast

from game.common.files import FileError, line_of, parse_toml
from game.common.text import clean
from game.sim.combat.effects import EFFECTS
from game.sim.modes import MODES
from game.sim.rules import Rules
from net.wires.schema import Range


def _with_all_settings() -> type[Rules]:
    goal: Any = cast(Any, StrEnum)("Goal", list(MODES))
    settings = [setting for effect in EFFECTS.values() for setting in effect.settings]
    settings += [setting for mode in MODES.values() for setting in mode.settings]
    keys = [(s.key, Annotated[s.kind, Range(s.low, s.high)], s.default) for s in settings]
    fields: Any = [("goal", goal, goal.knockouts), *keys]
    return dataclasses.make_dataclass("RuleSet", fields, bases=(Rules,), frozen=True, slots=True)


RuleSet = _with_all_settings()


@functools.lru_cache(maxsize=16)
def parse_rules(text: str, source: str = "the rule set") -> Rules:
    rules = parse_toml(RuleSet, text, source)
    if rules.wind_up >= rules.attack_time:
        raise FileError(source, "wind_up must be shorter than attack_time", line_of("wind_up", text))
    if rules.dash_time > rules.dash_cooldown:
        raise FileError(source, "dash_time must not be longer than dash_cooldown", line_of("dash_time", text))
    return dataclasses.replace(rules, name=clean(rules.name) or "custom", text=text)
