"""Periodic maintenance for a server that runs for months. It has a thread of its own."""

import ctypes
import functools
import sys
import time
from collections.abc import Callable
from datetime import UTC, date, datetime, timedelta

from game.common.files import FileError
from game.server import log
from game.server.operations.secret_files import require_owner_only
from net.identity import Identity

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_INTERVAL = 10  # seconds
_NOTICE = timedelta(days=14)


def maintain(identity: Identity) -> None:
    check_certificate = certificate_watch(identity)
    while True:
        give_memory_back()
        check_certificate()
        time.sleep(_INTERVAL)


def certificate_watch(identity: Identity) -> Callable[[], None]:
    """Returns a check that logs what is wrong with the certificate: once a day, and after each renewal."""
    first = identity.fingerprint

    @functools.lru_cache(maxsize=1)
    def inspect(fingerprint: str, _day: date) -> None:
        expires, now = identity.expires, datetime.now(UTC)
        if expires < now:
            log.error("the certificate expired on %s, so players are warned off; renew it", expires.date())
        elif expires < now + _NOTICE:
            log.warning("the certificate expires on %s; renew it", expires.date())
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
