"""The party that a window is in, noted on disk so that the player can go back after a crash.

No secret is stored. A party knows a member who was cut off by their identity and name, and lets them in
whatever secret they show, so the note holds an invite with a blank one.
"""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from game.client.connection import Connection
from game.client.invite import Invite, find_invite
from game.common.files import FileError, read_text
from game.common.folders import user_folder
from game.messages.party import SECRET_BYTES
from net import Failure, parse_address
from net.files import save_atomically

_VERSION = 1
LIFETIME = 12 * 3600  # seconds; an evening is over by then


class LastParty(NamedTuple):
    invite: Invite
    name: str


def way_back(connection: Connection) -> Invite:
    address, fingerprint = parse_address(connection.address), connection.net.server_fingerprint
    return Invite((address,), connection.room, fingerprint, bytes(SECRET_BYTES))


def remember(party: LastParty) -> None:
    note = {"version": _VERSION, "invite": party.invite.line, "name": party.name}
    with suppress(OSError):  # the invite itself still leads back
        save_atomically(_path(), json.dumps(note).encode())


def recall() -> LastParty | None:
    with suppress(OSError, FileError, Failure, ValueError):
        if time.time() - _path().stat().st_mtime < LIFETIME:
            match json.loads(read_text(_path(), 4000)):
                case {"version": version, "invite": str(line), "name": str(name)} if version == _VERSION:
                    invite = find_invite(line)
                    return LastParty(invite, name) if invite else None
    return None


def forget(invite: Invite) -> None:
    """The note stays if another window has since written its own party there."""
    if (last := recall()) and last.invite == invite:
        with suppress(OSError):
            _path().unlink()


def _path() -> Path:
    return user_folder() / "last_party.json"
