"""On a fast display, things take turns to choose their pictures. Every frame still puts each in its place.

Choosing costs far more than placing, and the eye follows a place more closely than it does a pose.
"""

from game.client.world import ClientWorld

_MUCH_NEWS = 2  # facts and events in a frame
_RATE, _BUSY_RATE = 72, 48  # turns a second
_SLOW, _FAST = 1 / 66, 1 / 110  # seconds: a longer frame takes every turn, and a shorter one may take none
_STAGGER = 0.382  # of a round; the golden ratio spreads any run of consecutive numbers evenly


def is_eventful(world: ClientWorld) -> bool:
    return len(world.applied) + len(world.events) >= _MUCH_NEWS


class Turns:
    def __init__(self) -> None:
        self._rounds = 0.0  # so far
        self._step = 1.0  # the share of a round that this frame takes

    def advance(self, dt: float, busy: bool, eventful: bool) -> None:
        """In a slow frame, or one that took no time, it is everyone's turn.

        An eventful frame has enough to do, so it passes, unless the last one did.
        """
        if not 0 < dt < _SLOW:
            self._step = 1
        elif eventful and dt < _FAST and self._step:
            self._step = 0
        else:
            self._step = dt * (_BUSY_RATE if busy else _RATE)
        self._rounds += self._step

    def is_up(self, number: int) -> bool:
        return (self._rounds + number * _STAGGER) % 1 < self._step
