"""Places that a fighter sets off by coming near, such as pickups, and a broad phase for them."""

from collections.abc import Iterable

from game.sim.motion import SLACK, Track
from game.sim.units import Point


class Spots:
    """Sorted along x, so that a search stops at the first that is beyond the track."""

    def __init__(self, places: Iterable[Point]) -> None:
        self._spots = sorted((x, y, index) for index, (x, y) in enumerate(places))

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
        margin, found = radius + SLACK, []
        left, right = left - margin, right + margin
        for x, y, index in self._spots:
            if x > left:
                if x > right:
                    break
                if top - margin < y < bottom + margin:
                    found.append(index)
        return found
