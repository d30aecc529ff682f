"""Finding servers on the local network: a status query is broadcast each second, and servers answer it.

BRAWL_DISCOVERY, a list of HOST[:PORT] with commas, is asked instead of the network.
BRAWL_BIND is the one address that Host listens on instead of all.
"""

import contextlib
import ipaddress
import os
import secrets
import select
import socket
import threading
import time
from dataclasses import dataclass

from game.common.text import ROOM_LIMIT, clean
from game.messages import WIRE, Status
from net import Address, parse_address
from net.address import DEFAULT_PORT
from net.protocol.status import NONCE_BYTES, make_query, read_reply
from net.shells.sockets import open_udp, read_datagrams

# The first four are for several servers on one machine. The last two are for a Windows that has reserved
# all four, as Hyper-V does with blocks of a hundred.
PORTS = (*range(DEFAULT_PORT, DEFAULT_PORT + 4), 18888, 28888)
MOST_SERVERS = 64  # anyone on the network can answer, any number of times
_FAR_AWAY = "198.51.100.1", 9  # reserved for documentation, so only the default route leads there
_WAKE = 0.1  # seconds; how soon the thread sees that it is closed
_SILENT_ROUNDS = 3  # after which a server is taken to be gone


@dataclass(frozen=True)
class Found:
    address: Address
    status: Status
    ping: float  # seconds
    round: int  # the last that it answered


def bind_address() -> str:
    """Empty for every address."""
    return os.environ.get("BRAWL_BIND", "")


def lan_addresses() -> list[str]:
    """Where others can reach a server hosted here, the likeliest first."""
    if bind_address():
        return [bind_address()]
    default = _default_route_address()
    return sorted((str(interface.ip) for interface in _interfaces()), key=lambda host: host != default)


def search_targets() -> list[Address]:
    """Raises Failure if BRAWL_DISCOVERY holds something that is no address."""
    if chosen := os.environ.get("BRAWL_DISCOVERY"):
        return [parse_address(address) for address in chosen.split(",")]
    # Each network by its own broadcast address, since 255.255.255.255 leaves by one interface only.
    hosts = [str(interface.network.broadcast_address) for interface in _interfaces()]
    return [Address(host, port) for host in (*hosts, "127.0.0.1") for port in PORTS]


def _default_route_address() -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system choose a route and a source address."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sock:
            sock.connect(_FAR_AWAY)
            return str(sock.getsockname()[0])
    except OSError:  # a network with no router
        return None


def _interfaces() -> list[ipaddress.IPv4Interface]:
    import ifaddr  # slow to import, and the title has no need of it

    found = [
        ipaddress.IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    # Homes use 192.168, offices 10, and virtual machines 172.
    return sorted(
        (interface for interface in found if not interface.is_loopback),
        key=lambda interface: {192: 0, 10: 1, 169: 3}.get(interface.ip.packed[0], 2),
    )


class Discovery:
    """Searches until it is closed, on a thread of its own so that pings are not rounded up to a frame."""

    def __init__(self, targets: list[Address], interval: float = 1.0) -> None:
        self.servers: tuple[Found, ...] = ()  # in the order of their first answers
        self._targets = targets
        self._interval = interval
        self._found: dict[int, Found] = {}
        self._closed = threading.Event()
        threading.Thread(target=self._search, name="discovery", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _search(self) -> None:
        with open_udp(socket.AF_INET, ("", 0)) as sock:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            number = 0
            while not self._closed.is_set():
                number += 1
                self._ask(sock, number)

    def _ask(self, sock: socket.socket, number: int) -> None:
        self._found = {key: old for key, old in self._found.items() if number - old.round <= _SILENT_ROUNDS}
        nonce, start = secrets.token_bytes(NONCE_BYTES), time.perf_counter()
        for target in self._targets:
            with contextlib.suppress(OSError):  # a network that is down must not hide the others
                sock.sendto(make_query(WIRE, nonce), target)
        while (left := start + self._interval - time.perf_counter()) > 0 and not self._closed.is_set():
            self.servers = tuple(self._found.values())
            select.select([sock], [], [], min(left, _WAKE))
            for datagram, sender in read_datagrams(sock):
                match read_reply(WIRE, datagram):
                    case (echo, Status() as status) if echo == nonce:
                        status.name = clean(status.name, ROOM_LIMIT)
                        self._note(Found(Address(*sender), status, time.perf_counter() - start, number))

    def _note(self, answer: Found) -> None:
        """A server that answers on several addresses keeps the one that it was first found on."""
        key = answer.status.instance
        if known := self._found.get(key):
            if known.address == answer.address:
                self._found[key] = answer
        elif len(self._found) < MOST_SERVERS:
            self._found[key] = answer
