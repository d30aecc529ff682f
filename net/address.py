"""Addresses as people type them."""

import ipaddress
import re
import socket
from typing import NamedTuple

from net.errors import Failure, Reason

DEFAULT_PORT = 8888
DYNAMIC_PORTS = range(49152, 65536)  # those that no service is assigned
EVERY_ADDRESS = ("0.0.0.0", "::")  # the host of a socket that listens on all

_FORM = re.compile(r"(?:\[(?P<bracketed>[^\]]+)\]|(?P<host>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, default_port: int = DEFAULT_PORT) -> Address:
    """Reads `host`, `host:port`, `::1` or `[::1]:port`. Raises Failure."""
    typed = text.strip().replace("：", ":").replace("。", ".")  # as a Chinese input method types them
    if _is_ipv6(typed):
        return Address(typed, default_port)
    if (form := _FORM.fullmatch(typed)) and (form["host"] or _is_ipv6(form["bracketed"])):
        port = int(form["port"] or default_port)
        if 0 < port < 65536:
            return Address(form["bracketed"] or form["host"].lower(), port)
    raise Failure(
        Reason.BAD_ADDRESS,
        f"{text[:80]!r} is not an address; write HOST or HOST:PORT, with a port from 1 to 65535.",
    )


def origin_of(ip: str) -> str:
    """What limits are counted by: an IPv4 address, or the /64 that one IPv6 customer holds."""
    address = ipaddress.ip_address(ip.partition("%")[0])
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False))


def is_loopback(host: str) -> bool:
    """Whether dialling `host` reaches this very machine, in any way of writing that."""
    try:
        address = ipaddress.ip_address(host if ":" in host else socket.inet_aton(host))
    except (ValueError, OSError):
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


def _is_ipv6(text: str) -> bool:
    try:
        ipaddress.IPv6Address(text)
    except ValueError:
        return False
    return text.isprintable() and " " not in text
