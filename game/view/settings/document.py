"""Reads `settings.json`, and makes a change to it that leaves all else in it as it was.

A wrong value must not keep the game from starting. So each setting is checked alone, and a wrong one keeps
its default and gives the player a notice.
"""

import json
import typing
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from game.common.files import check_value
from game.common.phrases import N_
from game.common.text import clean
from game.common.typed import plain
from game.view.input.bindings import (
    DEFAULTS,
    GAMEPAD_DEFAULTS,
    Action,
    parse_button,
    parse_input,
    with_defaults,
)
from game.view.input.gamepad import BINDABLE
from game.view.input.keyboard import place_typing
from game.view.settings.model import RECENT_LIMIT, OneOf, RecentServer, Settings
from game.view.text.language import _
from net.wires.schema import Range, Size, alternatives

VERSION = 2  # version 1 named a key by the character that it types, and version 2 names it by its place

_HINTS = typing.get_type_hints(Settings, include_extras=True)
_VERSION_HINT = Annotated[int, Range(1, 9999)]
_QUOTE_LIMIT = 40
_UNUSABLE = N_("In your settings, {key} cannot be {value}, so it is ignored. Expected: {expected}.")
_UNKNOWN = N_("In your settings, {key} is unknown, so it is ignored.")
_TWICE = N_("In your settings, {key} is given twice. The last one counts.")
_IN_USE = N_("In your settings, {key} cannot be {value}, which another action has.")


class _Device(NamedTuple):
    defaults: Mapping[Action, str]
    parse: Callable[[object], str | None]
    expected: Callable[[], str]


_DEVICES = {  # by the name of their table of bindings
    "bindings": _Device(DEFAULTS, parse_input, lambda: _("a key or a mouse button, but not Esc or F11")),
    "gamepad": _Device(GAMEPAD_DEFAULTS, parse_button, lambda: " / ".join(BINDABLE)),
}


@dataclass(frozen=True)
class Problem:
    """It is translated only when shown, since the language is itself a setting."""

    message: str
    key: str
    value: str = ""
    expected: Callable[[], str] = field(default=str, compare=False)

    def __str__(self) -> str:
        key, value = (clean(text, _QUOTE_LIMIT) for text in (self.key, self.value))
        return _(self.message).format(key=key, value=value, expected=self.expected())


class Document:
    """A settings file's JSON, brought up to this version. Raises ValueError if `data` is no JSON object."""

    def __init__(self, data: bytes = b"{}") -> None:
        self.data = data
        self.problems: list[Problem] = []
        self._table = json.loads(data, object_pairs_hook=self._pairs)
        if not isinstance(self._table, dict):
            raise ValueError("expected a JSON object")
        written = self._table.setdefault(_spelling(self._table, "version"), VERSION)
        self.version = self._check("version", written, _VERSION_HINT) or VERSION
        if self.version == 1:
            self._upgrade()
        self.settings = Settings()
        self.displaced: list[Action] = []  # not in the file, and their defaults are taken
        for key, value in self._table.items():
            self._read(_fold(key), value)

    def has(self, name: str) -> bool:
        return _spelling(self._table, name) in self._table

    def with_changes(self, changes: dict[str, Any], recent_before: list[RecentServer]) -> bytes:
        """`changes` holds settings by name, and only the bindings that changed."""
        table = dict(self._table)
        for name, value in changes.items():
            key = _spelling(table, name)
            if name in _DEVICES:
                value = _merge_bindings(_DEVICES[name], table.get(key), value)
            elif name == "recent" and self.settings.recent != recent_before:
                added = value[:1] + [server for server in value[1:] if server not in recent_before]
                others = [server for server in self.settings.recent if server[0] not in dict(added)]
                value = (added + others)[:RECENT_LIMIT]
            table[key] = value
        return json.dumps(table, ensure_ascii=False, indent=2).encode(errors="backslashreplace") + b"\n"

    def _pairs(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        last = {_fold(key): index for index, (key, _value) in enumerate(pairs)}
        overridden = (key for index, (key, _value) in enumerate(pairs) if last[_fold(key)] != index)
        self.problems += [Problem(_TWICE, key) for key in overridden]
        return dict(pairs[index] for index in last.values())

    def _upgrade(self) -> None:
        self._table[_spelling(self._table, "version")] = VERSION
        if isinstance(bindings := self._table.get(_spelling(self._table, "bindings")), dict):
            for action, name in bindings.items():
                if isinstance(name, str):
                    bindings[action] = place_typing(_fold(name)) or name

    def _read(self, key: str, value: Any) -> None:
        if key == "bindings":
            self.settings.bindings.inputs, self.displaced = self._read_bindings(key, value)
        elif key == "gamepad":
            self.settings.bindings.buttons = self._read_bindings(key, value)[0]
        elif key == "recent" and isinstance(value, list):
            servers = (self._check(key, server, RecentServer) for server in value)
            self.settings.recent = [server for server in servers if server][:RECENT_LIMIT]
        elif key in _HINTS:
            if (setting := self._check(key, value, _HINTS[key])) is not None:
                setattr(self.settings, key, setting)
        elif key != "version":
            self.problems.append(Problem(_UNKNOWN, key))

    def _read_bindings(self, device: str, table: Any) -> tuple[dict[Action, str], list[Action]]:
        """Also returns the actions that are not in the table, and whose defaults are taken."""
        defaults, parse, expected = _DEVICES[device]
        if not isinstance(table, dict):
            self._refuse(device, table, lambda: f'{{"dash": "{defaults[Action.DASH]}", …}}')
            return dict(defaults), []
        chosen: dict[Action, str] = {}
        written = {_fold(key): value for key, value in table.items()}
        self.problems += [Problem(_UNKNOWN, f"{device}.{key}") for key in written if key not in defaults]
        names = {action: parse(written[action]) for action in defaults if action in written}
        # Of two actions with one input, the one that the player moved there keeps it.
        for action in sorted(names, key=lambda action: names[action] == defaults[action]):
            key, name = f"{device}.{action}", names[action]
            if not name:
                self._refuse(key, written[action], expected)
            elif name in chosen.values():
                self.problems.append(Problem(_IN_USE, key, _quote(written[action])))
            else:
                chosen[action] = name
        inputs = with_defaults(chosen, defaults)
        moved = (action for action, name in inputs.items() if name != defaults[action])
        return inputs, [action for action in moved if action not in written]

    def _check(self, key: str, value: Any, hint: Any) -> Any:
        with suppress(ValueError, RecursionError):
            return _convert(value, hint)
        self._refuse(key, value, partial(_expected, hint))
        return None

    def _refuse(self, key: str, value: Any, expected: Callable[[], str]) -> None:
        self.problems.append(Problem(_UNUSABLE, key, _quote(value), expected))


def _convert(value: Any, hint: Any) -> Any:
    """`value` as `hint` declares it, or ValueError. A number or a switch may stand in quotes."""
    word = clean(plain(value)).lower() if isinstance(value, str) else None
    match typing.get_args(alternatives(hint)[0]):
        case (_, Size(most)) if word is not None:
            return clean(value, most)
        case (_, OneOf(words)) if word in words:
            return word
        case (_, OneOf(_, suffix)) if suffix and word and word.endswith(suffix) and Path(value).name == value:
            return value
        case () | (_, Range()):
            return check_value(value if word is None else json.loads(word), hint)
        case parts if isinstance(value, list) and typing.get_origin(alternatives(hint)[0]) is tuple:
            return tuple(_convert(*pair) for pair in zip(value, parts, strict=True))
    raise ValueError(value)


def _expected(hint: Any) -> str:
    """What `_convert` takes, in the player's language."""
    match parts := typing.get_args(alternatives(hint)[0]):
        case ():
            return "true / false"
        case (kind, Range(low, high)) if kind is int:
            return _("a whole number from {low} to {high}").format(low=low, high=high)
        case (_, Range(low, high)):
            return _("a number from {low} to {high}").format(low=low, high=high)
        case (_, Size()):
            return _("text in quotes")
        case (_, OneOf(words)):
            return " / ".join(map(json.dumps, words))
    return f"[{', '.join(map(_expected, parts))}{', …' * (len(parts) == 1)}]"


def _merge_bindings(device: _Device, stored: Any, changed: dict[str, str]) -> dict[str, Any]:
    """An action that another window has put on one of these inputs gives it up."""
    table = {
        key: name
        for key, name in (stored.items() if isinstance(stored, dict) else ())
        if _fold(key) in changed
        or _fold(key) not in device.defaults
        or device.parse(name) not in changed.values()
    }
    return table | {_spelling(table, action): name for action, name in changed.items()}


def _quote(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _fold(key: str) -> str:
    return key.strip().lower()


def _spelling(table: dict[str, Any], name: str) -> str:
    """How the player wrote the key `name`."""
    return next((key for key in table if _fold(key) == name), name)
