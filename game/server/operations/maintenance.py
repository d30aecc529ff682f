"""What a server that runs for months does now and then, each on a thread of its own."""

import ctypes
import functools
import logging
import sys
import threading
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from game.common.files import FileError
from game.server.operations.secret_files import require_owner_only
from net.identity import Identity

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_TRIM_INTERVAL = 10  # seconds
_CERTIFICATE_INTERVAL = 10
_NOTICE = timedelta(days=14)

log = logging.getLogger("brawl")


def start_upkeep(identity: Identity) -> None:
    _every(_TRIM_INTERVAL, give_memory_back)
    _every(_CERTIFICATE_INTERVAL, certificate_watch(identity))


def certificate_watch(identity: Identity) -> Callable[[], None]:
    """A chore that says what is wrong with the certificate: once a day, and after each renewal."""
    first = identity.fingerprint

    @functools.lru_cache(maxsize=1)
    def inspect(fingerprint: str, _day: date) -> None:
        warn_of_expiry(identity.expires)
        if fingerprint != first:
            try:
                require_owner_only(identity.key)
            except FileError as error:
                log.error("the server will not start again until this is mended: %s", error)

    return lambda: inspect(identity.fingerprint, date.today())


def give_memory_back() -> None:
    """Handshakes and crowds leave holes in the heap, and glibc keeps those pages until it is asked."""
    if _TRIM:
        _TRIM(0)


def warn_of_expiry(expires: datetime) -> None:
    left = expires - datetime.now(UTC)
    if left < timedelta():
        log.error("the certificate expired on %s, so players are warned off; renew it", expires.date())
    elif left < _NOTICE:
        log.warning("the certificate expires on %s; renew it", expires.date())


def _every(seconds: float, chore: Callable[[], object]) -> None:
    def run() -> None:
        while True:
            chore()
            time.sleep(seconds)

    threading.Thread(target=run, name="upkeep", daemon=True).start()
