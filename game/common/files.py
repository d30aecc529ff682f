"""Reading the files that users write, with errors that name the file, the place and the cause.

A file's schema is a dataclass or a msgspec Struct, annotated as a message is. `msgspec` checks each value.
The walk through the tables is ours, because it forgives letter case and suggests the key that was meant.
"""

import contextlib
import dataclasses
import difflib
import enum
import functools
import inspect
import re
import tomllib
import typing
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from types import NoneType
from typing import Any, TypeVar

import msgspec

from game.common.typed import plain, plain_toml
from net.wires.schema import Range, Size, alternatives, constrained, split_bounds

T = TypeVar("T")
KeyPath = tuple[str | int, ...]  # the keys, as written, and the indexes that lead to a value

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
_KIND_NAMES: dict[Any, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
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
        known = f"versions 1 to {newest}" if newest > 1 else "version 1"
        raise ValueError(f"this Brawl reads {known}, not {version}; update Brawl")
    return version


def check_value(value: Any, hint: Any) -> Any:
    """A bool, number or string as `hint` declares it; 3.0 counts as whole. Raises ValueError."""
    if type(value) is float and value.is_integer() and split_bounds(hint)[0] is int:
        value = int(value)
    try:
        return msgspec.convert(value, _constrained(hint))
    except (msgspec.ValidationError, OverflowError) as error:
        raise ValueError(error) from None


_constrained = functools.cache(constrained)


def line_of(key: str, toml: str, table: KeyPath = ()) -> int | None:
    """Where `key` is set. tomllib keeps no positions, so this adds line numbers to keys and parses again."""
    sets_key = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?\s*[=.\]])""", re.IGNORECASE)
    lines = enumerate(plain_toml(toml).split("\n"), 1)
    marked = "\n".join(sets_key.sub(rf"\g<0>--{number}", line) for number, line in lines)
    with contextlib.suppress(ValueError, LookupError, RecursionError):
        found: Any = tomllib.loads(marked)
        for step in table:
            found = found[step]
        spellings = [name.rpartition("--") for name in found if name.lower().startswith(f"{key.lower()}--")]
        return int(max(spellings, key=lambda spelling: spelling[0] == key)[2])
    return None


def parse_toml(
    kind: type[T], text: str, source: object, inherited: Callable[[KeyPath], Any] = lambda _path: None
) -> T:
    """Fill the dataclass or Struct `kind` from TOML. Its fields' annotations say what is allowed.

    A field is a bool, int, float, str, string enum, dataclass or Struct (a table), union of tagged Structs,
    `tuple[X, ...]`, `dict[str, X]` (tables by name, which becomes lower case) or `X | None`.
    The case of keys and enum values does not matter, nor whether punctuation is full-width.

    `inherited` gives what stands at a path before the file is read, if anything. A table there changes only
    the keys that it sets, unless its tag makes it a new one. A list of such changes keeps its further items.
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
    return typing.cast(T, _TomlReader(text, source, inherited).record([kind], table, ()))


@functools.cache
def _schema_of(kind: Any) -> tuple[dict[str, Any], list[str]]:
    """The type of each key that a file may set, and the keys that it must."""
    hints = typing.get_type_hints(kind, include_extras=True) | getattr(kind, "HINTS", {})
    fields = dict(inspect.signature(kind).parameters)
    for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
        if not field.metadata.get("in_file", True):
            del fields[field.name]
    required = [key for key, field in fields.items() if field.default is field.empty]
    return {key: hints[key] for key in fields}, required


@functools.cache
def _taken_apart(hint: Any) -> tuple[list[Any], Any, tuple[Any, ...], Range | Size | None]:
    """A type's alternatives besides None, and the class, the parameters and the bounds of the first."""
    bare, bounds = split_bounds(hint)
    options = [option for option in alternatives(bare) if option is not NoneType]
    bare, inner = split_bounds(options[0])
    return options, typing.get_origin(bare) or bare, typing.get_args(bare), bounds or inner


def _is_table(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind) or isinstance(kind, type(msgspec.Struct))


def _tag_key(kind: Any) -> str | None:
    return getattr(getattr(kind, "__struct_config__", None), "tag_field", None)


@dataclasses.dataclass
class _TomlReader:
    text: str
    source: object
    inherited: Callable[[KeyPath], Any]

    def value(self, hint: Any, value: Any, path: KeyPath) -> Any:
        (options, kind, parts, bounds), key = _taken_apart(hint), _last_key(path)
        if isinstance(kind, enum.EnumType):
            return self.choice({member.value: member for member in typing.cast(Any, kind)}, value, path)
        if kind is dict or _is_table(kind):
            if type(value) is not dict:
                raise self.error(path, f"{key} must be a [table]")
            if kind is not dict:
                return self.record(options, value, path)
            value = {
                self.value(parts[0], name, (*path, written)): self.value(
                    parts[1], value[written], (*path, written)
                )
                for name, written in self.spellings(value, path).items()
            }
        elif kind is tuple:
            if _is_table(alternatives(parts[0])[0]) and not (
                type(value) is list and all(type(item) is dict for item in value)
            ):
                inline = f", or as in {key} = [{{ ... }}]" if len(path) > 1 else ""
                raise self.error(path, f"each of the {key} must be a table under a line [[{key}]]{inline}")
            if type(value) is not list:
                raise self.error(path, f"{key} must be a list in [brackets]")
            items = tuple(self.value(parts[0], item, (*path, index)) for index, item in enumerate(value))
            old = self.inherited(path) or ()
            is_new = not (old and items) or any(
                key.lower() == _tag_key(old[0]) for item in value for key in item
            )
            value = items if is_new else items + old[len(items) :]
        else:
            return self.scalar(kind, bounds, value, path)
        self.check_length(bounds, value, path)
        return value

    def check_length(self, size: Range | Size | None, value: Any, path: KeyPath) -> None:
        if isinstance(size, Size) and not size.least <= len(value) <= size.most:
            raise self.error(
                path, f"the length of {_last_key(path)} must be from {size.least} to {size.most}"
            )

    def scalar(self, kind: Any, bounds: Range | Size | None, value: Any, path: KeyPath) -> Any:
        key = _last_key(path)
        if key.lower() == "version" and isinstance(bounds, Range):
            try:
                return read_version(value, int(bounds.high))
            except ValueError as error:
                raise self.error(path, str(error)) from None
        with contextlib.suppress(ValueError):
            checked = check_value(value, typing.Annotated[kind, bounds])
            return value if kind is float else checked  # a whole number is shown as it was written
        fits = type(value) in (kind, int if kind is float else kind)
        fits |= kind is int and type(value) is float and value.is_integer()
        if fits and isinstance(bounds, Range):
            raise self.error(path, f"{key} must be from {bounds.low} to {bounds.high}, not {value}")
        if fits:
            self.check_length(bounds, value, path)
        quoted = ", without quotes" if type(value) is str else ""
        raise self.error(path, f"{key} must be {_KIND_NAMES[kind]}{quoted}")

    def choice(self, choices: dict[str, T], value: Any, path: KeyPath) -> T:
        if not isinstance(value, str):
            raise self.error(path, f"{_last_key(path)} must be text in quotes; {suggest('', choices)}")
        if (word := plain(value).strip().lower()) not in choices:
            raise self.error(path, f"{_last_key(path)} cannot be {value!r}; {suggest(word, choices)}")
        return choices[word]

    def record(self, kinds: list[Any], table: dict[str, Any], path: KeyPath) -> Any:
        """An instance of one of `kinds`. Of several, the table's tag says which."""
        kind, spellings = kinds[0], self.spellings(table, path)
        tag_key, old = _tag_key(kind), None
        if tag_key in spellings:
            tags, written = {kind.__struct_config__.tag: kind for kind in kinds}, spellings.pop(tag_key)
            kind = self.choice(tags, table[written], (*path, written))
        elif old := self.inherited(path):
            kind = type(old)
        elif len(kinds) > 1:
            raise self.table_error(table, path, f"the key {tag_key!r} is missing")
        (hints, required), values = _schema_of(kind), {}
        # The version comes first, because it explains the keys that are unknown.
        for key, written in sorted(spellings.items(), key=lambda item: item[0] != "version"):
            if key not in hints:
                raise self.error((*path, written), f"unknown key {written!r}; {_advice(key, hints)}")
            if type(table[written]) is dict and (single := key.removesuffix("s")) != key and single in hints:
                raise self.error((*path, written), f"a table of one {single} is written [{single}.NAME]")
            values[key] = self.value(hints[key], table[written], (*path, written))
        if old:
            return msgspec.structs.replace(old, **values)
        if missing := [key for key in required if key not in values]:
            raise self.table_error(table, path, f"the key {missing[0]!r} is missing{self.meant(path)}")
        return kind(**values)

    def meant(self, path: KeyPath) -> str:
        """A table that lacks a key may be a change to an inherited one whose name was mistyped."""
        for depth, step in enumerate(path):
            known = self.inherited(path[:depth])
            if isinstance(known, dict) and not self.inherited(path[: depth + 1]):
                close = difflib.get_close_matches(str(step).lower(), known, 1, cutoff=0.75)
                return f"; {suggest(str(step).lower(), close)}" if close else ""
        return ""

    def spellings(self, table: dict[str, Any], path: KeyPath) -> dict[str, str]:
        """Each key in lower case, and as it was written."""
        found: dict[str, str] = {}
        for written in table:
            if found.setdefault(written.lower(), written) != written:
                raise self.error((*path, written), f"{written.lower()} is given twice")
        return found

    def error(self, path: KeyPath, cause: str) -> FileError:
        while isinstance(path[-1], int):
            path = path[:-1]
        return FileError(self.source, _place(path[:-1]) + cause, line_of(str(path[-1]), self.text, path[:-1]))

    def table_error(self, table: Collection[str], path: KeyPath, cause: str) -> FileError:
        """Gives the line of the table's name or, for one in an array, of its first key."""
        *outer, key = (*path, next(iter(table), "")) if not path or isinstance(path[-1], int) else path
        line = line_of(str(key), self.text, tuple(outer)) if path and key else None
        return FileError(self.source, _place(path) + cause, line)


def _advice(key: str, hints: dict[str, Any]) -> str:
    """For an unknown key, which may belong to the tables that a list of several kinds holds."""
    for name, hint in hints.items():
        _, kind, parts, _ = _taken_apart(hint)
        tables = alternatives(parts[0]) if kind is tuple else ()
        if len(tables) > 1 and any(_is_table(table) and key in _schema_of(table)[0] for table in tables):
            return f"{key} belongs in one of the {name}"
    return suggest(key, hints)


def _last_key(path: KeyPath) -> str:
    return next(step for step in reversed(path) if isinstance(step, str))


def _place(table: KeyPath) -> str:
    """The start of a message, such as "in [[rooms]] number 2, "."""
    place, keys = "", []
    for step in table:
        if isinstance(step, str):
            keys.append(step)
        else:
            place, keys = f"{place}in [[{'.'.join(keys)}]] number {step + 1}, ", []
    return f"{place}in [{'.'.join(keys)}], " if keys else place
