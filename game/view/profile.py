"""Keeps the player's record with each character in `profile.json`.

Every figure is a count or a best, so a save merges what is new into the file as it is by then, under a lock.
Two windows thus lose nothing of each other's, and whatever else is in the file stays.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import Any

from game.common.folders import user_folder
from game.common.phrases import N_
from game.common.text import clean
from game.view.text.language import _
from net.files import keep_copy, locked, save_atomically

VERSION = 1
_FILE_LIMIT = 1024 * 1024
_HIGHEST = 10**12


@dataclass(frozen=True)
class Record:
    matches: int = 0
    wins: int = 0
    knock_outs: int = 0
    falls: int = 0
    damage: int = 0
    parries: int = 0
    dodges: int = 0
    best_wave: int = 0


_COUNTS = [field.name for field in fields(Record)]
_BESTS = {"best_wave"}  # of these the highest is kept, and not the sum


class Profile:
    """Loads on construction, whatever state the file is in. Nothing raises: see `take_notices`."""

    def __init__(self) -> None:
        self.path = user_folder() / "profile.json"
        self._document = _Document()  # the last that could be read
        self._unsaved: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._notices: dict[str, dict[str, object]] = {}
        self._told: set[str] = set()
        try:
            self._read()
        except OSError as error:
            self._notify(N_("Your profile {path} cannot be read: {cause}"), cause=error.strerror or error)

    def record(self, character: str) -> Record:
        """All zeros for a character that was never played."""
        counts = self._document.counts(_fold(character))
        return Record(**_merged(counts, self._unsaved.get(_fold(character), {})))

    def add(self, deeds: Mapping[str, Mapping[str, int]]) -> None:
        """Saves these counts, which are by character. What cannot be saved now is saved with the next."""
        for character, counts in deeds.items():
            self._unsaved[_fold(character)] = _merged(self._unsaved[_fold(character)], counts)
        try:
            with locked(self.path):
                self._write()
        except OSError as error:
            self._notify(N_("Your profile {path} cannot be saved: {cause}"), cause=error.strerror or error)

    def take_notices(self) -> list[str]:
        """The notices that have not been shown yet, in the player's language. Each is given once."""
        notices = [_(message).format(**details) for message, details in self._notices.items()]
        notices = [notice for notice in notices if notice not in self._told]
        self._told.update(notices)
        self._notices = {}
        return notices

    def _read(self) -> bool:
        """Whether the file is whole. If not, it is copied; if it is no JSON, the last good one stands in."""
        try:
            with self.path.open("rb") as file:
                data = file.read(_FILE_LIMIT + 1)
            if len(data) > _FILE_LIMIT:
                raise ValueError(f"larger than {_FILE_LIMIT // 1024} KiB")
            self._document = _Document(data)
            flaw = self._document.flaw
        except FileNotFoundError:
            self._document, flaw = _Document(), ""
        except (ValueError, RecursionError) as error:
            flaw = str(error)
        if self._document.version > VERSION:
            self._notify(
                N_("Your profile is from a later Brawl. What this one does not know is left as it is.")
            )
        elif flaw:
            message = N_("Your profile was damaged ({cause}). It is kept as {path}.")
            self._notify(message, cause=clean(flaw, 80), path=keep_copy(self.path))
        return not flaw

    def _write(self) -> None:
        if self._read() or self._document.version <= VERSION:
            data = self._document.with_added(self._unsaved)
            save_atomically(self.path, data)
            self._document = _Document(data)
            self._unsaved.clear()

    def _notify(self, message: str, **details: object) -> None:
        self._notices[message] = {"path": self.path, **details}


class _Document:
    """A profile's JSON, less what is unusable. Raises ValueError if `data` is no JSON object."""

    def __init__(self, data: bytes = b"{}") -> None:
        self.flaw = ""  # the first thing that had to be left out
        table = json.loads(data, object_pairs_hook=self._pairs)
        if not isinstance(table, dict):
            raise ValueError("expected a JSON object")
        self._table = table = _respelt(table, ["version", "characters"])
        self.version = table["version"] = self._number("version", table.get("version", VERSION)) or VERSION
        self._characters = table["characters"] = {
            _fold(name): self._record(name, record)
            for name, record in self._object("characters", table.get("characters", {})).items()
        }

    def counts(self, character: str) -> Counter[str]:
        record = self._characters.get(character, {})
        return Counter({name: record.get(name, 0) for name in _COUNTS})

    def with_added(self, deeds: Mapping[str, Counter[str]]) -> bytes:
        characters = dict(self._characters)
        for character, added in deeds.items():
            sums = _merged(self.counts(character), added)
            characters[character] = characters.get(character, {}) | sums
        text = json.dumps(self._table | {"characters": characters}, ensure_ascii=False, indent=2)
        return text.encode(errors="backslashreplace") + b"\n"

    def _pairs(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        for key, times in Counter(_fold(key) for key, _value in pairs).items():
            if times > 1:
                self.flaw = self.flaw or f"{key} is given twice"
        return dict(pairs)

    def _record(self, character: str, written: Any) -> dict[str, Any]:
        return {
            key: self._number(f"{character}.{key}", value) if key in _COUNTS else value
            for key, value in _respelt(self._object(character, written), _COUNTS).items()
        }

    def _object(self, key: str, value: Any) -> dict[str, Any]:
        if isinstance(value, dict):
            return value
        self.flaw = self.flaw or f"{key} is not a JSON object"
        return {}

    def _number(self, key: str, value: Any) -> int:
        """It may stand in quotes, as a setting may."""
        with suppress(ValueError, OverflowError):
            if type(value) in (int, float, str) and 0 <= int(value) == float(value) <= _HIGHEST:
                return int(value)
        self.flaw = self.flaw or f"{key} is not a whole number from 0"
        return 0


def _merged(old: Mapping[str, int], new: Mapping[str, int]) -> Counter[str]:
    pairs = {name: (old.get(name, 0), new.get(name, 0)) for name in _COUNTS}
    return Counter(
        {name: min((max if name in _BESTS else sum)(pair), _HIGHEST) for name, pair in pairs.items()}
    )


def _fold(key: str) -> str:
    return key.strip().lower()


def _respelt(table: dict[str, Any], known: list[str]) -> dict[str, Any]:
    """The keys that are `known` may be written in any letter case."""
    return {_fold(key) if _fold(key) in known else key: value for key, value in table.items()}
