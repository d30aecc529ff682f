"""A client's half of the unreliable traffic: facts come in, orders go out, and each counts exactly once."""

import math
from collections import deque
from collections.abc import Sequence
from itertools import islice

from game.client.timeline import REPEAT_INTERVAL
from game.messages import MOST_ORDERS, Keyframe, Orders, Snapshot
from game.sim.facts import Answer, Fact, Ranked
from game.sim.orders import Order
from game.sim.units import NOBODY

_EAGER_TIME = 0.12  # seconds for which a new order is repeated in every frame, on a lossy link
_LOSSY_INTERVAL = 0.05  # seconds between repeats after that
_ANSWER_TIME = 0.15  # seconds beyond a round trip that an answer may take


class Exchange:
    def __init__(self) -> None:
        self.my_id = NOBODY
        self.next_fact = 0
        self._unanswered: deque[Order] = deque()
        self._given = 0
        self._answered = 0
        self._given_at = self._sent_at = -math.inf
        self._must_send = False
        self._could_confirm = False
        self._missing = False

    def take_keyframe(self, keyframe: Keyframe) -> bool:
        """True if it is news."""
        self._must_send = True
        if keyframe.next <= self.next_fact:
            return False
        self.next_fact = keyframe.next
        self._count_answers(keyframe.facts)
        return True

    def take_snapshot(self, snapshot: Snapshot) -> Sequence[Fact]:
        """The facts that come next, if it has any."""
        known = self.next_fact - snapshot.first
        if known < 0:
            self._must_send = True
            self._missing = self.next_fact > 0  # before that, a keyframe is on its way anyhow
            return ()
        news = snapshot.facts[known:]
        self.next_fact += len(news)
        self._must_send |= known > 0  # the server is repeating itself until it hears from us
        self._could_confirm = True
        self._count_answers(news)
        return news

    def give(self, order: Order, now: float) -> None:
        self._unanswered.append(order)
        self._given += 1
        self._given_at, self._must_send = now, True

    def stop_ordering(self) -> None:
        self.my_id = NOBODY
        self._unanswered.clear()

    def outgoing(self, now: float, rtt: float, lossy: bool) -> Orders | None:
        """The message to send now, if one is due."""
        if not lossy:
            interval = rtt + _ANSWER_TIME
        else:
            interval = REPEAT_INTERVAL / 1000 if now - self._given_at < _EAGER_TIME else _LOSSY_INTERVAL
        repeat = self._unanswered and now - self._sent_at >= interval
        if not (self._must_send or repeat or (lossy and self._could_confirm)):
            return None
        first, orders = self._given - len(self._unanswered), tuple(islice(self._unanswered, MOST_ORDERS))
        message = Orders(self.next_fact, self._missing, first, orders)
        self._sent_at = now
        self._must_send = self._could_confirm = self._missing = False
        return message

    def _count_answers(self, facts: Sequence[Fact]) -> None:
        for fact in facts:
            if getattr(fact, "id", None) == self.my_id:
                if isinstance(fact, Ranked):
                    self._answered = fact.orders
                elif isinstance(fact, Answer):
                    self._answered += 1
        while self._unanswered and self._given - len(self._unanswered) < self._answered:
            self._unanswered.popleft()
