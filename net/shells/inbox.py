"""The locked, bounded queue between the receiving thread and the caller's."""

import threading
from collections import deque
from typing import Any

from net.protocol.session import is_reliable


class Inbox:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._items: deque[Any] = deque()
        self._unreliable = 0
        self._changed = threading.Condition(threading.Lock())

    def __len__(self) -> int:
        return len(self._items)

    def put(self, item: Any) -> bool:
        """When full, the oldest unreliable message makes room. If there is none, `item` is kept all
        the same and the result is False: the caller must stop the flow."""
        with self._changed:
            self._items.append(item)
            self._unreliable += not is_reliable(item)
            if len(self._items) > self._limit and self._unreliable:
                del self._items[next(i for i, old in enumerate(self._items) if not is_reliable(old))]
                self._unreliable -= 1
            self._changed.notify()
            return len(self._items) <= self._limit

    def take(self) -> Any:
        """The oldest item. There must be one."""
        with self._changed:
            item = self._items.popleft()
            self._unreliable -= not is_reliable(item)
            return item

    def wait(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._items, seconds)
