"""The addresses at which others can reach this machine.

BRAWL_BIND is the one address that Host listens on instead of all.
"""

import os
from ipaddress import IPv4Interface

from net.address import EVERY_ADDRESS
from net.local_network import own_interfaces, source_address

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
    usable = [
        own.ip
        for own in own_interfaces()
        if own.version == 6 and not (own.is_link_local or own.ip.is_loopback)
    ]
    # Datagrams leave from the default route's address, and a guest's firewall expects the one it dialled.
    default = source_address(_FAR_AWAY_IPV6)
    usable.sort(key=lambda address: (not address.is_global, str(address) != default))
    return hosts + [str(address) for address in usable[:1] if address.is_global or not hosts]


def ipv4_interfaces() -> list[IPv4Interface]:
    found = [own for own in own_interfaces() if own.version == 4 and not own.is_loopback]
    # Homes use 192.168, offices 10, and virtual machines 172.
    return sorted(found, key=lambda own: {192: 0, 10: 1, 169: 3}.get(own.ip.packed[0], 2))


def ipv6_scopes() -> list[int]:
    """The scope id of each link that has IPv6."""
    links = {int(own.scope_id or 0) for own in own_interfaces() if own.version == 6 and own.is_link_local}
    return sorted(links - {0})
