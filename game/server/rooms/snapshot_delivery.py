"""Snapshot delivery, by delta compression.

Datagrams get lost, and the whole world is too large to send each tick. So a room's facts are numbered, and a
snapshot holds those from one number on: its baseline. Clients on one baseline share one encoding.

- On a lossy link, the baseline is what the client last acknowledged, as in Quake 3. Each snapshot then
  covers for those before it, and a lost one needs no resend.
- On a clean link, repeats are wasted bytes, so the client is streamed each fact once. If it reports a gap, it
  goes back to its acknowledged baseline for a while.
- A newcomer, or a client whose baseline has left the history, gets a keyframe: the whole world.

A server with time to spare also sends facts between ticks, as they are made. A lossy link then gets the
newest few again at short intervals, so that one lost copy does not cost it a whole tick.
"""

import math
from dataclasses import dataclass

from game.messages import WIRE, Keyframe, Snapshot
from game.sim.combat.lag_compensation import REPEAT_INTERVAL, repeats_for
from game.sim.facts import Acknowledged, Fact, PingMeasured
from game.sim.units import TICK_RATE
from game.sim.world import World
from net import Peer

_LARGEST_DELTA = 256  # facts; more go in a catch-up snapshot, repeated unchanged so that its fragments add up
_CATCH_UP_BYTES_PER_TICK = 4000
_RECOVERY_TICKS = 2 * TICK_RATE  # for which a client stays on its acknowledged baseline after a sign of loss
_KEYFRAME_TICKS = 6  # for which newcomers share a keyframe
# A lost snapshot looks like a quiet tick, so an empty one follows after this many ticks, then each second.
_KEEPALIVE_TICK = 6
_BOOKKEEPING_TICKS = 3  # for which it waits to share a datagram; any longer, and orders would be repeated
_BOOKKEEPING = frozenset({Acknowledged, PingMeasured})


@dataclass(slots=True)
class _EncodedSnapshot:
    payload: bytes
    next: int  # what the client confirms once it has this
    made: int  # tick


@dataclass(slots=True)
class _Recipient:
    confirmed: int
    stream_from: int = 0  # tick
    catch_up: _EncodedSnapshot | None = None
    resend_at: int = 0  # tick


class SnapshotSender:
    def __init__(self, world: World) -> None:
        self.repeat_due = math.inf  # the instant for the next `publish_between_ticks`, if there is no news
        self._world = world
        self._history: list[Fact] = []
        self._oldest = 1  # the number of the history's first fact
        self._next = 1
        self._streamed = 1  # the first fact that streaming clients have not been sent
        self._tick = 0
        self._quiet_ticks = 0  # ticks since the last fact
        self._held_ticks = 0  # for which bookkeeping has waited
        self._copies = 0  # of the newest change, so far
        self._recent = 1, 1  # the first fact after each of the last two ticks
        self._keyframe: _EncodedSnapshot | None = None
        self._streaming: dict[Peer, None] = {}
        self._on_acked_baseline: dict[Peer, _Recipient] = {}

    def add(self, peer: Peer) -> None:
        self._on_acked_baseline[peer] = _Recipient(confirmed=0)

    def forget_keyframe(self) -> None:
        self._keyframe = None

    def remove(self, peer: Peer) -> None:
        self._streaming.pop(peer, None)
        self._on_acked_baseline.pop(peer, None)

    def confirm(self, peer: Peer, confirmed: int, missing: bool) -> None:
        client = self._on_acked_baseline.get(peer)
        if missing or peer.loss:
            if client is None:
                del self._streaming[peer]
                client = self._on_acked_baseline[peer] = _Recipient(confirmed=0)
            client.stream_from = self._tick + _RECOVERY_TICKS
        if client and client.confirmed < confirmed <= self._next:
            client.confirmed = confirmed

    def publish(self, time: int, facts: list[Fact]) -> None:
        """Called once a tick, with the world as these facts have left it."""
        self._tick += 1
        self._quiet_ticks += 1
        if (facts and self._add(facts)) or self._is_due_without_change():
            self._stream()
        self._recent = self._recent[1], self._next
        if self._on_acked_baseline:
            deltas: dict[int, bytes] = {}
            for peer, client in list(self._on_acked_baseline.items()):
                self._send_delta(peer, client, time, deltas)
            self._plan_repeat(time)
        keep = _LARGEST_DELTA + 8 * len(self._world.fighters)  # a few seconds of busy play
        if len(self._history) > keep * 3 // 2:
            del self._history[:-keep]
            self._oldest = self._next - keep
            self._streamed = max(self._streamed, self._oldest)

    def publish_between_ticks(self, time: int, facts: list[Fact]) -> None:
        is_change = bool(facts) and self._add(facts)
        if is_change:
            self._stream()
        if is_change or time >= self.repeat_due:
            # Not from each client's own baseline, which on a slow link would multiply the bytes.
            baseline, payload = max(self._recent[0], self._oldest, self._next - _LARGEST_DELTA), b""
            for peer, client in self._on_acked_baseline.items():
                if self._wants_copy(peer, client):
                    peer.send_unreliable(payload := payload or self._delta(baseline))
            self._plan_repeat(time)

    def _add(self, facts: list[Fact]) -> bool:
        """True if there is a change among them, which is sent at once."""
        self._quiet_ticks = 0
        self._next += len(facts)
        self._history += facts
        for fact in facts:
            if type(fact) not in _BOOKKEEPING:
                self._copies = 0
                return True
        return False

    def _stream(self) -> None:
        self._held_ticks = 0
        payload, self._streamed = self._delta(self._streamed), self._next
        Peer.send_unreliable_to_all(self._streaming, payload)

    def _wants_copy(self, peer: Peer, client: _Recipient) -> bool:
        return client.confirmed < self._next and self._copies < repeats_for(peer.loss) + 1

    def _plan_repeat(self, time: int) -> None:
        self._copies += 1
        wanted = any(self._wants_copy(*recipient) for recipient in self._on_acked_baseline.items())
        self.repeat_due = time + REPEAT_INTERVAL if wanted else math.inf

    def _is_due_without_change(self) -> bool:
        if self._streamed < self._next:
            self._held_ticks += 1
            return self._held_ticks > _BOOKKEEPING_TICKS
        return self._quiet_ticks % TICK_RATE == _KEEPALIVE_TICK

    def _send_delta(self, peer: Peer, client: _Recipient, time: int, deltas: dict[int, bytes]) -> None:
        baseline = self._send_catch_up(peer, client, time)
        behind = self._next - baseline
        # The more a link loses, the more ticks in a row a fact is repeated in.
        due = self._quiet_ticks <= peer.loss * 30 or self._quiet_ticks % 4 == 0
        if 0 < behind <= _LARGEST_DELTA and due:
            if baseline not in deltas:
                deltas[baseline] = self._delta(baseline)
            peer.send_unreliable(deltas[baseline])
        if not (client.catch_up or peer.loss) and self._tick >= client.stream_from and (due or not behind):
            del self._on_acked_baseline[peer]
            self._streaming[peer] = None

    def _send_catch_up(self, peer: Peer, client: _Recipient, time: int) -> int:
        """Send a keyframe or one large delta, if the client needs it. Returns the baseline after that."""
        catch_up = client.catch_up
        if catch_up is None or client.confirmed >= catch_up.next or catch_up.next < self._oldest:
            catch_up = client.catch_up = self._catch_up_from(client.confirmed, time)
            client.resend_at = self._tick
        if catch_up is None:
            return client.confirmed
        if self._tick >= client.resend_at:
            peer.send_unreliable(catch_up.payload)
            pause = 3 if peer.on_udp else TICK_RATE
            client.resend_at = self._tick + pause + len(catch_up.payload) // _CATCH_UP_BYTES_PER_TICK
        return catch_up.next

    def _catch_up_from(self, confirmed: int, time: int) -> _EncodedSnapshot | None:
        if confirmed >= self._oldest:
            far_behind = self._next - confirmed > _LARGEST_DELTA
            return _EncodedSnapshot(self._delta(confirmed), self._next, self._tick) if far_behind else None
        cached = self._keyframe
        if not cached or cached.made < self._tick - _KEYFRAME_TICKS or cached.next < self._oldest:
            keyframe = Keyframe(time, self._tick, self._next, tuple(self._world.describe(time)))
            self._keyframe = _EncodedSnapshot(WIRE.codec.encode(keyframe), self._next, self._tick)
        return self._keyframe

    def _delta(self, baseline: int) -> bytes:
        return WIRE.codec.encode(Snapshot(baseline, tuple(self._history[baseline - self._oldest :])))
