"""The status query: one unencrypted datagram each way, for finding servers.

query   4 zero bytes, an 8-byte nonce, the protocol's name, zeros up to 256 bytes
reply   4 zero bytes, the nonce, a message; always shorter, so it amplifies nothing and is never a query
"""

from typing import Any

from net.errors import ProtocolError
from net.wires.wire import Wire

LABEL = bytes(4)  # no session has this one
NONCE_BYTES = 8
QUERY_BYTES = 256
_HEADER = len(LABEL) + NONCE_BYTES


def make_query(wire: Wire, nonce: bytes) -> bytes:
    return (LABEL + nonce + wire.name.encode()).ljust(QUERY_BYTES, b"\0")


def is_query(wire: Wire, datagram: bytes) -> bool:
    return datagram == make_query(wire, datagram[len(LABEL) : _HEADER])


def make_reply(wire: Wire, query: bytes, status: Any) -> bytes | None:
    reply = query[:_HEADER] + wire.codec.encode(status)
    return reply if len(reply) < len(query) else None


def read_reply(wire: Wire, datagram: bytes) -> tuple[bytes, Any] | None:
    """The nonce and the message, if this is a reply. Anyone can have sent it."""
    if not datagram.startswith(LABEL) or len(datagram) >= QUERY_BYTES:
        return None
    try:
        return datagram[len(LABEL) : _HEADER], wire.codec.decode(datagram[_HEADER:])
    except ProtocolError:
        return None
