"""Stop-and-wait pacing. The book's servers take one read for one message, so two must never share a read."""

import math
from collections import deque

from game.client.book.messages import Heard, Hit, List, Move, Outgoing
from net import Failure, Reason

_GAP = 0.02  # seconds between any two, as the book's own client takes one read for one relay
_BLIND_GAP = 0.08  # seconds, beyond a round trip, after a message that has no answer
_NUDGE_TIME = 4.0  # seconds without an answer that may have been lost, after which List is asked
_GIVE_UP_TIME = 10.0
_OPENING = 16  # bytes


class TurnTaker:
    """Sends one message and awaits its echo, which proves that the server has read it.

    Hit has no echo, so a pause and then List follow it. If those two do meet, only the List is lost.
    """

    def __init__(self, address: str, patience: float) -> None:
        """The first message is List, and its reply is awaited for `patience` seconds."""
        self.opening = b""  # the first of what the server sent
        self.hung_up = False
        self._address = address
        self._patience = patience
        self._queue: deque[Outgoing] = deque()
        self._list_wanted = True
        self._unechoed: set[type] = {Hit}
        self._last: Outgoing | None = None
        self._unanswered: list[Outgoing] = []  # more than one only if the first may have no answer
        self._nudged = False
        self._sent_at = -math.inf
        self._written_at: float | None = -math.inf
        self._rtt = 0.0

    @property
    def waiting(self) -> bool:
        return bool(self._queue)

    def hold(self, message: Outgoing) -> None:
        if isinstance(message, List):
            self._list_wanted = True
        elif isinstance(message, Move) and self._queue and isinstance(self._queue[-1], Move):
            self._queue[-1] = message
        else:
            self._queue.append(message)

    def release(self, now: float) -> Outgoing | None:
        if self._written_at is None:  # pauses count from here, in case the write itself was held up
            self._written_at = now
        waited = now - self._written_at
        if self._unanswered:
            return self._chase(waited, now)
        if waited < _GAP:
            return None
        if self._list_wanted and (not self._queue or isinstance(self._last, Move | None)):
            return self._send(List(), now)
        return self._send(self._queue.popleft(), now) if self._queue else None

    def message_received(self, heard: Heard, now: float) -> float | None:
        answer = heard.message
        if not any(_answers(answer, question) for question in self._unanswered):
            return None
        first, *later = self._unanswered
        if self._nudged and not _answers(answer, first):
            self._unechoed.add(type(first))  # this server relays it to the others only
        if later and not self._nudged and not isinstance(answer, List):
            self._unanswered = later
            return None
        self._unanswered, self._nudged, self._patience = [], False, _GIVE_UP_TIME
        self._rtt = min(now - self._sent_at, 1.0)
        return self._sent_at

    def data_received(self, data: bytes) -> None:
        self.opening += data[: _OPENING - len(self.opening)]
        self.hung_up |= not data

    def _chase(self, waited: float, now: float) -> Outgoing | None:
        if waited >= self._patience:
            sentence = f"{self._address} has stopped answering; check that it is running, and join again."
            raise Failure(Reason.TIMED_OUT, sentence)
        if type(self._last) in self._unechoed:
            return self._send(List(), now) if waited >= _BLIND_GAP + self._rtt else None
        if waited >= _NUDGE_TIME and not self._nudged and not isinstance(self._unanswered[0], List):
            self._nudged = True
            return self._send(List(), now)
        return None

    def _send(self, message: Outgoing, now: float) -> Outgoing:
        self._unanswered.append(message)
        self._last, self._sent_at, self._written_at = message, now, None
        self._list_wanted &= not isinstance(message, List)
        return message


def _answers(answer: object, question: Outgoing) -> bool:
    return type(answer) is type(question) and getattr(answer, "desc", "") == getattr(question, "desc", "")
