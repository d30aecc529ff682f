"""This machine's network interfaces, and the addresses at which others can reach it.

BRAWL_BIND is the one address that Host listens on instead of all.
"""

import os
import socket
from ipaddress import IPv4Interface, IPv6Address
from typing import TYPE_CHECKING

from net.address import EVERY_ADDRESS

if TYPE_CHECKING:
    import ifaddr

# These are reserved for documentation, so only the default route leads there.
_FAR_AWAY_IPV4, _FAR_AWAY_IPV6 = "198.51.100.1", "2001:db8::1"
_MOST_LAN_ADDRESSES = 2  # in an invite, which must stay short; the rest tend to be virtual machines'


def bind_address() -> str:
    """Empty for every address."""
    return os.environ.get("BRAWL_BIND", "")


def only_address() -> str | None:
    """The address that Host listens on, if it is kept to one."""
    return None if bind_address() in ("", *EVERY_ADDRESS) else bind_address()


def lan_addresses() -> list[str]:
    """Where others on the local network can reach a server hosted here, the likeliest first."""
    if only := only_address():
        return [only]
    default = source_address(_FAR_AWAY_IPV4)
    return sorted((str(interface.ip) for interface in ipv4_interfaces()), key=lambda host: host != default)


def own_addresses() -> list[str]:
    """The hosts that are worth putting in an invite: the likeliest on the LAN, and then one of IPv6."""
    hosts = lan_addresses()[:_MOST_LAN_ADDRESSES]
    if bind_address() not in ("", "::"):
        return hosts
    # A link-local address is no use to others, since its scope id means something on this machine only.
    usable = [address for address, _scope in _ipv6_addresses() if not address.is_link_local]
    # Datagrams leave from the default route's address, and a guest's firewall expects the one it dialled.
    default = source_address(_FAR_AWAY_IPV6)
    usable.sort(key=lambda address: (not address.is_global, str(address) != default))
    return hosts + [str(address) for address in usable[:1] if address.is_global or not hosts]


def source_address(destination: str) -> str | None:
    """Connecting a UDP socket sends nothing. It only makes the system choose a route and a source address."""
    try:
        family = socket.AF_INET6 if ":" in destination else socket.AF_INET
        with socket.socket(family, socket.SOCK_DGRAM) as sock:
            sock.connect((destination, 9))
            return str(sock.getsockname()[0])
    except OSError:  # no route leads there
        return None


def ipv4_interfaces() -> list[IPv4Interface]:
    found = [IPv4Interface((ip.ip, ip.network_prefix)) for ip in _ips() if ip.is_IPv4]
    # Homes use 192.168, offices 10, and virtual machines 172.
    return sorted(
        (interface for interface in found if not interface.is_loopback),
        key=lambda interface: {192: 0, 10: 1, 169: 3}.get(interface.ip.packed[0], 2),
    )


def ipv6_scopes() -> list[int]:
    """The scope id of each link that has IPv6."""
    return sorted({scope for address, scope in _ipv6_addresses() if address.is_link_local and scope})


def _ipv6_addresses() -> list[tuple[IPv6Address, int]]:
    found = [(IPv6Address(ip.ip[0]), ip.ip[2]) for ip in _ips() if isinstance(ip.ip, tuple)]
    return [(address, scope) for address, scope in found if not address.is_loopback]


def _ips() -> list["ifaddr.IP"]:
    import ifaddr  # slow to import, and the title has no need of it

    return [ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
