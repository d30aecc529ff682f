"""The client's end of snapshot delivery: takes each fact exactly once and in order.

Snapshots can be lost, repeated or reordered. Each names the number of its first fact, so the receiver skips
what it has, notices a gap, and keeps what comes early until the gap is filled. It acknowledges the number
that it needs next, which the server then uses as the baseline for its deltas
(`game/server/rooms/snapshot_delivery.py`).
"""

from collections.abc import Sequence

from game.messages import Keyframe, Snapshot
from game.sim.facts import Fact

_MOST_EARLY = 16  # snapshots


class SnapshotReceiver:
    def __init__(self) -> None:
        self.next_fact = 0  # 0 until the first keyframe
        self._server_is_waiting = self._has_news = self._saw_gap = False
        self._early: list[Snapshot] = []

    def take_keyframe(self, keyframe: Keyframe) -> bool:
        """True if it is news. Snapshots may have overtaken it, so call `take_early` next."""
        self._server_is_waiting = True
        is_news = keyframe.next > self.next_fact
        self.next_fact = max(keyframe.next, self.next_fact)
        return is_news

    def take_snapshot(self, snapshot: Snapshot) -> Sequence[Fact]:
        """The facts that come next, if it has any."""
        known = self.next_fact - snapshot.first
        self._server_is_waiting |= known != 0  # it repeats itself, or leaves a gap, until it hears from us
        if known < 0 or not self.next_fact:
            self._saw_gap = self.next_fact > 0  # before that, a keyframe is on its way anyhow
            self._early = [*self._early[1 - _MOST_EARLY :], snapshot]
            return ()
        news = snapshot.facts[known:]
        self.next_fact += len(news)
        self._has_news = True
        return news + self.take_early() if self._early else news

    def acknowledgement_is_due(self, lossy: bool) -> bool:
        """On a clean link the server needs none, which saves it most of its reads."""
        return self._server_is_waiting or (lossy and self._has_news)

    def acknowledge(self) -> tuple[int, bool]:
        """The number of the next fact needed, and whether a gap has been seen."""
        saw_gap = self._saw_gap
        self._server_is_waiting = self._has_news = self._saw_gap = False
        return self.next_fact, saw_gap

    def take_early(self) -> tuple[Fact, ...]:
        """The facts that come next, out of the snapshots that were kept."""
        news: tuple[Fact, ...] = ()
        for snapshot in sorted(self._early, key=lambda snapshot: snapshot.first):
            if snapshot.first <= self.next_fact + len(news):
                news += snapshot.facts[self.next_fact + len(news) - snapshot.first :]
        self.next_fact += len(news)
        self._early = [snapshot for snapshot in self._early if snapshot.first > self.next_fact]
        return news
