"""The container format of a replay: checksummed blocks, whatever they hold.

    signature   "BRAWL REPLAY ", the version in decimal, a line feed

Version 2 goes on with blocks: the header's, one for each chapter, and one that marks the end.

    block       MARKER, the CRC-32 of the rest, then a record
    record      a 4-byte length, then as many bytes

A chapter's block holds its span as a record, and then its packed facts. Numbers are big-endian.
After a block that fails its check, reading goes on at the next marker.
"""

import re
import zlib
from dataclasses import dataclass, field

VERSION = 2
SIGNATURE = b"BRAWL REPLAY %d\n" % VERSION
MARKER = b"\xb7BRL"
LARGEST_PART = 2**20  # bytes, unpacked
_NUMBER = 4  # bytes
_MOST_TRIES = 100  # at reading on after damage, since each can cost a pass over much of the file


@dataclass
class Parts:
    header: bytes | None = None
    chapters: list[tuple[bytes, bytes]] = field(default_factory=list)  # each span, and its packed facts
    damaged_before: set[int] = field(default_factory=set)  # indexes of chapters; one more for the end
    cut: bool = False


def version_of(first_line: bytes) -> int | None:
    signature = re.fullmatch(rb"BRAWL REPLAY ([1-9]\d*)\n", first_line)
    return int(signature[1]) if signature else None


def opening(header: bytes) -> bytes:
    return SIGNATURE + _block(header)


def chapter(span: bytes, packed: bytes) -> bytes:
    return _block(_record(span) + packed)


def ending() -> bytes:
    return _block(b"")


def decompress(packed: bytes) -> bytes:
    """Raises zlib.error."""
    unpacker = zlib.decompressobj()
    payload = unpacker.decompress(packed, LARGEST_PART)
    if not unpacker.eof or unpacker.unused_data:
        raise zlib.error("a chapter is too large, or does not end where it should")
    return payload


def _record(payload: bytes) -> bytes:
    return len(payload).to_bytes(_NUMBER) + payload


def _block(payload: bytes) -> bytes:
    record = _record(payload)
    return MARKER + zlib.crc32(record).to_bytes(_NUMBER) + record


def record_at(data: bytes, start: int) -> tuple[bytes | None, int]:
    """The record's payload, or None if it is cut short, and the offset at which it ends."""
    end = start + _NUMBER + int.from_bytes(data[start : start + _NUMBER])
    return data[start + _NUMBER : end] if end <= len(data) else None, end


def split(body: bytes, most_chapters: int) -> Parts:
    """`body` is what follows the signature. Reading stops once there are more than `most_chapters`."""
    parts, start, tries = Parts(cut=True), 0, 0
    while len(parts.chapters) <= most_chapters:
        payload, end = record_at(body, start + len(MARKER) + _NUMBER)
        if payload is None or _block(payload) != body[start:end]:
            start, tries = body.find(MARKER, start + 1), tries + 1
            if start < 0:  # nothing follows, as after a crash
                break
            parts.damaged_before.add(len(parts.chapters))
            if parts.header is None or tries == _MOST_TRIES:
                break
            continue
        start = end
        if parts.header is None:
            parts.header = payload
        elif payload:
            span, span_end = record_at(payload, 0)
            parts.chapters.append((span or b"", payload[span_end:]))
        else:
            parts.cut = False
            break
    return parts
