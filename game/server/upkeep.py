"""What a server that runs for months does now and then, each on a thread of its own."""

import ctypes
import logging
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_TRIM_INTERVAL = 10  # seconds
_DAY = 86_400
_NOTICE = timedelta(days=14)

log = logging.getLogger("brawl")


def start_upkeep(certificate_expires: datetime) -> None:
    _every(_TRIM_INTERVAL, give_memory_back)
    _every(_DAY, lambda: warn_of_expiry(certificate_expires))


def give_memory_back() -> None:
    """Handshakes and crowds leave holes in the heap, and glibc keeps those pages until it is asked."""
    if _TRIM:
        _TRIM(0)


def warn_of_expiry(expires: datetime) -> None:
    left, advice = expires - datetime.now(UTC), "renew it and restart the server"
    if left < timedelta():
        log.error("the certificate expired on %s, so players are warned off; %s", expires.date(), advice)
    elif left < _NOTICE:
        log.warning("the certificate expires on %s; %s", expires.date(), advice)


def _every(seconds: float, chore: Callable[[], object]) -> None:
    def run() -> None:
        while True:
            chore()
            time.sleep(seconds)

    threading.Thread(target=run, name="upkeep", daemon=True).start()
