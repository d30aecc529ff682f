"""What a server's host can choose."""

from dataclasses import dataclass, field

from game.bots import Level
from net.address import DEFAULT_PORT


@dataclass(frozen=True)
class Config:
    name: str = "Brawl"
    greeting: str = ""
    host: str = ""
    port: int = DEFAULT_PORT
    modes: tuple[str, ...] = ("deathmatch",)
    arenas: tuple[str, ...] = ()
    room_size: int = 16
    bots: int = 0
    bot_level: Level = Level.NORMAL
    seed: int | None = None
    most_rewind: int = 400  # ms
    max_per_address: int = 32
    max_rooms: int = 256
    password: str = field(default="", repr=False)
    private: bool = False  # started by a window: it can be paused, and its first match is already running
