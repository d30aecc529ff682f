"""Fragmentation and reassembly of an unreliable message that is too large for one datagram."""

import math
from typing import NamedTuple

from net.protocol.control import Fragment

FRAGMENT_BYTES = 1140  # leaves room in a datagram for a fragment's other fields
LIFETIME = 5.0  # seconds that an incomplete message is kept
MAX_INCOMPLETE = 8


class Fragmenter:
    """Sending the same payload again reuses its id, so pieces of several tries add up to one whole."""

    def __init__(self) -> None:
        self._id = 0
        self._last = b""

    def split(self, payload: bytes) -> list[Fragment]:
        if payload != self._last:
            self._id, self._last = self._id + 1, payload
        pieces = [payload[i : i + FRAGMENT_BYTES] for i in range(0, len(payload), FRAGMENT_BYTES)]
        return [Fragment(self._id, i, len(pieces), len(payload), piece) for i, piece in enumerate(pieces)]


class _Incomplete(NamedTuple):
    total: int
    expires: float
    pieces: dict[int, bytes]


class Reassembler:
    def __init__(self, largest: int) -> None:
        self._largest = largest
        self.incomplete: dict[int, _Incomplete] = {}  # oldest first

    def add(self, fragment: Fragment, now: float) -> bytes | None:
        """The whole payload, if this piece completes it. Pieces that do not fit are dropped."""
        total, index, count = fragment.total, fragment.index, fragment.count
        if total > self._largest or count != math.ceil(total / FRAGMENT_BYTES) or index >= count:
            return None
        if len(fragment.data) != min(FRAGMENT_BYTES, total - index * FRAGMENT_BYTES):
            return None
        self.incomplete = {id: each for id, each in self.incomplete.items() if each.expires > now}
        message = self.incomplete.setdefault(fragment.id, _Incomplete(total, now + LIFETIME, {}))
        if len(self.incomplete) > MAX_INCOMPLETE:
            del self.incomplete[next(iter(self.incomplete))]
        if message.total != total:
            return None
        message.pieces.setdefault(index, fragment.data)
        if len(message.pieces) < count:
            return None
        del self.incomplete[fragment.id]
        return b"".join(message.pieces[i] for i in range(count))
