"""What a client's core asks during a handshake. The answers may take files, so the shell gives them."""

import ssl
from dataclasses import dataclass
from typing import NamedTuple

from net.errors import Failure


class SystemCheck(NamedTuple):
    """The system trust store's part in one handshake. With neither field set, it has not been asked."""

    enforced: bool = False  # the handshake completes only if the system trusts the certificate for this name
    objection: str = ""  # why the system refused the handshake before this one


@dataclass(frozen=True, eq=False)
class ContextNeeded:
    """Answered by the context with which to start TLS."""

    check: SystemCheck


@dataclass(frozen=True, eq=False)
class CertificateOffered:
    """Answered by True to go on, or by False to connect again and let the system check the certificate."""

    certificate: bytes
    check: SystemCheck


Question = ContextNeeded | CertificateOffered
Answer = ssl.SSLContext | bool | Failure  # a Failure ends the session
