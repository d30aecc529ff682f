"""What a server's host can choose. assets/server.example.toml explains each key."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from game.bots import Level
from game.common.files import FileError, line_of, parse_toml, read_text, suggest
from game.common.text import CHAT_LIMIT, ROOM_LIMIT, clean, skeleton
from game.common.typed import plain
from game.sim.catalogue import ARENAS, RULE_SETS, built_in_name
from game.sim.units import MOST_FIGHTERS
from net import Failure, Limits, Range, Reason, Size, parse_address
from net.address import DEFAULT_PORT

MOST_ROOMS = 4096
MOST_CLIENTS = 65535
BAD_DIRECTORY = "The directory's URL is not valid; write redis://HOST:PORT/DATABASE, or rediss:// for TLS."
_MOST_CHARACTERS = 100_000
_NOT_IN_FILE = {"in_file": False}
_PATHS = ("password_file", "certificate", "key", "directory_password_file")
_ADDRESSES = ("host", "metrics_host", "public_address", "directory")

Title = Annotated[str, Size(ROOM_LIMIT, 1)]
Port = Annotated[int, Range(0, 65535)]
Names = Annotated[tuple[str, ...], Size(64)]
RoomSize = Annotated[int, Range(1, MOST_FIGHTERS)]
Bots = Annotated[int, Range(0, MOST_FIGHTERS)]


@dataclass(frozen=True)
class PermanentRoom:
    """What is left out is as in the server's other rooms."""

    name: Title
    modes: Names = ()
    arenas: Names = ()
    size: RoomSize | None = None
    bots: Bots | None = None


@dataclass(frozen=True)
class Config:
    version: Annotated[int, Range(1, 1)] = 1
    name: Title = "Brawl"
    greeting: Annotated[str, Size(CHAT_LIMIT)] = ""
    host: str = ""
    port: Port = DEFAULT_PORT

    modes: Annotated[tuple[str, ...], Size(64, 1)] = ("deathmatch",)
    arenas: Names = ()
    room_size: RoomSize = 16
    bots: Bots = 0
    bot_level: Level = Level.NORMAL
    most_rewind: Annotated[int, Range(0, 1000)] = 400  # ms
    rooms: Annotated[tuple[PermanentRoom, ...], Size(100)] = ()

    max_clients: Annotated[int, Range(1, MOST_CLIENTS)] | None = None
    max_per_address: Annotated[int, Range(1, MOST_CLIENTS)] = 32
    max_rooms: Annotated[int, Range(0, MOST_ROOMS)] = 256  # besides the permanent ones
    max_watchers: Annotated[int, Range(0, 1024)] = 64  # in each room
    drain_time: Annotated[float, Range(0, 86_400)] = 60  # seconds, for a match that has no end

    password_file: str = ""
    certificate: str = ""
    key: str = ""

    metrics_port: Port | None = None
    metrics_host: str = "127.0.0.1"

    directory: str = ""
    directory_password_file: str = ""
    public_address: str = ""

    seed: int | None = field(default=None, metadata=_NOT_IN_FILE)
    password: str = field(default="", repr=False, metadata=_NOT_IN_FILE)
    directory_password: str = field(default="", repr=False, metadata=_NOT_IN_FILE)
    # The host has chosen no modes, so the players may vote for any of the built-in ones that have an end.
    any_mode: bool = field(default=False, metadata=_NOT_IN_FILE)
    # Started by a window: it can be paused, and its first match is already running.
    private: bool = field(default=False, metadata=_NOT_IN_FILE)
    # Started by a window's Host: its main room is the host's party, and only the local network may walk in.
    hosted: bool = field(default=False, metadata=_NOT_IN_FILE)

    @property
    def limits(self) -> Limits:
        """Raising the limit for one address raises those that it would otherwise run into."""
        usual = Limits()
        return Limits(
            sessions=self.max_clients or max(usual.sessions, self.max_per_address),
            per_address=self.max_per_address,
            handshakes=max(usual.handshakes, 2 * self.max_per_address),
            admit_restarted=True,
        )

    def for_room(self, room: PermanentRoom) -> "Config":
        return replace(
            self,
            modes=room.modes or self.modes,
            arenas=room.arenas or (() if room.modes else self.arenas),  # its own modes bring their own
            room_size=room.size or self.room_size,
            bots=self.bots if room.bots is None else room.bots,
        )


def check_directory(url: str) -> None:
    """Raises Failure, which never repeats the URL, in case it holds a password."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise Failure(Reason.BAD_ADDRESS, BAD_DIRECTORY) from None
    if parts.password is not None or "password" in parse_qs(parts.query):
        raise Failure(
            Reason.BAD_ADDRESS,
            "The directory's URL must hold no password; "
            "put it in BRAWL_DIRECTORY_PASSWORD or in a directory_password_file.",
        )
    if parts.scheme not in ("redis", "rediss", "unix"):
        raise Failure(Reason.BAD_ADDRESS, BAD_DIRECTORY)


def load_config(path: Path) -> Config:
    """Raises FileError. Paths in the file are relative to it."""
    text = read_text(path, _MOST_CHARACTERS)
    config = parse_toml(Config, text, path)
    addresses: dict[str, Any] = {key: plain(getattr(config, key)).strip() for key in _ADDRESSES}
    if config.directory.startswith("unix:"):  # a file's name may really have such signs
        del addresses["directory"]
    config = replace(config, **addresses)
    for key, check in (("directory", check_directory), ("public_address", parse_address)):
        try:
            if value := getattr(config, key):
                check(value)
        except Failure as failure:
            raise FileError(path, str(failure), line_of(key, text)) from None
    if config.key and not config.certificate:
        raise FileError(path, "key is given without certificate")
    taken: set[str] = set()
    for room in config.rooms:
        key = skeleton(clean(room.name))
        if not key or key in taken:
            raise FileError(path, f"the room name {room.name!r} is blank, or looks like another")
        taken.add(key)

    def beside(name: str) -> str:
        if not name.isprintable():
            raise FileError(path, f"{name!r} is no file's name; put a path with \\ in 'single quotes'")
        return str(path.parent / os.path.expanduser(name)) if name else ""  # noqa: PTH111 - never raises

    def locate(names: tuple[str, ...], built_in: tuple[str, ...]) -> tuple[str, ...]:
        found = tuple(
            name if built_in_name(name, built_in) else beside(name) for name in map(str.strip, names)
        )
        for name, place in zip(names, found, strict=True):
            if not (built_in_name(place, built_in) or os.path.isfile(place)):  # noqa: PTH113 - never raises
                raise FileError(path, f"{name!r} is not built in, nor a file; {suggest(name, built_in)}")
        return found

    rooms = [
        replace(r, modes=locate(r.modes, RULE_SETS), arenas=locate(r.arenas, ARENAS)) for r in config.rooms
    ]
    files: dict[str, Any] = {key: beside(getattr(config, key)) for key in _PATHS}
    modes, arenas = locate(config.modes, RULE_SETS), locate(config.arenas, ARENAS)
    return replace(config, modes=modes, arenas=arenas, rooms=tuple(rooms), **files)
