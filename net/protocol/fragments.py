"""Carries an unreliable message that is too large for one datagram."""

import math
from dataclasses import dataclass, field

from net.protocol.control import Fragment

PIECE = 1140  # leaves room in a datagram for a fragment's other fields
LIFETIME = 5.0  # seconds that an unfinished message is kept
MOST_UNFINISHED = 8


class Cutter:
    """Sending the same payload again reuses its id, so pieces of several tries add up to one whole."""

    def __init__(self) -> None:
        self._id = 0
        self._last = b""

    def cut(self, payload: bytes) -> list[Fragment]:
        if payload != self._last:
            self._id, self._last = self._id + 1, payload
        count = math.ceil(len(payload) / PIECE)
        return [
            Fragment(self._id, i, count, len(payload), payload[i * PIECE : (i + 1) * PIECE])
            for i in range(count)
        ]


@dataclass(slots=True)
class _Unfinished:
    total: int
    expires: float
    pieces: dict[int, bytes] = field(default_factory=dict)


class Reassembler:
    def __init__(self, largest: int) -> None:
        self._largest = largest
        self.unfinished: dict[int, _Unfinished] = {}  # oldest first

    def add(self, fragment: Fragment, now: float) -> bytes | None:
        """The whole payload, if this piece completes it. Pieces that do not fit are dropped."""
        total, index, count = fragment.total, fragment.index, fragment.count
        if total > self._largest or count != math.ceil(total / PIECE) or index >= count:
            return None
        if len(fragment.data) != min(PIECE, total - index * PIECE):
            return None
        self.expire(now)
        message = self.unfinished.setdefault(fragment.id, _Unfinished(total, now + LIFETIME))
        if len(self.unfinished) > MOST_UNFINISHED:
            del self.unfinished[next(iter(self.unfinished))]
        if message.total != total:
            return None
        message.pieces.setdefault(index, fragment.data)
        if len(message.pieces) < count:
            return None
        del self.unfinished[fragment.id]
        return b"".join(message.pieces[i] for i in range(count))

    def expire(self, now: float) -> None:
        for id in [id for id, message in self.unfinished.items() if message.expires <= now]:
            del self.unfinished[id]
