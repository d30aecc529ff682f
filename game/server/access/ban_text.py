"""The text of bans.toml: reading it, and changing it without disturbing what its host has written.

A server puts a checksum on each entry. One whose checksum is missing or wrong was typed or edited by the
host. Version 2 added `revision`, `identity` and `name`, so a file of version 1 is read in the same way.
"""

import re
import textwrap
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import tomlkit

from game.common.files import FileError, parse_toml
from game.server.access.bans import Ban, Revision
from net import Range

_VERSION = 2
_EARLIEST_END = 10**9  # in 2001; a smaller number was meant as a date or a duration
_COMMENT = re.compile(r"\s*#(?!.*(\"{3}|'{3})).*")  # a line with triple quotes may be the end of a string
_FIELDS = ("address", "identity", "name", "reason", "until", "changed", "lifted")


class _Table(Ban):
    checksum: str = ""


@dataclass(frozen=True)
class _File:
    version: Annotated[int, Range(1, _VERSION)] = 1
    revision: Revision = 0
    bans: tuple[_Table, ...] = ()


class Entry(NamedTuple):
    ban: Ban
    is_typed: bool


@dataclass(frozen=True)
class BanText:
    text: str = ""
    revision: int = 0  # counts the servers' saves, so it tells which of them an editor started from
    entries: tuple[Entry, ...] = ()

    @classmethod
    def parse(cls, text: str, source: Path) -> "BanText":
        """Raises FileError."""
        file = parse_toml(_File, text, source)
        return cls(text, file.revision, tuple(_entry(table, source) for table in file.bans))

    def counted(self) -> dict[str, Entry]:
        """Of entries with one key the longest counts, unless the host has typed a lifted one below it."""
        found: dict[str, Entry] = {}
        for entry in self.entries:
            rival = found.setdefault(entry.ban.key, entry)
            if entry.ban.end >= rival.ban.end or (entry.ban.lifted and entry.is_typed):
                found[entry.ban.key] = entry
        return found

    def changed_from(self, earlier: "BanText") -> list[str]:
        """The keys of the entries that are new, or have a new end."""
        ends = {key: entry.ban.end for key, entry in earlier.counted().items()}
        return [ban.key for ban, _ in self.entries if ban.end != ends.get(ban.key)]

    def updated(self, bans: Mapping[str, Ban], revision: int) -> "BanText":
        """With its entries as `bans` has them, and with every other ban in force. Itself if that is so."""
        counted = self.counted()
        kept = [bans[key] for key in counted if key in bans]
        added = [ban for key, ban in bans.items() if key not in counted and ban.in_force()]
        if not added and self.entries == tuple(Entry(ban, False) for ban in kept):
            return self
        head, *blocks = _split(self.text)
        if len(blocks) != len(self.entries) or "bans" in map(str.lower, tomlkit.parse(head)):
            head, blocks = _without_entries(self.text), [_new_block(entry.ban) for entry in self.entries]
        parts, written = [_edited(head, {"version": _VERSION, "revision": revision})], []
        for entry, block in zip(self.entries, blocks, strict=True):
            if entry is not counted[entry.ban.key]:
                parts.append(textwrap.indent(block, "# "))
            elif ban := bans.get(entry.ban.key):
                parts.append(block if entry == (ban, False) else _edited(block, _values(ban)))
                written.append(ban)
        name = next(iter(tomlkit.parse(blocks[0]))) if blocks else "bans"  # TOML minds its letter case
        parts += (_new_block(ban, name) for ban in added)
        text = "\n\n".join(part.strip("\n") for part in parts) + "\n"
        return BanText(text, revision, tuple(Entry(ban, False) for ban in [*written, *added]))


def is_cut_short(text: str, whole: str) -> bool:
    """Whether `text` is empty, or a beginning of `whole` that deleting entries or lines would not leave."""
    if not text.strip():
        return True
    rest = whole.removeprefix(text)
    if rest == whole or "=" not in rest:
        return False
    if "=" not in text or not (text.endswith("\n") or rest.startswith("\n")):
        return True
    remainder, *lost = _split(rest)
    return bool("[[" in text and lost and re.search(r"(?m)^ *\w", remainder))


def _entry(table: _Table, source: Path) -> Entry:
    written = Ban(**{field: getattr(table, field) for field in _FIELDS})
    is_typed = table.checksum != _checksum(written)
    if not (ban := written.normalised()):
        raise FileError(source, f"{table.address!r} is not an IP address or a range of them")
    if not re.fullmatch("([0-9a-f]{32})?", ban.identity):
        raise FileError(source, f"{table.identity!r} is not an identity, which has 32 hexadecimal digits")
    if 0 < ban.until < _EARLIEST_END and is_typed:
        raise FileError(source, f"until = {ban.until} is long past; it counts seconds since 1970")
    return Entry(ban, is_typed)


def _checksum(ban: Ban) -> str:
    fields = f"{ban.address} {ban.until} {ban.changed} {ban.lifted:d} {ban.reason}"
    player = f"\n{ban.identity} {ban.name}" if ban.identity or ban.name else ""
    return f"{zlib.crc32((fields + player).encode()):08x}"


def _values(ban: Ban) -> dict[str, object]:
    return {field: getattr(ban, field) for field in _FIELDS} | {"checksum": _checksum(ban)}


def _split(text: str) -> list[str]:
    """The head, and each entry with the comments just above it.

    tomlkit takes most of a second to read 5,000 entries, so it is given only those that change.
    """
    blocks: list[list[str]] = [[]]
    for line in text.split("\n"):
        if line.lstrip().startswith("[["):
            above: list[str] = []
            while blocks[-1] and _COMMENT.fullmatch(blocks[-1][-1]):
                above.append(blocks[-1].pop())
            blocks.append(above[::-1])
        blocks[-1].append(line)
    return ["\n".join(block) for block in blocks]


def _without_entries(text: str) -> str:
    """For a file that `_split` cannot take apart, such as one with inline tables."""
    document = tomlkit.parse(text)
    del document[next(key for key in document if key.lower() == "bans")]
    return document.as_string()


def _new_block(ban: Ban, name: str = "bans") -> str:
    return tomlkit.dumps({name: [{key: value for key, value in _values(ban).items() if value}]})


def _edited(block: str, values: Mapping[str, object]) -> str:
    """The head or one entry, with these values. An empty value is written only in place of another."""
    document = tomlkit.parse(block.rstrip() + "\n")
    table: Any = next((item[0] for item in document.values() if isinstance(item, list)), document)
    spellings = {key.lower(): key for key in table}
    for field, value in values.items():
        key = spellings.get(field, field)
        if (value or key in table) and table.get(key) != value:
            table[key] = value
    return document.as_string()
