"""Order delivery: how orders survive packet loss.

TCP would hold every later order up until a lost one is resent (head-of-line blocking). So orders go in
datagrams, with redundancy: each `Orders` message repeats all that the server has not yet answered. Orders are
numbered, and the server takes each number once (`Room.take_orders`). No separate acknowledgement is needed,
because exactly one fact answers each order.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from game.client.netcode.snapshot_receiver import SnapshotReceiver
from game.messages import MOST_ORDERS, Orders
from game.sim.combat.lag_compensation import REPEAT_INTERVAL
from game.sim.facts import Answer, Fact, StatsSet
from game.sim.orders import Order

_EAGER_REPEATS = 5  # frames in a row in which a new order is repeated, on a lossy link
_LOSSY_INTERVAL = 0.05  # seconds between repeats after that
_ANSWER_TIME = 0.15  # seconds beyond a round trip that an answer may take
_ACKNOWLEDGEMENT_INTERVAL = 0.015  # seconds at least before a message that only acknowledges


class PendingOrders:
    """The one queue of orders that are given and not yet confirmed. Prediction and the sender share it."""

    def __init__(self) -> None:
        self.given = 0  # orders so far, which is also the number of the next
        self._orders: deque[Order] = deque()

    def __len__(self) -> int:
        return len(self._orders)

    def __iter__(self) -> Iterator[Order]:
        return iter(self._orders)

    def add(self, order: Order) -> None:
        self._orders.append(order)
        self.given += 1

    def forget_before(self, number: int) -> None:
        while self._orders and self.given - len(self._orders) < number:
            self._orders.popleft()


class OrderSender:
    def __init__(self, pending: PendingOrders, snapshots: SnapshotReceiver) -> None:
        """Each message also carries the acknowledgement for `snapshots`."""
        self.answered = 0
        self._pending = pending
        self._snapshots = snapshots
        self._sent_up_to = 0
        self._eager_repeats = 0
        self._sent_at = -math.inf

    def count_answers(self, facts: Iterable[Fact], my_id: int) -> bool:
        """True if they answer an order that needed no repeat, which shows that the link works both ways."""
        before = self.answered
        for fact in facts:
            if getattr(fact, "id", None) == my_id:
                if isinstance(fact, StatsSet):
                    self.answered = fact.orders
                elif isinstance(fact, Answer):
                    self.answered += 1
        return self.answered > before and self._eager_repeats == _EAGER_REPEATS

    def outgoing(self, now: float, rtt: float, lossy: bool) -> list[Orders]:
        """The messages to send now: for a new order, a repeat or an acknowledgement."""
        pending, silence = self._pending, now - self._sent_at
        if not lossy:
            interval = rtt + _ANSWER_TIME
        else:
            interval = REPEAT_INTERVAL / 1000 if self._eager_repeats else _LOSSY_INTERVAL
        unanswered = min(max(pending.given - self.answered, 0), len(pending))
        if is_new := pending.given > self._sent_up_to:
            self._sent_up_to, self._eager_repeats = pending.given, _EAGER_REPEATS
        elif unanswered and silence >= interval:
            self._eager_repeats = max(self._eager_repeats - 1, 0)
        elif silence < _ACKNOWLEDGEMENT_INTERVAL or not self._snapshots.acknowledgement_is_due(lossy):
            return []
        self._sent_at, skipped = now, len(pending) - unanswered
        orders = tuple(islice(pending, skipped, skipped + MOST_ORDERS))
        message = Orders(*self._snapshots.acknowledge(), pending.given - unanswered, orders)
        return [message] * (2 if is_new and lossy else 1)  # the next frame is a long wait for a second copy
