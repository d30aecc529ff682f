"""Every setting and its default. The annotations say what `settings.json` may hold."""

from dataclasses import dataclass, field
from typing import Annotated

from game.bots import Level
from game.common.choices import LANGUAGES, LARGEST_WINDOW, SMALLEST_WINDOW, WIRES
from game.common.text import NAME_LIMIT
from game.sim.catalogue import ARENAS, RULE_SETS
from game.sim.units import Colour, Look
from game.view.input.bindings import Bindings
from net.wires.schema import Range, Size

MOST_BOTS = 15
RECENT_LIMIT = 8
ADDRESS_LIMIT = 260  # the longest host name and a port


@dataclass(frozen=True)
class OneOf:
    """Annotates a string with the words that it may be, in any letter case."""

    words: tuple[str, ...]
    suffix: str = ""  # if given, it may also be the name of such a file, with no folder


Volume = Annotated[float, Range(0, 1)]
Width = Annotated[int, Range(SMALLEST_WINDOW[0], LARGEST_WINDOW[0])]
Height = Annotated[int, Range(SMALLEST_WINDOW[1], LARGEST_WINDOW[1])]
RecentServer = tuple[Annotated[str, Size(ADDRESS_LIMIT)], Annotated[str, OneOf(WIRES)]]


@dataclass
class Settings:
    """One object for the whole window. Whoever needs a value reads it each frame, so changes show at once."""

    name: Annotated[str, Size(NAME_LIMIT)] = ""
    look: Look = 0
    colour: Colour = 0
    language: Annotated[str, OneOf(("", *LANGUAGES))] = ""  # empty follows the system
    effects_volume: Volume = 0.8
    music_volume: Volume = 0.5
    full_screen: bool = False
    window_size: tuple[Width, Height] | None = None  # until the player resizes the window
    frame_cap: Annotated[int, Range(30, 500)] | None = None  # the display's refresh rate is always a cap
    shake: bool = True
    flashes: bool = True
    rumble: bool = True
    aim_help: bool = True  # for a gamepad's stick
    dead_zone: Annotated[float, Range(0.05, 0.6)] = 0.25  # the share of a stick's travel that is ignored
    seen_controls: bool = False
    dojo: Annotated[str, OneOf(("", "offered", "finished"))] = ""  # while it is empty, Play offers the dojo
    mode: Annotated[str, OneOf(RULE_SETS)] = "deathmatch"
    # Built in, or the player's own file. Empty leaves it to the mode.
    arena: Annotated[str, OneOf(("", *ARENAS), ".txt")] = ""
    bots: Annotated[int, Range(0, MOST_BOTS)] = 5
    bot_level: Annotated[str, OneOf(tuple(Level))] = "easy"
    recent: list[RecentServer] = field(default_factory=list)  # newest first
    bindings: Bindings = field(default_factory=Bindings)

    def remember_server(self, address: str, wire: str) -> None:
        others = [server for server in self.recent if server[0] != address]
        self.recent = [(address, wire), *others][:RECENT_LIMIT]
