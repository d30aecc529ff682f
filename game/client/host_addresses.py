"""The addresses that a host's invite holds, and the port mapping that adds one on the internet."""

from ipaddress import ip_address

from game.client.interfaces import own_addresses
from game.client.port_mapping import Outcome, PortMapping
from net import Address


class HostAddresses:
    """The router is left alone, and no address on the internet is given away, until `open_to_internet`."""

    def __init__(self, server: Address) -> None:
        self.port = server.port
        self._server = server
        self._mapping: PortMapping | None = None
        self.refresh()

    @property
    def outcome(self) -> Outcome | None:
        """None until the router has been asked."""
        return self._mapping.state.outcome if self._mapping else None

    @property
    def has_ipv6(self) -> bool:
        return any(map(_is_global_ipv6, self._own))

    @property
    def nearby(self) -> list[Address]:
        return [address for address in self._own if not _is_global_ipv6(address)] or self._own

    @property
    def for_invite(self) -> list[Address]:
        if not self._mapping:
            return self.nearby
        outside = self._mapping.state.address
        return list(dict.fromkeys([*self._own, *([outside] if outside else [])]))

    def refresh(self) -> None:
        """A laptop may have moved to another network."""
        self._own = [Address(host, self.port) for host in own_addresses()] or [self._server]

    def open_to_internet(self) -> None:
        self.close()
        self._mapping = PortMapping(self.port)

    def close(self) -> None:
        if self._mapping:
            self._mapping.close()
        self._mapping = None


def _is_global_ipv6(address: Address) -> bool:
    return ":" in address.host and ip_address(address.host).is_global
