"""The replay format.

    signature   "BRAWL REPLAY ", the version in decimal, a line feed
    record      Header
    then, for every few seconds:
    record      Span
    record      Chapter, compressed with zlib

A record is a 4-byte big-endian length and a message of `net.schema`. Chapters stand alone, so a file
that is cut anywhere plays up to the cut, and a seek unpacks only one.
"""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

from game.common.text import ROOM_LIMIT, clean
from game.sim.facts import Fact, PhaseChanged, Staged
from game.sim.units import FighterId, Instant
from net.errors import ProtocolError
from net.schema import Message, Range, Registry, Size, message

VERSION = 1
SIGNATURE = b"BRAWL REPLAY %d\n" % VERSION
MOST_BYTES = 32 * 2**20
MOST_CHAPTER_BYTES = 2**20  # unpacked
MOST_CHAPTERS = 4000
LONGEST = 2 * 3600 * 1000  # ms
MOST_KNOCK_OUTS = 256  # marked in a span
_MOST_PHASES = 32  # in a chapter; each touches every fighter
_PREFIX = 4

M = TypeVar("M", bound=Message)


@message(0)
class Header(Message):
    mode: Annotated[str, Size(64)]
    arena: Annotated[str, Size(64)]
    recorded: Annotated[int, Range(0, 2**32)]  # seconds since 1970
    subject: FighterId  # whose window it was; NOBODY for a watcher's


@message(1)
class Span(Message):
    """What the seek bar needs of a chapter."""

    start: Instant
    end: Instant
    knock_outs: Annotated[tuple[Instant, ...], Size(MOST_KNOCK_OUTS)]


@message(2)
class Chapter(Message):
    keyframe: tuple[Fact, ...]  # builds the world as it stood at the span's start
    facts: tuple[Fact, ...]


CODEC = Registry(Header, Span, Chapter)


class Fault(StrEnum):
    UNREADABLE = "cannot be read"
    FOREIGN = "is not a Brawl replay"
    OTHER_VERSION = "was recorded by a later Brawl; update Brawl to watch it"
    TOO_LARGE = f"is past the limit for a replay ({MOST_BYTES // 2**20} MiB, {LONGEST // 3_600_000} hours)"
    EMPTY = "was cut off before anything happened"
    DAMAGED = "is damaged"


class ReplayError(ValueError):
    def __init__(self, path: Path, fault: Fault, cause: object = None) -> None:
        super().__init__(f"{path} {fault}" + (f" ({clean(str(cause))})." if cause else "."))
        self.path = path
        self.fault = fault


@dataclass(frozen=True)
class Replay:
    """Instants are the room's, in ms."""

    path: Path
    header: Header
    spans: list[Span]
    packed: list[bytes]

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
        unpacker = zlib.decompressobj()
        try:
            payload = unpacker.decompress(self.packed[index], MOST_CHAPTER_BYTES)
            if not unpacker.eof:
                raise ProtocolError("a chapter is unfinished or too large")
            chapter = _decode(Chapter, payload)
            kinds = [type(fact) for fact in chapter.keyframe + chapter.facts]
            if not chapter.keyframe or kinds[0] is not Staged or kinds.count(Staged) > 1:
                raise ProtocolError("a chapter must set one stage, at its start")
            if kinds.count(PhaseChanged) > _MOST_PHASES:
                raise ProtocolError("a chapter has too many phases")
        except (zlib.error, ProtocolError) as error:
            raise ReplayError(self.path, Fault.DAMAGED, error) from error
        return chapter


def record(payload: bytes) -> bytes:
    return len(payload).to_bytes(_PREFIX) + payload


def load(path: Path) -> Replay:
    """Raises ReplayError."""
    records = _records(_read_body(path))
    spans: list[Span] = []
    packed: list[bytes] = []
    try:
        header = _decode(Header, next(records))
    except StopIteration:
        raise ReplayError(path, Fault.EMPTY) from None
    except ProtocolError as error:
        raise ReplayError(path, Fault.DAMAGED, error) from error
    for first, second in zip(records, records, strict=False):
        try:
            span = _decode(Span, first)
        except ProtocolError:
            break  # a crash can leave zeros or stale bytes after the last good chapter
        if not (spans[-1].end if spans else 0) <= span.start <= span.end:
            raise ReplayError(path, Fault.DAMAGED, "time runs backwards")
        spans.append(span)
        packed.append(second)
        if len(spans) > MOST_CHAPTERS or span.end - spans[0].start > LONGEST:
            raise ReplayError(path, Fault.TOO_LARGE)
    if not spans:
        raise ReplayError(path, Fault.EMPTY)
    header.mode, header.arena = clean(header.mode, ROOM_LIMIT), clean(header.arena, ROOM_LIMIT)
    return Replay(path, header, spans, packed)


def _read_body(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            first_line = file.readline(2 * len(SIGNATURE))
            if first_line != SIGNATURE:
                ours = re.fullmatch(rb"BRAWL REPLAY \d+\n", first_line)
                raise ReplayError(path, Fault.OTHER_VERSION if ours else Fault.FOREIGN)
            body = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise ReplayError(path, Fault.UNREADABLE, error.strerror) from error
    if len(body) > MOST_BYTES:
        raise ReplayError(path, Fault.TOO_LARGE)
    return body


def _records(body: bytes) -> Iterator[bytes]:
    """Those that are whole."""
    start = 0
    while (end := start + _PREFIX + int.from_bytes(body[start : start + _PREFIX])) <= len(body):
        yield body[start + _PREFIX : end]
        start = end


def _decode(kind: type[M], payload: bytes) -> M:
    if len(payload) > MOST_CHAPTER_BYTES or not isinstance(decoded := CODEC.decode(payload), kind):
        raise ProtocolError(f"a {kind.__name__} is missing")
    return decoded
