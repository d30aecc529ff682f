"""Finding servers on the local network: a status query is sent to all each second, and servers answer it.

It goes as a broadcast on IPv4, and to the all-nodes multicast group of each link on IPv6.
BRAWL_DISCOVERY, a list of HOST[:PORT] with commas, is asked instead of the network.
"""

import contextlib
import itertools
import os
import secrets
import select
import socket
import threading
import time
from dataclasses import dataclass
from typing import Any

from game.client.interfaces import ipv4_interfaces, ipv6_scopes
from game.common.text import ROOM_LIMIT, clean
from game.messages import WIRE, Status
from net import Address, parse_address
from net.address import DEFAULT_PORT
from net.protocol.status import NONCE_BYTES, make_query, read_reply
from net.shells.listening import ALL_NODES
from net.shells.sockets import each_datagram, open_udp

# The first four are for several servers on one machine. The last two are for a Windows that has reserved
# all four, as Hyper-V does with blocks of a hundred.
PORTS = (*range(DEFAULT_PORT, DEFAULT_PORT + 4), 18888, 28888)
MOST_SERVERS = 64  # anyone on the network can answer, any number of times
_WAKE = 0.1  # seconds; how soon the thread sees that it is closed
_SILENT_ROUNDS = 3  # after which a server is taken to be gone


@dataclass(frozen=True)
class Found:
    address: Address
    status: Status
    ping: float  # seconds
    round: int  # the last that it answered


def search_targets() -> list[Address]:
    """Raises Failure if BRAWL_DISCOVERY holds something that is no address."""
    if chosen := os.environ.get("BRAWL_DISCOVERY"):
        return [parse_address(address) for address in chosen.split(",")]
    # Each network by its own broadcast address, since 255.255.255.255 leaves by one interface only.
    hosts = [str(interface.network.broadcast_address) for interface in ipv4_interfaces()]
    hosts += [f"{ALL_NODES}%{scope}" for scope in ipv6_scopes()]
    return [Address(host, port) for host in (*hosts, "127.0.0.1") for port in PORTS]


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
        with contextlib.ExitStack() as stack:
            sockets = {}
            for family in (socket.AF_INET, socket.AF_INET6):
                with contextlib.suppress(OSError):  # a system may have IPv6 turned off
                    sock = sockets[family] = stack.enter_context(open_udp(family, ("", 0)))
                    sock.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            rounds = itertools.count(1)
            while not self._closed.is_set():
                self._ask(sockets, next(rounds))

    def _ask(self, sockets: dict[socket.AddressFamily, socket.socket], number: int) -> None:
        self._found = {key: old for key, old in self._found.items() if number - old.round <= _SILENT_ROUNDS}
        nonce, start = secrets.token_bytes(NONCE_BYTES), time.perf_counter()
        for target in self._targets:
            family = socket.AF_INET6 if _is_ipv6(target) else socket.AF_INET
            # A network that is down must not hide the others.
            with contextlib.suppress(OSError, UnicodeError, KeyError):
                # Given only a host and a port, `sendto` would drop the scope id.
                destination = socket.getaddrinfo(*target, family, socket.SOCK_DGRAM)[0][4]
                sockets[family].sendto(make_query(WIRE, nonce), destination)
        while (left := start + self._interval - time.perf_counter()) > 0 and not self._closed.is_set():
            self.servers = tuple(self._found.values())
            ready, _, _ = select.select(list(sockets.values()), [], [], min(left, _WAKE))
            for datagram, sender in itertools.chain.from_iterable(map(each_datagram, ready)):
                match read_reply(WIRE, datagram):
                    case (echo, Status() as status) if echo == nonce:
                        status.name = clean(status.name, ROOM_LIMIT)
                        self._note(Found(_address_of(sender), status, time.perf_counter() - start, number))

    def _note(self, answer: Found) -> None:
        """A server that answers on several addresses keeps the first, unless IPv4 follows IPv6.

        A fingerprint is remembered by address, so the choice must not depend on which answer wins the race.
        """
        key = answer.status.instance
        if known := self._found.get(key):
            if known.address == answer.address or (_is_ipv6(known.address) and not _is_ipv6(answer.address)):
                self._found[key] = answer
        elif len(self._found) < MOST_SERVERS:
            self._found[key] = answer


def _is_ipv6(address: Address) -> bool:
    return ":" in address.host


def _address_of(sender: tuple[Any, ...]) -> Address:
    """A link-local address can be dialled only with its scope id, which says on which link it lies."""
    host, port, *ipv6 = sender
    return Address(f"{host}%{ipv6[1]}" if ipv6 and ipv6[1] else host, port)
