"""A transport library for games: typed messages over TLS and sealed UDP, in sessions that can resume.

`net.identity.Identity` is not imported here, because it is slow to load and only servers need it.
"""

from net.address import Address, parse_address
from net.errors import Failure, FingerprintChanged, MessageTooLarge, ProtocolError, QueueFull, Reason
from net.events import Closed, Connected, Failed, State, StateChanged
from net.manager import Link, NetManager
from net.protocol.framing import Framing, LengthPrefix
from net.protocol.peer import Handler, Limits, Peer
from net.security.known_hosts import KnownHosts
from net.server import NetServer
from net.wires.schema import Message, Range, Registry, Size, message
from net.wires.wire import Codec, Pacer, Plain, Wire

__all__ = [
    "Address",
    "Closed",
    "Codec",
    "Connected",
    "Failed",
    "Failure",
    "FingerprintChanged",
    "Framing",
    "Handler",
    "KnownHosts",
    "LengthPrefix",
    "Limits",
    "Link",
    "Message",
    "MessageTooLarge",
    "NetManager",
    "NetServer",
    "Pacer",
    "Peer",
    "Plain",
    "ProtocolError",
    "QueueFull",
    "Range",
    "Reason",
    "Registry",
    "Size",
    "State",
    "StateChanged",
    "Wire",
    "message",
    "parse_address",
]
