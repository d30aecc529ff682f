"""The player's choices, kept in `settings.json` in the user's folder."""

import itertools
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pygame

from game.bots import Level
from game.common.choices import LANGUAGES, WIRES
from game.common.folders import user_folder
from game.common.text import NAME_LIMIT, clean
from game.sim.catalogue import ARENAS, MODES
from game.sim.units import COLOURS, LOOKS
from game.view.bindings import RESERVED, Action, Bindings
from net.files import save_atomically

VERSION = 1
MOST_BOTS = 15
RECENT_LIMIT = 8
ADDRESS_LIMIT = 260  # the longest host name and a port
_FILE_LIMIT = 64 * 1024


@dataclass
class Settings:
    """One object for the whole window. Whoever needs a value reads it each frame, so changes show at once."""

    name: str = ""
    look: int = 0
    colour: int = 0
    language: str = ""  # empty follows the system
    effects_volume: float = 0.8
    music_volume: float = 0.5
    full_screen: bool = False
    frame_cap: int = 120
    shake: bool = True
    flashes: bool = True
    seen_controls: bool = False
    mode: str = "deathmatch"
    arena: str = ""  # empty leaves it to the mode
    bots: int = 5
    bot_level: str = "easy"
    recent: list[tuple[str, str]] = field(default_factory=list)  # address and wire, newest first
    bindings: Bindings = field(default_factory=Bindings)

    def remember_server(self, address: str, wire: str) -> None:
        others = [server for server in self.recent if server[0] != address]
        self.recent = [(address, wire), *others][:RECENT_LIMIT]


class SettingsFile:
    """Loads on construction. A file that cannot be used is moved to `set_aside`, and `problem` says why."""

    def __init__(self) -> None:
        self.path = user_folder() / "settings.json"
        self.settings = Settings()
        self.problem = ""
        self.set_aside: Path | None = None
        try:
            self.settings = _decode(self._read())
        except FileNotFoundError:
            pass
        except (OSError, ValueError, RecursionError) as error:
            self.problem = clean(str(error))
            self.set_aside = self._move_aside()
        self._saved = _encode(self.settings)

    def save(self) -> None:
        """Writes the settings if they have changed. Raises OSError, once for each change."""
        data = _encode(self.settings)
        if data == self._saved:
            return
        self._saved = data
        if self.problem and not self.set_aside:
            raise OSError(self.problem)  # the damaged file is still in place, and must not be lost
        save_atomically(self.path, data)

    def _read(self) -> str:
        if self.path.stat().st_size > _FILE_LIMIT:
            raise ValueError(f"larger than {_FILE_LIMIT // 1024} KiB")
        return self.path.read_text(encoding="utf-8-sig")

    def _move_aside(self) -> Path | None:
        names = (self.path.with_name(f"settings.damaged-{number}.json") for number in itertools.count(1))
        try:
            return self.path.rename(next(name for name in names if not name.exists()))
        except OSError:
            return None


def _encode(settings: Settings) -> bytes:
    values = {"version": VERSION, **vars(settings), "bindings": settings.bindings.inputs}
    return json.dumps(values, ensure_ascii=False, indent=2).encode() + b"\n"


def _decode(text: str) -> Settings:
    values = _table(json.loads(text))
    if (version := values.pop("version", None)) != VERSION:
        raise ValueError(f"version: expected {VERSION}, found {version}")
    settings = Settings()
    for key, value in values.items():
        if key not in _READERS:
            raise ValueError(f"{key}: no such setting")
        try:
            setattr(settings, key, _READERS[key](value))
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    return settings


def _table(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError("expected a JSON object")
    return {key.lower(): item for key, item in value.items()}


def _text(value: Any, limit: int = ADDRESS_LIMIT) -> str:
    if not isinstance(value, str):
        raise ValueError("expected text")
    return clean(value, limit)


def _switch(value: Any) -> bool:
    if not isinstance(value, bool):
        raise ValueError("expected true or false")
    return value


def _number(low: float, high: float) -> Callable[[Any], float]:
    """Whole bounds ask for a whole number."""

    def read(value: Any) -> float:
        if type(value) not in (int, type(low)) or not low <= value <= high:
            raise ValueError(f"expected a number from {low} to {high}")
        return type(low)(value)

    return read


def _choice(*options: str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if (word := _text(value).lower()) not in options:
            raise ValueError(f"expected one of {json.dumps(options)}")
        return word

    return read


def _recent(value: Any) -> list[tuple[str, str]]:
    if not isinstance(value, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in value):
        raise ValueError("expected a list of [address, wire]")
    return [(_text(address), _choice(*WIRES)(wire)) for address, wire in value[:RECENT_LIMIT]]


def _bindings(value: Any) -> Bindings:
    bindings = Bindings({Action(action): _text(name).lower() for action, name in _table(value).items()})
    names = list(bindings.inputs.values())
    for name in names:
        if name in RESERVED or names.count(name) > 1:
            raise ValueError(f'"{name}" is already in use')
        if not re.fullmatch(r"mouse (?![45]$)[1-9]\d?", name):
            pygame.key.key_code(name)  # raises ValueError for a name that no key has
    return bindings


_READERS: Mapping[str, Callable[[Any], Any]] = {
    "name": lambda value: _text(value, NAME_LIMIT),
    "look": _number(0, LOOKS - 1),
    "colour": _number(0, COLOURS - 1),
    "language": _choice("", *LANGUAGES),
    "effects_volume": _number(0.0, 1.0),
    "music_volume": _number(0.0, 1.0),
    "full_screen": _switch,
    "frame_cap": _number(30, 500),
    "shake": _switch,
    "flashes": _switch,
    "seen_controls": _switch,
    "mode": _choice(*MODES),
    "arena": _choice("", *ARENAS),
    "bots": _number(0, MOST_BOTS),
    "bot_level": _choice(*Level),
    "recent": _recent,
    "bindings": _bindings,
}
