"""The two instants that a client shows, kept steady against a wobbling link.

Messages take time, so no client can show the server's present. Its own fighter runs ahead of the server, so
that an order arrives just before it is due. Everyone else runs behind, by the interpolation delay, so that
a fact arrives just before it is shown. When the link changes, each instant is slewed, by running a little
fast or slow, because a jump would show.
"""

import math

from game.sim.combat.lag_compensation import BACKDATING, LONGEST_BATCH, margins
from net import Link

_SNAP = 750  # ms of error beyond which an instant jumps
_DRIFT, _FAST_DRIFT, _FAR = 0.04, 0.2, 120  # the change of pace that mends an error, and one over _FAR ms
_LATEST = 2**47  # whatever a server says of its clock, an order's instant must fit the wire
_FRAME_MEMORY = 200  # ms over which the time between frames is averaged


class Timeline:
    """All in ms. Each instant is held as an offset from the local clock."""

    def __init__(self) -> None:
        self.batch = LONGEST_BATCH  # until the server says otherwise; see `Pace`
        self._frame: float = BACKDATING
        self._own = self._shown = math.inf
        self._local = 0.0

    @property
    def own(self) -> float:
        return self._local + self._own

    @property
    def shown(self) -> float:
        return self._local + self._shown

    def instant_for_order(self, local: float) -> int:
        """Rounded up, or an order could undo a guard that the last frame has shown."""
        return max(math.ceil(max(self._local, local - self._frame) + self._own), 0)

    def advance(self, local: float, room_time: float, link: Link, most_rewind: int) -> None:
        elapsed, self._local = local - self._local, local
        frame, room_time = min(elapsed, BACKDATING), min(room_time, _LATEST)
        self._frame += (frame - self._frame) * frame / _FRAME_MEMORY
        lead, delay = margins(link.rtt, link.jitter, link.loss, most_rewind, self.batch, self._frame)
        self._own = _slew(self._own, room_time + lead - local, elapsed)
        self._shown = _slew(self._shown, room_time - delay - local, elapsed)

    def hold(self, local: float) -> None:
        """Let time pass without moving either instant."""
        elapsed, self._local = local - self._local, local
        self._own -= elapsed
        self._shown -= elapsed


def _slew(offset: float, wanted: float, elapsed: float) -> float:
    error = abs(wanted - offset)
    if error > _SNAP:
        return wanted
    most = elapsed * (_FAST_DRIFT if error > _FAR else _DRIFT)
    return offset + math.copysign(min(error, most), wanted - offset)
