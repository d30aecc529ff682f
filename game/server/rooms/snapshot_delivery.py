"""Gets a room's facts to everyone in it.

A client whose link loses anything is sent all that it has not confirmed, tick after tick. One whose
link loses nothing is sent each fact once, and speaks up if it sees a gap. Whoever shares a baseline
shares one encoding.
"""

from dataclasses import dataclass

from game.messages import WIRE, Keyframe, Snapshot
from game.sim.facts import Acknowledged, Fact, PingMeasured
from game.sim.units import TICK_RATE
from game.sim.world import World
from net import Peer

_LARGEST_DELTA = 256  # facts; more are sent as one parcel, repeated unchanged so that its fragments add up
_PARCEL_BYTES_PER_TICK = 4000
_WARY_TICKS = 2 * TICK_RATE  # for which a client stays on confirmed baselines after a sign of loss
_FRESH_TICKS = 6  # for which newcomers share a keyframe
# A lost snapshot looks like a quiet tick, so a lull is announced: after this many ticks, then each second.
_LULL = 6
_BOOKKEEPING = frozenset({Acknowledged, PingMeasured})


@dataclass(slots=True)
class _Parcel:
    payload: bytes
    next: int  # what the client confirms once it has this
    made: int  # tick


@dataclass(slots=True)
class _Follower:
    confirmed: int
    wary_until: int = 0
    parcel: _Parcel | None = None
    parcel_due: int = 0


class SnapshotSender:
    def __init__(self, world: World) -> None:
        self._world = world
        self._log: list[Fact] = []
        self._oldest = 1  # the number of the log's first fact
        self._next = 1
        self._streamed = 1  # the first fact that the trusting have not been sent
        self._tick = 0
        self._quiet = 0  # ticks since the last fact
        self._keyframe: _Parcel | None = None
        self._trusting: dict[Peer, None] = {}
        self._wary: dict[Peer, _Follower] = {}

    def add(self, peer: Peer) -> None:
        self._wary[peer] = _Follower(confirmed=0)

    def forget_keyframe(self) -> None:
        self._keyframe = None

    def remove(self, peer: Peer) -> None:
        self._trusting.pop(peer, None)
        self._wary.pop(peer, None)

    def confirm(self, peer: Peer, confirmed: int, missing: bool) -> None:
        follower = self._wary.get(peer)
        if missing or peer.loss:
            if follower is None:
                del self._trusting[peer]
                follower = self._wary[peer] = _Follower(confirmed=0)
            follower.wary_until = self._tick + _WARY_TICKS
        if follower and follower.confirmed < confirmed <= self._next:
            follower.confirmed = confirmed

    def publish(self, time: int, facts: list[Fact]) -> None:
        """Called once a tick, with the world as these facts have left it."""
        self._tick += 1
        if facts:
            self._quiet = 0
            self._next += len(facts)
            self._log += facts
        else:
            self._quiet += 1
        if self._worth_streaming(facts):
            payload, self._streamed = self._delta(self._streamed), self._next
            Peer.send_unreliable_to_all(self._trusting, payload)
        if self._wary:
            deltas: dict[int, bytes] = {}
            for peer, follower in list(self._wary.items()):
                self._serve(peer, follower, time, deltas)
        keep = _LARGEST_DELTA + 8 * len(self._world.fighters)  # a few seconds of busy play
        if len(self._log) > keep * 3 // 2:
            del self._log[:-keep]
            self._oldest = self._next - keep
            self._streamed = max(self._streamed, self._oldest)

    def _worth_streaming(self, facts: list[Fact]) -> bool:
        """A change leaves in the tick that made it. Mere bookkeeping waits a little for one to ride with."""
        for fact in facts:
            if type(fact) not in _BOOKKEEPING:
                return True
        if self._streamed < self._next:
            return self._quiet >= 2 or self._tick % 4 == 0
        return self._quiet % TICK_RATE == _LULL

    def _serve(self, peer: Peer, follower: _Follower, time: int, deltas: dict[int, bytes]) -> None:
        baseline = self._send_parcel(peer, follower, time)
        behind = self._next - baseline
        # The more a link loses, the more ticks in a row a fact is repeated in.
        eager = self._quiet <= peer.loss * 30 or self._quiet % 4 == 0
        if 0 < behind <= _LARGEST_DELTA and eager:
            if baseline not in deltas:
                deltas[baseline] = self._delta(baseline)
            peer.send_unreliable(deltas[baseline])
        if not (follower.parcel or peer.loss) and self._tick >= follower.wary_until and (eager or not behind):
            del self._wary[peer]
            self._trusting[peer] = None

    def _send_parcel(self, peer: Peer, follower: _Follower, time: int) -> int:
        """Help a client that is far behind. Returns the baseline for its delta."""
        parcel = follower.parcel
        if parcel is None or follower.confirmed >= parcel.next or parcel.next < self._oldest:
            parcel = follower.parcel = self._parcel_from(follower.confirmed, time)
            follower.parcel_due = self._tick
        if parcel is None:
            return follower.confirmed
        if self._tick >= follower.parcel_due:
            peer.send_unreliable(parcel.payload)
            pause = 3 if peer.on_udp else TICK_RATE
            follower.parcel_due = self._tick + pause + len(parcel.payload) // _PARCEL_BYTES_PER_TICK
        return parcel.next

    def _parcel_from(self, confirmed: int, time: int) -> _Parcel | None:
        if confirmed >= self._oldest:
            far_behind = self._next - confirmed > _LARGEST_DELTA
            return _Parcel(self._delta(confirmed), self._next, self._tick) if far_behind else None
        if (
            not self._keyframe
            or self._keyframe.made < self._tick - _FRESH_TICKS
            or self._keyframe.next < self._oldest
        ):
            keyframe = Keyframe(time, self._tick, self._next, tuple(self._world.describe(time)))
            self._keyframe = _Parcel(WIRE.codec.encode(keyframe), self._next, self._tick)
        return self._keyframe

    def _delta(self, baseline: int) -> bytes:
        return WIRE.codec.encode(Snapshot(baseline, tuple(self._log[baseline - self._oldest :])))
