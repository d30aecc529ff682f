"""What NAT-PMP and UPnP have in common."""

from typing import NamedTuple, Protocol

TRANSPORTS = ("TCP", "UDP")


class NoAnswer(Exception):
    """The router is silent, or what it says makes no sense."""


class Refused(Exception):
    """The router answered, and will not do it."""


class Route(NamedTuple):
    """The IPv4 default route."""

    gateway: str
    source: str  # this machine's address on the gateway's network


class Lease(NamedTuple):
    outside_port: int
    seconds: int  # 0 for a mapping that never expires


class Router(Protocol):
    """Forwards to one port of this machine. Each method blocks, and raises NoAnswer or Refused."""

    def outside_host(self) -> str | None:
        """None if the router withholds its address, as some do with a private one."""

    def add(self, transport: str, wanted: Lease) -> Lease:
        """Makes or renews a mapping, and returns what was granted."""

    def remove(self, transport: str, outside_port: int) -> None: ...
