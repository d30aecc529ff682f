"""What can go wrong, and whose fault it is."""

from enum import StrEnum


class ProtocolError(Exception):
    """The peer sent something that the protocol does not allow."""


class MessageTooLarge(ValueError):
    """Our own message is over the limit, so it was not sent."""


class QueueFull(Exception):
    """Too much is waiting for the peer, so this message was not sent."""


class Reason(StrEnum):
    """Why a connection failed or ended. The values travel on the wire."""

    BAD_ADDRESS = "bad-address"
    PORT_IN_USE = "port-in-use"
    UNKNOWN_HOST = "unknown-host"
    NOT_LISTENING = "not-listening"
    UNREACHABLE = "unreachable"
    NO_GREETING = "no-greeting"
    OTHER_PROTOCOL = "other-protocol"
    OTHER_VERSION = "other-version"
    FINGERPRINT_CHANGED = "fingerprint-changed"
    STORAGE = "storage"
    PROTOCOL = "protocol"
    TIMED_OUT = "timed-out"
    LOST = "lost"
    EXPIRED = "expired"
    TOO_FAST = "too-fast"
    TOO_SLOW = "too-slow"
    FULL = "full"
    PASSWORD = "password"
    BANNED = "banned"
    KICKED = "kicked"
    REFUSED = "refused"
    SHUTDOWN = "shutdown"
    CLOSED = "closed"
    INTERNAL = "internal"  # an error in this program; it is never sent


class Failure(ConnectionError):
    """A reason for programs, and one sentence for people that says what to do."""

    def __init__(self, reason: Reason, sentence: str) -> None:
        super().__init__(sentence)
        self.reason = reason


class FingerprintChanged(Failure):
    def __init__(self, server: str, remembered: str, offered: str, advice: str, objection: str = "") -> None:
        """`objection` is why the system does not trust the certificate, if an authority issued it."""
        self.objection = objection and f"This system does not trust its certificate ({objection})."
        change = f"The fingerprint of {server} has changed to {offered}, so it may be an impostor"
        super().__init__(Reason.FINGERPRINT_CHANGED, f"{change}; {advice}. {self.objection}".rstrip())
        self.server = server
        self.remembered = remembered
        self.offered = offered
