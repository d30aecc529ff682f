"""Trying the addresses of an invite in turn, until the right server answers at one."""

import math
from collections import deque
from collections.abc import Sequence

from net import Address

_PATIENCE = 1.0  # seconds; most wrong addresses do not refuse, but stay silent


class Dialling:
    """Each address gets a short try, and those that were only slow then get a full one."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self.skip_at = math.inf  # when to give the present one up
        self._tries = deque((str(address), True) for address in addresses)
        self._address = ""

    def next_address(self, now: float) -> str | None:
        if not self._tries:
            return None
        self._address, is_short = self._tries.popleft()
        self.skip_at = now + _PATIENCE if is_short and self._tries else math.inf
        return self._address

    def skip(self) -> None:
        self._tries.append((self._address, False))
        self.skip_at = math.inf

    def finish(self) -> None:
        self._tries.clear()
        self.skip_at = math.inf
