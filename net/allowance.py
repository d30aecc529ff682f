"""A limit on how often something may happen."""


class Allowance:
    """A token bucket: `rate` a second on average, and `burst` at once."""

    __slots__ = ("_burst", "_filled_at", "_left", "_rate")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate = rate
        self._burst = self._left = burst
        self._filled_at = now

    def take(self, now: float, amount: float = 1) -> bool:
        left = self._left + (now - self._filled_at) * self._rate
        if left > self._burst:
            left = self._burst
        self._filled_at = now
        allowed = left >= amount
        self._left = left - amount if allowed else left
        return allowed
