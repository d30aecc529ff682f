"""The servers' own record of bans.toml, by which they tell a deleted entry from a lost one.

An entry is missing from the file because the host deleted it, because an editor saved a copy that it had
opened before the entry was made, or because the file was cut short. Only the first lifts the ban.
"""

import logging
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from game.server.access.ban_text import BanText
from game.server.access.bans import Ban, Moment
from net import Message, ProtocolError, Registry, Size, message
from net.files import save_atomically

_ANY_SIZE = Size(2**31)

log = logging.getLogger("brawl")


@message(1)  # the format's version
class _Stored(Message):
    text: Annotated[str, _ANY_SIZE]
    revision: Moment
    was_unnumbered: bool
    listed: Annotated[tuple[str, ...], _ANY_SIZE]
    listed_since: Annotated[tuple[Moment, ...], _ANY_SIZE]
    deleted: Annotated[tuple[str, ...], _ANY_SIZE]
    bans: Annotated[tuple[Ban, ...], _ANY_SIZE]


_CODEC = Registry(_Stored)


@dataclass
class Ledger:
    text: str = ""  # the last sound one
    revision: int = 0  # the highest so far
    was_unnumbered: bool = False  # whether an editor may hold a copy from before the first revision
    listed: dict[str, int] = field(default_factory=dict)  # keys in the file, each as of a revision
    deleted: set[str] = field(default_factory=set)  # keys whose bans the host has lifted by deleting them

    @classmethod
    def load(cls, path: Path) -> "tuple[Ledger, dict[str, Ban]] | None":
        """With every ban, the lifted ones too. None if there is no sound ledger: the file can do alone."""
        try:
            stored = _CODEC.decode(zlib.decompress(path.read_bytes()))
        except FileNotFoundError:
            return None
        except (OSError, zlib.error, ProtocolError) as error:
            log.warning("%s cannot be read, and will be made again (%s)", path, error)
            return None
        listed = dict(zip(stored.listed, stored.listed_since, strict=False))
        ledger = cls(stored.text, stored.revision, stored.was_unnumbered, listed, set(stored.deleted))
        return ledger, {ban.key: ban for ban in stored.bans}

    def save(self, path: Path, bans: dict[str, Ban]) -> None:
        """Writes only a change, or servers that share it would wake each other for ever. Raises OSError."""
        self.deleted &= bans.keys()
        if self.load(path) != (self, bans):
            keys = tuple(self.listed), tuple(self.listed.values()), tuple(self.deleted)
            stored = _Stored(self.text, self.revision, self.was_unnumbered, *keys, tuple(bans.values()))
            save_atomically(path, zlib.compress(_CODEC.encode(stored), 1))

    def note(self, file: BanText, changed: Iterable[str] = ()) -> list[str]:
        """Record the file as it now is. Returns the keys that its writer had before it, and left out."""
        keys = dict.fromkeys(entry.ban.key for entry in file.entries)
        started_from = file.revision or (0 if self.was_unnumbered else self.revision)
        gone = [key for key, since in self.listed.items() if key not in keys and since <= started_from]
        self.listed = {key: self.listed.get(key, file.revision) for key in keys}
        self.listed |= dict.fromkeys(changed, file.revision)
        self.deleted -= keys.keys()
        self.was_unnumbered |= bool(file.text) and not file.revision
        self.text, self.revision = file.text, max(self.revision, file.revision)
        return gone
