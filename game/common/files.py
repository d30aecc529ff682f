"""Reading the files that users write, with errors that name the file, the place and the cause."""

import dataclasses
import difflib
import enum
import re
import tomllib
import typing
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from game.common.typed import plain, plain_toml
from net.wires.schema import Range, Size

T = TypeVar("T")

LONGEST_TOML_LINE = 1000  # tomllib takes time by the square of a dotted key's length
_NOT_UTF_8 = "is not UTF-8 text; save it as UTF-8, not as GBK nor as the UTF-16 that PowerShell's > writes"
# What most often lies behind tomllib's messages.
_TOML_HINTS = {
    "Expected '='": "write key = value",
    "Invalid value": "text needs quotes around it",
    "Unescaped '": "put a path with \\ in 'single quotes'",
    "Invalid hex value": "put a path with \\ in 'single quotes'",
    "Invalid statement": "a line is key = value, or a comment after #",
    "Cannot overwrite": "a key is given twice",
}


class FileError(ValueError):
    def __init__(
        self, source: object, cause: str, line: int | None = None, column: int | None = None
    ) -> None:
        place = "".join(
            f", {word} {number}" for word, number in (("line", line), ("column", column)) if number
        )
        super().__init__(f"{source}{place}: {cause}")


def read_text(path: Path, most_characters: int) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_characters + 1)
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror})") from error
    except UnicodeDecodeError as error:
        raise FileError(path, _NOT_UTF_8) from error
    if "\0" in text:
        raise FileError(path, "is no text that can be typed: it has NULs, as UTF-16 does; save it as UTF-8")
    if len(text) > most_characters:
        raise FileError(path, f"is longer than the limit of {most_characters:,} characters")
    return text


def suggest(word: str, known: Iterable[str]) -> str:
    """The end of an error message about a word that is not among `known`."""
    choices = list(known)
    close = difflib.get_close_matches(word, choices, 1)
    return f"did you mean {close[0]!r}?" if close else f"the choices are {', '.join(choices)}"


def read_version(written: object, newest: int) -> int:
    """1, 1.0 and "1" are the same version. Raises ValueError, with the cause, for one that cannot be read."""
    spelled = plain(str(written)).strip(" \"'")
    number = re.fullmatch(r"([1-9][0-9]{0,8})(\.0+)?", spelled)
    if not number:
        raise ValueError(f"version must be a whole number, such as {newest}, not {spelled[:20]!r}")
    if (version := int(number[1])) > newest:
        raise ValueError(f"this Brawl reads version {newest}, not {version}; update Brawl")
    return version


def line_of(key: str, toml: str) -> int | None:
    """tomllib keeps no positions, so this finds a line only where one alone sets the key."""
    sets_key = re.compile(rf"""[\s\[]*["']?{re.escape(key)}["']?\s*[=\]]""", re.IGNORECASE)
    numbered = enumerate(plain(toml).split("\n"), 1)
    lines = {number: line for number, line in numbered if sets_key.match(line)}
    found = [number for number, line in lines.items() if key in line] or list(lines)
    return found[0] if len(found) == 1 else None


def parse_toml(kind: type[T], text: str, source: object) -> T:
    """Fill the dataclass `kind` from TOML. Its fields' annotations say what is allowed.

    A field is a bool, int, float, str, string enum, dataclass (a table) or `tuple[X, ...]`.
    The case of keys and enum values does not matter, nor whether punctuation is full-width.
    """
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_TOML_LINE:
            raise FileError(
                source, f"is longer than the limit of {LONGEST_TOML_LINE:,} characters a line", number
            )
    try:
        table = tomllib.loads(plain_toml(text))
    except RecursionError as error:
        raise FileError(source, "is nested too deeply") from error
    except ValueError as error:
        hint = next((f"; {hint}" for start, hint in _TOML_HINTS.items() if str(error).startswith(start)), "")
        raise FileError(source, f"is not valid TOML: {error}{hint}") from error
    return typing.cast(T, _TomlReader(text, source).table(kind, table))


@dataclasses.dataclass
class _TomlReader:
    text: str
    source: object
    within: str = ""  # which of several tables of one name

    def table(self, kind: Any, table: dict[str, Any]) -> Any:
        hints = typing.get_type_hints(kind, include_extras=True)
        keys = [field.name for field in dataclasses.fields(kind) if field.metadata.get("in_file", True)]
        values: dict[str, Any] = {}
        # The version first: it explains the keys that are unknown.
        for written, value in sorted(table.items(), key=lambda item: item[0].lower() != "version"):
            key = written.lower()
            if key not in keys:
                raise self.error(written, f"unknown key {written!r}; {suggest(key, keys)}")
            if key in values:
                raise self.error(written, f"{key} is given twice")
            values[key] = self.value(hints[key], written, value)
        for field in dataclasses.fields(kind):
            if field.default is field.default_factory is dataclasses.MISSING and field.name not in values:
                raise FileError(self.source, f"{self.within}the key {field.name!r} is missing")
        return kind(**values)

    def value(self, hint: Any, key: str, value: Any) -> Any:
        bounds = None
        if typing.get_origin(hint) is Annotated:
            hint, *_, bounds = typing.get_args(hint)
        if key.lower() == "version" and isinstance(bounds, Range):
            try:
                value = read_version(value, int(bounds.high))
            except ValueError as error:
                raise self.error(key, str(error)) from None
        if hint is int and type(value) is float and value.is_integer():
            value = int(value)
        if isinstance(hint, enum.EnumType):
            members: dict[str, Any] = {member.value: member for member in typing.cast(Any, hint)}
            if not isinstance(value, str):
                raise self.error(key, f"{key} must be text in quotes; {suggest('', members)}")
            word = plain(value).strip().lower()
            if word not in members:
                raise self.error(key, f"{key} cannot be {value!r}; {suggest(word, members)}")
            return members[word]
        written_as = dict if dataclasses.is_dataclass(hint) else list if typing.get_origin(hint) else hint
        allowed: set[object] = {float, int} if hint is float else {written_as}
        item_hint = typing.get_args(hint)[0] if written_as is list else None
        if dataclasses.is_dataclass(item_hint):
            if type(value) is not list or any(type(item) is not dict for item in value):
                raise self.error(key, f"each of the {key} must be a table under a line [[{key}]]")
        elif type(value) not in allowed:
            quoted = ", without quotes" if type(value) is str and hint in (bool, int, float) else ""
            raise self.error(key, f"{key} must be {_KIND_NAMES[written_as]}{quoted}")
        if isinstance(bounds, Range) and not bounds.low <= value <= bounds.high:
            raise self.error(key, f"{key} must be from {bounds.low} to {bounds.high}, not {value}")
        if isinstance(bounds, Size) and not bounds.least <= len(value) <= bounds.most:
            raise self.error(key, f"the length of {key} must be from {bounds.least} to {bounds.most}")
        if written_as is list:
            return tuple(self.item(item_hint, key, number, item) for number, item in enumerate(value, 1))
        return self.table(hint, value) if written_as is dict else value

    def item(self, hint: Any, key: str, number: int, value: Any) -> Any:
        within = f"in [[{key}]] number {number}, " if type(value) is dict else self.within
        return _TomlReader(self.text, self.source, within).value(hint, key, value)

    def error(self, key: str, cause: str) -> FileError:
        return FileError(self.source, self.within + cause, line_of(key, self.text))


_KIND_NAMES: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    list: "a list in [brackets]",
    dict: "a [table]",
}
