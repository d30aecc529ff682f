"""What `brawl admin` and a server say to each other, and how the one finds the other."""

import re
import secrets
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from game.common.files import FileError
from game.common.folders import user_folder
from game.common.text import CHAT_LIMIT
from game.server.operations.secret_files import read_secret
from net import Message, Range, Registry, Size, Wire, message
from net.files import save_atomically

LOOPBACK = "127.0.0.1"
LONGEST_BAN = 100 * 366 * 86_400  # seconds
_SECRET_PREFIX = "brawl-admin-1-"
_SHORTEST_SECRET = len(_SECRET_PREFIX) + 7  # 42 random bits are too many to try, one connection each


class Verb(StrEnum):
    STATUS = "status"
    KICK = "kick"
    BAN = "ban"
    UNBAN = "unban"
    SAY = "say"
    DRAIN = "drain"


@message(0)
class Command(Message):
    secret: str
    verb: Verb
    target: Annotated[str, Size(CHAT_LIMIT)] = ""
    text: Annotated[str, Size(CHAT_LIMIT)] = ""
    seconds: Annotated[int, Range(0, LONGEST_BAN)] = 0  # of a ban; 0 for no end


@message(1)
class Reply(Message):
    text: str


WIRE = Wire(
    Registry(Command, Reply),
    "brawl-admin",
    largest_from_client=32 << 10,
    largest_from_server=32 << 20,  # the status of a server at all its limits
    queue_bytes=64 << 20,
)


@dataclass(frozen=True)
class RunFile:
    """A running server leaves one in the user's folder. The fingerprint keeps the secret from a stranger
    who has taken the port of a server that was killed."""

    address: str  # where players connect
    admin_port: Annotated[int, Range(1, 65535)]
    fingerprint: str
    version: Annotated[int, Range(1, 1)] = 1

    @property
    def path(self) -> Path:
        return run_folder() / f"{re.sub(r'[^0-9a-zA-Z.]', '_', self.address)}.toml"

    def save(self) -> None:
        text = "".join(f"{key} = {value!r}\n" for key, value in vars(self).items())
        save_atomically(self.path, text.encode())


def run_folder() -> Path:
    return user_folder() / "running"


def admin_secret(create: bool = False) -> str:
    """Raises FileError, or OSError if it cannot be made."""
    path = user_folder() / "admin_secret.txt"
    if create and not path.exists():
        save_atomically(path, f"{_SECRET_PREFIX}{secrets.token_urlsafe(32)}\n".encode(), overwrite=False)
    secret = read_secret(path)
    if secret.startswith(_SECRET_PREFIX[: len(secret)]) and len(secret) < _SHORTEST_SECRET:
        raise FileError(path, "was cut short; delete it and restart the server, which makes a new one")
    return secret
