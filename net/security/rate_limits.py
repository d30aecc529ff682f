"""Rate limiting by token bucket: tokens refill at a steady rate up to a cap, and each action takes one."""

from collections import OrderedDict

MOST_REMEMBERED = 10_000  # addresses


class TokenBucket:
    """Allows `rate` a second on average, and `burst` at once."""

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

    def charge(self, now: float, amount: float) -> None:
        """For a cost that is known only afterwards. It may leave a debt, during which `take` fails."""
        self.take(now, 0)
        self._left -= amount

    def give_back(self) -> None:
        self._left += 1

    def is_full(self, now: float) -> bool:
        return self._left + (now - self._filled_at) * self._rate >= self._burst


class TokenBuckets:
    """One for each address, until it is full again and so as good as new.

    Past `MOST_REMEMBERED`, the address that has been quiet the longest is forgotten early. So a crowd of
    addresses can win a few more tries, but can never use up anyone else's.
    """

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = burst
        self._known: OrderedDict[str, TokenBucket] = OrderedDict()

    def of(self, origin: str, now: float) -> TokenBucket:
        known = self._known
        bucket = known.pop(origin, None) or TokenBucket(self._rate, self._burst, now)
        while known and (len(known) >= MOST_REMEMBERED or next(iter(known.values())).is_full(now)):
            known.popitem(last=False)
        known[origin] = bucket
        return bucket
