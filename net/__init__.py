"""A transport library for games: typed messages over TLS and encrypted UDP, in sessions that can resume.

Each name is imported on first use, so code that only declares messages loads neither `socket` nor `ssl`.
`Identity` is in `net.identity`, which only servers need.
"""

import importlib
from typing import TYPE_CHECKING

_EXPORTS = {
    "address": "Address parse_address",
    "errors": "Failure FingerprintChanged MessageTooLarge ProtocolError QueueFull Reason",
    "events": "Closed Connected Failed State StateChanged",
    "manager": "Link NetManager",
    "protocol.framing": "Framing LengthPrefix",
    "protocol.peer": "Handler Limits Peer",
    "security.known_hosts": "KnownHosts",
    "server": "NetServer",
    "wires.schema": "Message Range Registry Size message",
    "wires.wire": "Codec Pacer Plain Wire",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if TYPE_CHECKING:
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
else:
    __all__ = list(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module 'net' has no attribute {name!r}")
        return getattr(importlib.import_module(f"net.{_MODULE_OF[name]}"), name)
