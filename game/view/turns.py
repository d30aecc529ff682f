"""On a fast display, things take turns to choose their pictures. Every frame still puts each in its place.

Choosing costs far more than placing, and the eye follows a place more closely than it does a pose.
"""

from game.client.world import ClientWorld

_MUCH_NEWS = 2  # facts and events in a frame
_RATE, _BUSY_RATE = 58, 44  # the fewest rounds a second; at 144 frames a second, these make 72 and 48
_FAST = 1 / 110  # seconds; only frames shorter than this can spare their turns
_EASING = 0.1  # of the usual length of a frame, toward that of the latest


def is_eventful(world: ClientWorld) -> bool:
    return len(world.applied) + len(world.events) >= _MUCH_NEWS


class Turns:
    """It counts frames, so that things with consecutive numbers are spread evenly over them."""

    def __init__(self) -> None:
        self._frame = 0
        self._round = 1  # frames in which everything has had its turn
        self._usual = 1 / _RATE  # seconds
        self._passed = False

    def advance(self, dt: float, busy: bool, eventful: bool) -> None:
        """After a long frame, or one that took no time, it is everyone's turn.

        An eventful frame has enough to do, so it passes, unless the last one did.
        """
        rate = _BUSY_RATE if busy else _RATE
        self._usual += (min(dt or 1, 1 / _RATE) - self._usual) * _EASING
        self._round = max(int(1 / (rate * self._usual)), 1) if 0 < dt < 1 / _BUSY_RATE else 1
        self._passed = eventful and self._round > 1 and self._usual < _FAST and not self._passed
        self._frame += not self._passed

    def is_up(self, number: int) -> bool:
        return not (self._passed or (self._frame + number) % self._round)
