"""Options that several commands share."""

import argparse
from collections.abc import Callable
from typing import TypeAlias

from game.bots import Level
from game.sim.catalogue import ARENAS, RULE_SETS
from game.sim.units import MOST_FIGHTERS

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

_MATCH_OPTIONS = ("mode", "arena", "bots", "bot_level", "seed")


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and low <= int(text) <= high):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def add_match_options(parser: argparse.ArgumentParser) -> None:
    """Each is None unless it is given."""
    parser.add_argument("--mode", metavar="NAME|FILE", help=f"{', '.join(RULE_SETS)}, or a rule set's file")
    parser.add_argument("--arena", metavar="NAME|FILE", help=f"{', '.join(ARENAS)}, or an arena's file")
    parser.add_argument("--bots", metavar="N", type=whole_number(0, MOST_FIGHTERS), help="bots in each room")
    parser.add_argument("--bot-level", type=str.lower, choices=[level.value for level in Level])
    parser.add_argument("--seed", metavar="N", type=int, help="makes spawns and bots repeatable")


def match_arguments(options: argparse.Namespace) -> list[str]:
    """The match options that were given, to pass on to a private server."""
    given = {name: value for name in _MATCH_OPTIONS if (value := getattr(options, name)) is not None}
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]
