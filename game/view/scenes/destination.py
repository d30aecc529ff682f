"""Where the player wants to play. A retry copies it with one field changed, such as the password."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from game.client import discovery
from game.client.invite import Invite

if TYPE_CHECKING:
    from game.tools.lesson import Lesson


@dataclass(frozen=True)
class OwnServer:
    arguments: tuple[str, ...]  # for `brawl serve`
    hosted: bool = False  # open to others; otherwise it listens on loopback only
    port: int = 0  # the one that the host asked for, or 0
    # Shows where a host can go if their router will not open the port.
    offer_public_server: Callable[[], None] = lambda: None
    bot_files: tuple[Path, ...] = ()  # the user's own, to seat in it

    @property
    def ports(self) -> tuple[int, ...]:
        """In the order to try them: the one asked for, those that Join searches, and any free one."""
        asked = [self.port] if self.port else []
        return tuple(dict.fromkeys([*asked, *(discovery.PORTS if self.hosted else ()), 0]))


@dataclass(frozen=True)
class Destination:
    address: str = ""
    own: OwnServer | None = None  # to start, in place of an address
    wire: str = "brawl"
    password: str = field(default="", repr=False)
    name: str = ""  # overrides the one in the settings
    room: str | None = ""  # empty for any with a free seat; None shows the list
    watch: bool = False
    lesson: "Lesson | None" = None  # a made-up bad link to play over
    character: str = ""  # overrides the one that the look in the settings picks
    briefing: bool = False  # whether the match waits for a newcomer to read the controls
    invite: Invite | None = None  # in place of an address, a password and a room
    private: bool = False  # whether to open the room as a party

    @property
    def hosted(self) -> bool:
        return bool(self.own and self.own.hosted)

    def by_invite(self, invite: Invite) -> "Destination":
        """The same player, on their way to that party."""
        return Destination(
            name=self.name, watch=self.watch, character=self.character, briefing=self.briefing, invite=invite
        )
