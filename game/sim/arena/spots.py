"""Places that a fighter sets off by coming near, such as pickups, and a broad phase for them."""

from bisect import bisect
from collections.abc import Iterable

from game.sim.motion import SLACK, Track
from game.sim.units import Point


class Spots:
    """Sorted along x, so that only those in the strip that a track spans are looked at."""

    def __init__(self, places: Iterable[Point]) -> None:
        self._spots = sorted((x, y, index) for index, (x, y) in enumerate(places))
        self._xs = [x for x, _, _ in self._spots]

    def near(self, track: Track, since: float, radius: float) -> list[int]:
        """The index of each that the track comes within `radius` of from then on, and perhaps some others."""
        leg = track[number := len(track) - 1]
        left = right = leg.x1
        top = bottom = leg.y1
        while True:  # backwards; each leg is left where the next begins
            x, y = leg.x0, leg.y0
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
            if leg.start <= since or not number:
                break
            leg = track[number := number - 1]
        margin, xs, found = radius + SLACK, self._xs, []
        for _, y, index in self._spots[bisect(xs, left - margin) : bisect(xs, right + margin)]:
            if top - margin < y < bottom + margin:
                found.append(index)
        return found
