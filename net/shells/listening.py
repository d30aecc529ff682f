"""Taking one port for TCP and UDP, and saying why that failed."""

import contextlib
import errno
import secrets
import socket
import struct
import sys

from net.address import DYNAMIC_PORTS, EVERY_ADDRESS, Address
from net.errors import Failure, Reason
from net.local_network import own_interfaces
from net.shells.sockets import open_udp

ALL_NODES = "ff02::1"  # the multicast group that stands for a broadcast on IPv6
_FORBIDDEN = (errno.EACCES, 10013)  # the second is Windows' WSAEACCES
_TRIES = 20


def listen(host: str, port: int) -> tuple[socket.socket, socket.socket]:
    """A listener and a UDP socket. An empty `host` is every address; port 0 is a free one. Raises Failure."""
    # A port that the system finds free for TCP may be taken for UDP, and Windows reserves whole blocks.
    others = [] if port else [secrets.choice(DYNAMIC_PORTS) for _ in range(_TRIES)]
    for candidate in [port, *others]:
        try:
            return _open(host, candidate)
        except (OSError, OverflowError, TypeError) as error:
            cause = error
    raise cannot_listen(Address(host, candidate), cause) from cause


def cannot_listen(address: Address, error: Exception) -> Failure:
    code, port = getattr(error, "errno", None), address.port
    if code == errno.EADDRINUSE:
        sentence = f"Port {port} is in use; stop the program that has it, or choose another port."
        return Failure(Reason.PORT_IN_USE, sentence)
    if _is_reserved(port, error):
        sentence = (
            f"Port {port} is reserved by the system or another program; "
            "choose one a few hundred away, since ports are reserved in blocks."
        )
        return Failure(Reason.PORT_IN_USE, sentence)
    if code in _FORBIDDEN:
        return Failure(Reason.BAD_ADDRESS, f"You may not listen on port {port}; choose one above 1023.")
    sentence = f"Cannot listen on {address}; give one of this machine's addresses, and a port up to 65535."
    return Failure(Reason.BAD_ADDRESS, sentence)


def _is_reserved(port: int, error: Exception) -> bool:
    """Low ports need privileges, except on Windows."""
    return getattr(error, "errno", None) in _FORBIDDEN and (port > 1023 or sys.platform == "win32")


def _open(host: str, port: int) -> tuple[socket.socket, socket.socket]:
    dual_stack = host in ("", "::") and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if dual_stack or ":" in host else socket.AF_INET
    for rival in _overlapping(host, family, dual_stack) if port else ():
        _require_free(rival, port)
    listener = socket.create_server((host, port), family=family, backlog=1024, dualstack_ipv6=dual_stack)
    try:
        listener.setblocking(False)
        udp = open_udp(family, listener.getsockname(), dual_stack)
    except OSError:
        listener.close()
        raise
    if family == socket.AF_INET6 and host in ("", "::"):
        _join_all_nodes(udp)
    return listener, udp


def _join_all_nodes(udp: socket.socket) -> None:
    """For status queries. Linux delivers them without this, but a system need not."""
    group = socket.inet_pton(socket.AF_INET6, ALL_NODES)
    with contextlib.suppress(OSError):
        for index, _name in socket.if_nameindex():
            with contextlib.suppress(OSError):  # an interface without IPv6
                udp.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_JOIN_GROUP, group + struct.pack("I", index))


def _overlapping(host: str, family: int, dual_stack: bool) -> set[str]:
    """Where another program could have the port although we can bind it.

    Windows and macOS let a socket on every address stand beside one on a single address, which then gets
    the connections.
    """
    if host and host not in EVERY_ADDRESS:
        # Linux refuses that by itself, and would object here to a neighbour on another single address.
        return set() if sys.platform == "linux" else {"::" if ":" in host else "0.0.0.0"}
    hosts = {"127.0.0.1", "::1", "0.0.0.0", *(str(own.ip) for own in own_interfaces())}
    return {other for other in hosts if dual_stack or (":" in other) == (family == socket.AF_INET6)}


def _require_free(host: str, port: int) -> None:
    """Binds and lets go, so the other program notices nothing. Raises OSError."""
    for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
        try:
            with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, kind) as probe:
                # Connections that are still closing must not count. On Windows this would share the port.
                if kind == socket.SOCK_STREAM and sys.platform != "win32":
                    probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((host, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE or _is_reserved(port, error):
                raise
