"""Checks one value from the settings file against its annotation."""

import json
import typing
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from game.common.text import clean
from game.common.typed import plain
from game.view.text.language import _
from net.wires.schema import Range, Size


@dataclass(frozen=True)
class OneOf:
    """Annotates a string with the words that it may be, in any letter case."""

    words: tuple[str, ...]


def fold(word: str) -> str:
    """The same in any letter case, and in the full-width letters of a Chinese input method."""
    return clean(plain(word)).lower()


def convert(value: Any, hint: Any) -> Any:
    """`value` as `hint` declares it, or ValueError. A number or a switch may stand in quotes."""
    kind, parts = _unpack(hint)
    if kind in (int, float, bool) and isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(fold(value))
    match parts, value:
        case (), bool() if kind is bool:
            return value
        case (Range(low, high),), int() | float() if not isinstance(value, bool):
            if low <= value <= high and kind(value) == value:
                return kind(value)
        case (Size(most),), str():
            return clean(value, most)
        case (OneOf(words),), str() if fold(value) in words:
            return fold(value)
        case _, list() if kind is tuple:
            return tuple(convert(item, part) for item, part in zip(value, parts, strict=True))
    raise ValueError(value)


def expected(hint: Any) -> str:
    """What `convert` takes, in the player's language."""
    kind, parts = _unpack(hint)
    match parts:
        case (Range(low, high),):
            words = (
                _("a whole number from {low} to {high}")
                if kind is int
                else _("a number from {low} to {high}")
            )
            return words.format(low=low, high=high)
        case (Size(),):
            return _("text in quotes")
        case (OneOf(choices),):
            return " / ".join(map(json.dumps, choices))
    if kind in (tuple, list):
        return "[" + ", ".join([*map(expected, parts), *["…"] * (kind is list)]) + "]"
    return "true / false"


def _unpack(hint: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type, and its bounds or the types of its items."""
    origin, parts = typing.get_origin(hint), typing.get_args(hint)
    if type(None) in parts:
        return _unpack(parts[0])
    return (parts[0], parts[1:]) if origin is Annotated else (origin or hint, parts)
