"""What a party plays: its settings, its playlist, and the files that its owner has sent up."""

from msgspec.structs import asdict, replace

from game.common.files import FileError, suggest
from game.common.text import clean
from game.messages.party import MOST_UPLOADS, Configure, PartySettings, PlaylistEntry, Upload
from game.server.operations.config import Config
from game.sim import catalogue, rules
from game.sim.arena import file as arena_file
from game.sim.arena.grid import Arena
from game.sim.catalogue import ARENAS, RULE_SETS, MatchSetup, built_in_name
from game.sim.rules import Rules

_SHORTEST_MATCH = 5  # seconds, as in a rule set


class Playlist:
    """A name from a client is only ever looked up among the built-in ones and the uploads, never on disk."""

    def __init__(self, config: Config) -> None:
        mode = built_in_name(config.modes[0], RULE_SETS) or RULE_SETS[0]
        arena = built_in_name(config.arenas[0], ARENAS) if config.arenas else None
        playlist = (PlaylistEntry(mode, arena or ""),)
        self.settings = PartySettings(playlist, bots=config.bots, bot_level=config.bot_level)
        self.position = 0  # in the playlist
        self.bots_are_chosen = False  # whether the owner has asked for a number of them
        self._played = 0
        self._most_bots = config.room_size - 1
        self._modes: dict[str, Rules] = {}
        self._arenas: dict[str, Arena] = {}
        self._uploads: dict[str, Rules | Arena] = {}  # since the last `configure`
        self._arriving = ""

    @property
    def upcoming(self) -> MatchSetup:
        entry = self.settings.playlist[self.position]
        mode = self._modes.get(entry.mode) or catalogue.load_rules(entry.mode)
        usual = catalogue.usual_arenas(mode)
        arena = entry.arena or usual[self._played % len(usual)]
        return mode, self._arenas.get(entry.arena) or catalogue.load_arena(arena)

    def advance(self) -> None:
        self._played += 1
        self.position = (self.position + 1) % len(self.settings.playlist)

    def receive(self, piece: Upload) -> None:
        """Raises FileError."""
        name, limit = clean(piece.name), arena_file.LONGEST_TEXT if piece.is_arena else rules.LONGEST_TEXT
        text = (self._arriving + piece.text)[: limit + 1]
        self._arriving = "" if piece.last else text
        if not piece.last:
            return
        if len(text) > limit:
            raise FileError(name, f"is longer than the limit of {limit:,} characters")
        if len(self._uploads.keys() | {name}) > MOST_UPLOADS:
            raise FileError(name, f"is past the limit of {MOST_UPLOADS} files for one playlist")
        parse = arena_file.parse_arena if piece.is_arena else catalogue.check_rules
        self._uploads[name] = parse(text, name)

    def configure(self, request: Configure) -> None:
        """Raises FileError, and then nothing has changed."""
        uploads, self._uploads, self._arriving = self._uploads, {}, ""
        changes = {key: value for key, value in asdict(request).items() if value is not None}
        entry = self.settings.playlist[self.position]
        if changes.keys() & {"mode", "arena"}:
            only = PlaylistEntry(changes.pop("mode", entry.mode), changes.pop("arena", entry.arena))
            changes["playlist"] = (only,)
        settings = replace(self.settings, **changes)
        modes = self._modes | {name: file for name, file in uploads.items() if isinstance(file, Rules)}
        arenas = self._arenas | {name: file for name, file in uploads.items() if isinstance(file, Arena)}
        used_modes, used_arenas = {e.mode for e in settings.playlist}, {e.arena for e in settings.playlist}
        for name in used_modes - {*modes, *RULE_SETS}:
            raise FileError(clean(name), f"is no built-in mode; {suggest(name, RULE_SETS)}")
        for name in used_arenas - {*arenas, *ARENAS, ""}:
            raise FileError(clean(name), f"is no built-in arena; {suggest(name, ARENAS)}")
        if used_modes != {e.mode for e in self.settings.playlist}:  # 30 knock-outs would become 30 rounds
            settings.score_limit = request.score_limit or 0
        settings.time_limit = settings.time_limit and max(settings.time_limit, _SHORTEST_MATCH)
        settings.bots = min(settings.bots, self._most_bots)
        self._modes = {name: mode for name, mode in modes.items() if name in used_modes}
        self._arenas = {name: arena for name, arena in arenas.items() if name in used_arenas}
        self.position = 0 if "playlist" in changes else self.position
        self.settings = settings
        self.bots_are_chosen |= request.bots is not None
