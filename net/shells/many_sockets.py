"""Watching more sockets than one call of `select` takes, on a system that has nothing better."""

import selectors
import time
from collections import ChainMap
from typing import Any

MOST_IN_SELECT = 500  # on Windows, `select` raises on more than 512
_POLL_INTERVAL = 0.001  # seconds between rounds while nothing is ready


def scalable_selector() -> selectors.BaseSelector:
    """A selector for any number of sockets, or none."""
    selector = selectors.DefaultSelector()
    return _ShardedSelector(selector) if isinstance(selector, selectors.SelectSelector) else selector


class _ShardedSelector(selectors.BaseSelector):
    """Several selectors as one. No call can wait on them all, so they are polled in turn."""

    def __init__(self, first: selectors.BaseSelector) -> None:
        self._shards = [first]

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        shard = min(self._shards, key=lambda shard: len(shard.get_map()))
        if len(shard.get_map()) >= MOST_IN_SELECT:
            self._shards.append(shard := selectors.DefaultSelector())
        return shard.register(fileobj, events, data)

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        for shard in self._shards:
            if fileobj in shard.get_map():
                return shard.unregister(fileobj)
        raise KeyError(fileobj)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        """May return nothing before the time is up."""
        used = [shard for shard in self._shards if shard.get_map()]  # Windows cannot select on nothing
        if len(used) == 1:
            return used[0].select(timeout)
        ready = [event for shard in used for event in shard.select(0)]
        if not ready and (timeout is None or timeout > 0):
            time.sleep(timeout if timeout and not used else _POLL_INTERVAL)
        return ready

    def get_map(self) -> ChainMap[Any, selectors.SelectorKey]:
        maps: list[Any] = [shard.get_map() for shard in self._shards]
        return ChainMap(*maps)

    def close(self) -> None:
        for shard in self._shards:
            shard.close()
