"""What a replay holds: a Header, and for every few seconds a Span and a Chapter.

Each is a message of `net.wires.schema`, and `container` says how they lie in the file. Chapters stand alone,
so a seek unpacks only one, and a file that is cut or damaged loses only the chapters concerned.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from game.client.replay import container, format_1
from game.common.phrases import N_
from game.common.text import ROOM_LIMIT, clean
from game.sim.facts import Entered, Fact, KnockedOut, Left, MatchStarted, PhaseChanged, Restyled, Summoned
from game.sim.units import FighterId, Instant
from net.errors import ProtocolError
from net.wires.schema import Message, Range, Registry, Size, message

MOST_BYTES = 32 * 2**20
MOST_CHAPTERS = 4000
LONGEST = 2 * 3600 * 1000  # ms
MOST_KNOCK_OUTS = 256  # marked in a span
_MOST_LEFT = 32  # named in a span
_HEADER_BYTES = 1024  # more than any header takes
_MOST_PHASES = 32  # in a chapter; each touches every fighter
_LOST = b""  # stands for the packed facts of a chapter that could not be found

M = TypeVar("M", bound=Message)


@message(0)
class Header(Message):
    mode: Annotated[str, Size(64)]
    arena: Annotated[str, Size(64)]
    recorded: Annotated[int, Range(0, 2**32)]  # seconds since 1970
    subject: FighterId  # whose window it was; NOBODY for a watcher's


@message(1)
class BareSpan(Message):
    """A Span as version 1 has it."""

    start: Instant
    end: Instant
    knock_outs: Annotated[tuple[Instant, ...], Size(MOST_KNOCK_OUTS)]


@message(3)
class Span(Message):
    """What the seek bar and the list of replays need of a chapter."""

    start: Instant
    end: Instant
    knock_outs: Annotated[tuple[Instant, ...], Size(MOST_KNOCK_OUTS)]
    left: Annotated[tuple[Annotated[str, Size(32)], ...], Size(_MOST_LEFT)] = ()  # names of people


@message(2)
class Chapter(Message):
    keyframe: tuple[Fact, ...]  # builds the world as it stood at the span's start
    facts: tuple[Fact, ...]


CODEC = Registry(Header, BareSpan, Span, Chapter)


class Fault(StrEnum):
    UNREADABLE = N_("{file} cannot be read.")
    FOREIGN = N_("{file} is not a Brawl replay.")
    OTHER_VERSION = N_("{file} needs a later Brawl. Update to watch it.")
    TOO_LARGE = N_("{file} is too large for a replay.")
    EMPTY = N_("{file} was cut off before anything happened.")
    CUT = N_("{file} was cut short. It plays up to the cut.")
    DAMAGED = N_("{file} is damaged.")


class ReplayError(ValueError):
    def __init__(self, path: Path, fault: Fault, cause: object = None) -> None:
        sentence = fault.format(file=path)
        super().__init__(f"{sentence.removesuffix('.')} ({clean(str(cause))})." if cause else sentence)
        self.path = path
        self.fault = fault


@dataclass(frozen=True)
class Replay:
    """Instants are the room's, in ms."""

    path: Path
    header: Header
    spans: list[Span]
    packed: list[bytes]
    version: int
    fault: Fault | None  # CUT or DAMAGED, if part of the recording is known to be missing

    @property
    def start(self) -> int:
        return self.spans[0].start

    @property
    def end(self) -> int:
        return self.spans[-1].end

    @property
    def knock_outs(self) -> list[int]:
        return [at for span in self.spans for at in span.knock_outs if self.start <= at <= self.end]

    def chapter(self, index: int) -> Chapter:
        """Raises ReplayError: a chapter is checked only when it is needed."""
        if self.packed[index] == _LOST:
            raise ReplayError(self.path, Fault.DAMAGED, "a chapter is lost")
        try:
            span, payload = self.spans[index], container.decompress(self.packed[index])
            if self.version == 1:
                chapter = Chapter(*format_1.read_chapter(payload, span.start, span.end, _MOST_PHASES))
            else:
                chapter = _decode(Chapter, payload)
            kinds = [type(fact) for fact in chapter.keyframe + chapter.facts]
            if not chapter.keyframe or kinds[0] is not MatchStarted or kinds.count(MatchStarted) > 1:
                raise ProtocolError("a chapter must start one match, at its start")
            if kinds.count(PhaseChanged) > _MOST_PHASES:
                raise ProtocolError("a chapter has too many phases")
            if span.knock_outs != knock_outs_in(chapter.keyframe, chapter.facts):
                raise ProtocolError("a chapter does not match its span")
        except (zlib.error, ProtocolError) as error:
            raise ReplayError(self.path, Fault.DAMAGED, error) from error
        return chapter


def knock_outs_in(keyframe: Sequence[Fact], facts: Sequence[Fact]) -> tuple[int, ...]:
    """As a Span lists them. Those of a cooperative mode's enemies are too many to mark."""
    enemies = {fact.id for fact in (*keyframe, *facts) if type(fact) is Summoned}
    marked = (fact.at for fact in facts if type(fact) is KnockedOut and fact.id not in enemies)
    return tuple(marked)[:MOST_KNOCK_OUTS]


def people_who_left(facts: Iterable[Fact]) -> tuple[str, ...]:
    """As a Span lists them. `facts` must begin with a keyframe."""
    people: dict[int, str] = {}
    left = []
    for fact in facts:
        if (type(fact) is Entered and not fact.bot) or (type(fact) is Restyled and fact.id in people):
            people[fact.id] = fact.name
        elif type(fact) is Left and fact.id in people:
            left.append(people.pop(fact.id))
    return tuple(left[:_MOST_LEFT])


def read_header(path: Path) -> Header:
    """Reads only the start of the file. Raises ReplayError."""
    _version, parts = _read(path, _HEADER_BYTES)
    return _header(path, parts)


def load(path: Path) -> Replay:
    """Raises ReplayError. What is lost to damage becomes a chapter that raises it when it is reached."""
    version, parts = _read(path, MOST_BYTES + 1)
    header = _header(path, parts)
    chapters = _chapters(path, parts)
    spans, packed = [span for span, _ in chapters], [facts for _, facts in chapters]
    if len(parts.chapters) > MOST_CHAPTERS or spans[-1].end - spans[0].start > LONGEST:
        raise ReplayError(path, Fault.TOO_LARGE, f"the limit is {LONGEST // 3_600_000} hours")
    fault = Fault.DAMAGED if _LOST in packed else Fault.CUT if parts.cut else None
    return Replay(path, header, spans, packed, version, fault)


def _header(path: Path, parts: container.Parts) -> Header:
    if parts.header is None:
        raise ReplayError(path, Fault.DAMAGED if parts.damaged_before else Fault.EMPTY)
    try:
        header = _decode(Header, parts.header)
    except ProtocolError as error:
        raise ReplayError(path, Fault.DAMAGED, error) from error
    header.mode, header.arena = clean(header.mode, ROOM_LIMIT), clean(header.arena, ROOM_LIMIT)
    return header


def _read(path: Path, most: int) -> tuple[int, container.Parts]:
    """The version, and the parts in the first `most` bytes after the signature."""
    try:
        with path.open("rb") as file:
            version = container.version_of(file.readline(2 * len(container.SIGNATURE)))
            if not version or version > container.VERSION:
                raise ReplayError(path, Fault.OTHER_VERSION if version else Fault.FOREIGN)
            body = file.read(most)
    except OSError as error:
        raise ReplayError(path, Fault.UNREADABLE, error.strerror) from error
    if len(body) > MOST_BYTES:
        raise ReplayError(path, Fault.TOO_LARGE, f"the limit is {MOST_BYTES >> 20} MiB")
    split = format_1.split if version == 1 else container.split
    return version, split(body, MOST_CHAPTERS)


def _chapters(path: Path, parts: container.Parts) -> list[tuple[Span, bytes]]:
    """At least one, and with no time between them. One that is lost at either end counts as 1 ms."""
    chapters: list[tuple[Span, bytes]] = []
    damaged_before = set(parts.damaged_before)
    for index, (encoded, packed) in enumerate(parts.chapters):
        try:
            span = _span(encoded)
        except ProtocolError:
            damaged_before.add(index + 1)
            continue
        reached = chapters[-1][0].end if chapters else span.start - (index in damaged_before)
        if not reached <= span.start <= span.end:
            raise ReplayError(path, Fault.DAMAGED, "time runs backwards")
        if reached < span.start:
            chapters.append((Span(reached, span.start, ()), _LOST))
        chapters.append((span, packed))
    if not chapters:
        raise ReplayError(path, Fault.DAMAGED if damaged_before else Fault.EMPTY)
    if len(parts.chapters) in damaged_before:
        end = chapters[-1][0].end
        chapters.append((Span(end, end + 1, ()), _LOST))
    return chapters


def _span(encoded: bytes) -> Span:
    span = _decode(Message, encoded)
    if isinstance(span, BareSpan):
        return Span(span.start, span.end, span.knock_outs)
    if isinstance(span, Span):
        return span
    raise ProtocolError("a Span is missing")


def _decode(kind: type[M], payload: bytes) -> M:
    if len(payload) > container.LARGEST_PART or not isinstance(decoded := CODEC.decode(payload), kind):
        raise ProtocolError(f"a {kind.__name__} is missing")
    return decoded
