"""The requests that wait for a party's tick. Members take turns, so none can keep the others waiting."""

from collections import deque
from collections.abc import Iterator

from game.messages import Pause
from game.messages.party import PartyRequest
from game.server.rooms.seat import Seat
from net import Reason

MOST_WAITING = 256  # from one member; a full playlist of the longest files is 145


class RequestQueue:
    def __init__(self) -> None:
        self._waiting: dict[Seat, deque[PartyRequest | Pause]] = {}  # in the order of their turns

    def add(self, seat: Seat, request: PartyRequest | Pause) -> None:
        waiting = self._waiting.setdefault(seat, deque())
        waiting.append(request)
        if len(waiting) > MOST_WAITING:
            sentence = "You sent messages faster than the server allows; slow down and join again."
            seat.peer.close(Reason.TOO_FAST, sentence)

    def take_turns(self) -> Iterator[tuple[Seat, PartyRequest | Pause]]:
        """Removes each request as it is yielded. Those of a member whose session has ended are dropped."""
        while self._waiting:
            seat = next(iter(self._waiting))
            waiting = self._waiting.pop(seat)
            if not seat.peer.ended:
                if len(waiting) > 1:
                    self._waiting[seat] = waiting
                yield seat, waiting.popleft()
