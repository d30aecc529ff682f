"""The messages of parties, and of votes in public rooms."""

from enum import StrEnum, auto
from typing import Annotated

from game.common.choices import Level
from game.sim.facts import ScoreLimit, TimeLimit
from game.sim.units import MOST_FIGHTERS, Colour, Count, FighterId, Team
from net import Message, Range, Size, message

SECRET_BYTES = 13
LONGEST_PLAYLIST = 16
MOST_UPLOADS = 8  # rule sets and arenas that one playlist may use
UPLOAD_PIECE = 900  # characters; at four bytes each, that fits a client's largest message
MOST_STANDINGS = 64
MOST_CANDIDATES = 4

Name = Annotated[str, Size(64)]
Secret = Annotated[bytes, Size(SECRET_BYTES)]  # empty for none
BotCount = Annotated[int, Range(0, MOST_FIGHTERS)]


class Power(StrEnum):
    """What only the owner may do, besides `Configure`, `Upload` and `Pause`."""

    START = auto()
    REMATCH = auto()
    END = auto()
    KICK = auto()
    BAN = auto()
    LOCK = auto()
    UNLOCK = auto()
    HAND_OVER = auto()
    RENEW_INVITE = auto()


@message(0)
class PlaylistEntry(Message):
    """Each is a built-in name, or the name of an `Upload`."""

    mode: Name
    arena: Name = ""  # empty for the mode's usual arenas in turn


Playlist = Annotated[tuple[PlaylistEntry, ...], Size(LONGEST_PLAYLIST, 1)]


# From a client.


@message(6)
class Configure(Message):
    """For the next match. What is None stays as it is. A mode or an arena replaces the playlist."""

    mode: Name | None = None
    arena: Name | None = None
    playlist: Playlist | None = None
    score_limit: ScoreLimit | None = None
    time_limit: TimeLimit | None = None
    bots: BotCount | None = None
    bot_level: Level | None = None
    against_bots: bool | None = None


@message(7)
class Upload(Message):
    """A piece of a rule set or an arena, which the next `Configure` may name."""

    is_arena: bool
    name: Name
    text: Annotated[str, Size(UPLOAD_PIECE)]
    last: bool


@message(8)
class UsePower(Message):
    power: Power
    member: Count = 0  # for those that concern one


@message(9)
class ChangeSelf(Message):
    """Any member may send this. What is None stays as it is."""

    name: Name | None = None
    colour: Colour | None = None
    team: Team | None = None  # 0 for whichever side is short
    ready: bool | None = None
    watch: bool | None = None
    next_order: Count = 0  # with `watch` false, the number that the client's next order will have


@message(10)
class Vote(Message):
    candidate: Annotated[int, Range(0, MOST_CANDIDATES - 1)]


# From the server.


@message(0)
class PartySettings(Message):
    playlist: Playlist
    score_limit: ScoreLimit = 0
    time_limit: TimeLimit = 0
    bots: BotCount = 0
    bot_level: Level = Level.NORMAL
    against_bots: bool = False


@message(0)
class MemberInfo(Message):
    id: Count  # its fighter's; a watcher has one that no fighter can have
    name: Name
    team: Team  # the one chosen
    ready: bool
    watching: bool
    away: bool


@message(0)
class Standing(Message):
    name: Name
    wins: Count = 0
    knock_outs: Count = 0
    matches: Count = 0


@message(27)
class PartyState(Message):
    """Sent to each member before `Joined`, and after every change."""

    you: Count
    owner: Count
    secret: Secret  # only the owner is told
    locked: bool
    size: Count  # seats for players; bots need none
    settings: PartySettings
    upcoming: Count  # the playlist's entry that is played next
    members: Annotated[tuple[MemberInfo, ...], Size(2048)]
    standings: Annotated[tuple[Standing, ...], Size(MOST_STANDINGS)]  # the best first


@message(28)
class Seated(Message):
    """A watcher has been given the fighter that it asked for."""

    id: FighterId


@message(0)
class Candidate(Message):
    mode: Name
    arena: Name
    votes: Count


@message(29)
class Ballot(Message):
    """What a public room may play next. It is sent with the results, and after every vote."""

    candidates: Annotated[tuple[Candidate, ...], Size(MOST_CANDIDATES)]  # the first wins a tie


PartyRequest = Configure | Upload | UsePower | ChangeSelf
