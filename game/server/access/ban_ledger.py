"""The servers' own record of bans.toml, by which they tell a deleted entry from a lost one.

An entry is missing from the file because the host deleted it, because an editor saved a copy that it had
opened before the entry was made, or because the file was cut short. Only the first lifts the ban.
"""

import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, cast

from game.server import log
from game.server.access.ban_text import BanText
from game.server.access.bans import Ban, Revision
from net import Message, ProtocolError, Registry, Size, message
from net.files import save_atomically

_ANY_SIZE = Size(2**31)


@message(1)  # the format's version
class Ledger(Message):
    text: str = ""  # of the file, when it was last sound
    revision: Revision = 0  # the highest so far
    was_unnumbered: bool = False  # whether an editor may hold a copy from before the first revision
    listed: Annotated[tuple[str, ...], _ANY_SIZE] = ()  # the keys in the file
    listed_since: Annotated[tuple[Revision, ...], _ANY_SIZE] = ()  # the revision that brought each of them
    deleted: Annotated[tuple[str, ...], _ANY_SIZE] = ()  # keys whose bans the host lifted by deleting them
    bans: Annotated[tuple[Ban, ...], _ANY_SIZE] = ()  # the lifted ones too

    @staticmethod
    def load(path: Path) -> "Ledger | None":
        """None if there is no sound ledger, in which case the file is enough."""
        try:
            return cast(Ledger, _CODEC.decode(zlib.decompress(path.read_bytes())))
        except FileNotFoundError:
            return None
        except (OSError, zlib.error, ProtocolError) as error:
            log.warning("%s cannot be read, and will be made again (%s)", path, error)
            return None

    def save(self, path: Path, bans: dict[str, Ban]) -> None:
        """Sorts, and writes only a change, or servers would wake each other for ever. Raises OSError."""
        self.deleted = tuple(sorted(bans.keys() & self.deleted))
        self.bans = tuple(sorted(bans.values(), key=lambda ban: (ban.changed, ban.key)))
        if self.load(path) != self:
            save_atomically(path, zlib.compress(_CODEC.encode(self), 1))

    def record(self, file: BanText, changed: Iterable[str] = ()) -> list[str]:
        """Record the file as it now is. Returns the keys that its writer saw in it, and deleted."""
        before = dict(zip(self.listed, self.listed_since, strict=False))
        listed = {ban.key: before.get(ban.key, file.revision) for ban, _ in file.entries}
        listed |= dict.fromkeys(changed, file.revision)
        started_from = file.revision or (0 if self.was_unnumbered else self.revision)
        self.listed, self.listed_since = tuple(listed), tuple(listed.values())
        self.deleted = tuple(key for key in self.deleted if key not in listed)
        self.was_unnumbered |= bool(file.text) and not file.revision
        self.text, self.revision = file.text, max(self.revision, file.revision)
        return [key for key, since in before.items() if key not in listed and since <= started_from]


_CODEC = Registry(Ledger)
