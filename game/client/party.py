"""A member's view of its party, and all that it can ask of it.

No call waits for its answer, which comes with a later `Player.update`. The server checks each one, and says
why not in a notice: see `Connection.lines`.
"""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from game.client.invite import Invite
from game.common.choices import Level
from game.common.files import suggest
from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean
from game.messages import WIRE, Pause
from game.messages.party import (
    LONGEST_PLAYLIST,
    MOST_UPLOADS,
    UPLOAD_PIECE,
    ChangeSelf,
    Configure,
    MemberInfo,
    PartySettings,
    PartyState,
    PlaylistEntry,
    Power,
    Standing,
    Upload,
    UsePower,
)
from game.sim.catalogue import ARENAS, RULE_SETS, built_in_name, load_arena, load_rules
from net import Message, ProtocolError, parse_address

if TYPE_CHECKING:
    from game.client.native import NativeConnection

File = str | os.PathLike[str]  # a built-in name or a path


class Party:
    def __init__(self, connection: "NativeConnection", state: PartyState) -> None:
        self.addresses = [parse_address(connection.address)]  # for the invite; a host puts its own here
        self._connection = connection
        self.take_state(state)

    def take_state(self, state: PartyState) -> None:
        people: list[MemberInfo | Standing] = [*state.members, *state.standings]
        for person in people:
            person.name = clean(person.name, NAME_LIMIT) or "?"
        for entry in state.settings.playlist:
            entry.mode, entry.arena = clean(entry.mode), clean(entry.arena)
        self.state = state

    @property
    def members(self) -> tuple[MemberInfo, ...]:
        return self.state.members

    @property
    def me(self) -> MemberInfo | None:
        return next((member for member in self.members if member.id == self.state.you), None)

    @property
    def owner(self) -> MemberInfo | None:
        return next((member for member in self.members if member.id == self.state.owner), None)

    @property
    def is_owner(self) -> bool:
        return self.state.you == self.state.owner

    @property
    def awaited(self) -> list[MemberInfo]:
        """The players who are not ready, apart from the owner."""
        return [m for m in self.members if not (m.ready or m.watching or m.id == self.state.owner)]

    @property
    def settings(self) -> PartySettings:
        return self.state.settings

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.state.standings

    @property
    def locked(self) -> bool:
        return self.state.locked

    @property
    def invite(self) -> str:
        """Empty for anyone but the owner."""
        connection, secret = self._connection, self.state.secret
        invite = Invite(tuple(self.addresses), connection.room, connection.net.server_fingerprint, secret)
        return invite.line if secret else ""

    # For every member.

    def choose_team(self, team: int) -> None:
        """1 or 2, or 0 for whichever side is short. Outside the lobby, it counts from the next match."""
        self._send(ChangeSelf(team=team))

    def choose_colour(self, colour: int) -> None:
        self._send(ChangeSelf(colour=colour))

    def rename(self, name: str) -> None:
        if not clean(name):
            raise ValueError("a name needs a visible character")
        self._send(ChangeSelf(name=clean(name, NAME_LIMIT)))

    def set_ready(self, ready: bool = True) -> None:
        self._send(ChangeSelf(ready=ready))

    def watch(self) -> None:
        self._send(ChangeSelf(watch=True))

    def play(self) -> None:
        self._connection.ask_for_fighter()

    # For the owner.

    def configure(
        self,
        *,
        mode: File | None = None,
        arena: File | None = None,
        playlist: Sequence[tuple[File, File]] | None = None,
        score_limit: int | None = None,
        time_limit: int | None = None,
        bots: int | None = None,
        bot_level: str | None = None,
        against_bots: bool | None = None,
    ) -> None:
        """For the next match. Raises FileError for a wrong file, and ValueError for a wrong value."""
        if playlist is not None and (mode, arena) != (None, None):
            raise ValueError("give either a playlist, or a mode and an arena")
        if playlist is not None and not 0 < len(playlist) <= LONGEST_PLAYLIST:
            raise ValueError(f"a playlist has 1 to {LONGEST_PLAYLIST} entries")
        level: Any = bot_level and built_in_name(bot_level, list(Level))
        if bot_level is not None and not level:
            raise ValueError(f"there is no bot level {bot_level!r}; {suggest(bot_level, list(Level))}")
        files = _Files(self.settings)
        request = Configure(
            None if mode is None else files.mode(mode),
            None if arena is None else files.arena(arena),
            (playlist and tuple(PlaylistEntry(files.mode(m), files.arena(a)) for m, a in playlist)) or None,
            score_limit,
            time_limit,
            bots,
            level,
            against_bots,
        )
        self._send(*files.pieces(), request)

    def start(self) -> None:
        self._send(UsePower(Power.START))

    def rematch(self) -> None:
        """Play the last match's mode and arena again."""
        self._send(UsePower(Power.REMATCH))

    def end_match(self) -> None:
        self._send(UsePower(Power.END))

    def pause(self, paused: bool = True) -> None:
        self._send(Pause(paused))

    def kick(self, member: int) -> None:
        self._send(UsePower(Power.KICK, member))

    def ban(self, member: int) -> None:
        """For as long as the party lasts."""
        self._send(UsePower(Power.BAN, member))

    def lock(self, locked: bool = True) -> None:
        self._send(UsePower(Power.LOCK if locked else Power.UNLOCK))

    def hand_over(self, member: int) -> None:
        self._send(UsePower(Power.HAND_OVER, member))

    def renew_invite(self) -> None:
        self._send(UsePower(Power.RENEW_INVITE))

    def _send(self, *messages: Message) -> None:
        """The server would hang up on a value that is out of range, so the last is checked here first."""
        try:
            WIRE.codec.decode(WIRE.codec.encode(messages[-1]))
        except (ProtocolError, TypeError) as error:
            raise ValueError(str(error)) from None
        for message in messages:
            self._connection.net.send(message)


def shared_name(path: Path, suffix: str) -> str:
    """Everyone sees the name, so it has no folder. Its suffix keeps it apart from built-in ones."""
    return clean(path.stem, ROOM_LIMIT) + suffix


class _Files:
    """Turns the modes and arenas of one `configure` into names, and collects the files to send up."""

    def __init__(self, settings: PartySettings) -> None:
        self._sent_before = {name for entry in settings.playlist for name in (entry.mode, entry.arena)}
        self._texts: dict[str, tuple[bool, str]] = {}

    def mode(self, file: File) -> str:
        return self._name(os.fspath(file), RULE_SETS, False, lambda path: load_rules(path).text)

    def arena(self, file: File) -> str:
        return os.fspath(file) and self._name(
            os.fspath(file), ARENAS, True, lambda path: load_arena(path).text
        )

    def pieces(self) -> list[Upload]:
        if len(self._texts) > MOST_UPLOADS:
            raise ValueError(f"a playlist may use up to {MOST_UPLOADS} files")
        return [
            Upload(is_arena, name, text[start : start + UPLOAD_PIECE], start + UPLOAD_PIECE >= len(text))
            for name, (is_arena, text) in self._texts.items()
            for start in range(0, len(text), UPLOAD_PIECE)
        ]

    def _name(self, path: str, built_in: Sequence[str], is_arena: bool, read: Callable[[str], str]) -> str:
        if word := built_in_name(path, built_in):
            return word
        if path in self._sent_before and not Path(path).exists():
            return path
        file, suffix = (is_arena, read(path)), ".txt" if is_arena else ".toml"
        stem = shared_name(Path(path), "")
        while self._texts.setdefault(stem + suffix, file) != file:  # two files of one name, in two folders
            stem += "+"
        return stem + suffix
