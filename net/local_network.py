"""This machine's own addresses, and which others are on a network that it is plugged into."""

import ipaddress
import socket
from ipaddress import IPv4Interface, IPv6Interface


def own_interfaces() -> list[IPv4Interface | IPv6Interface]:
    """Every address of every adapter, loopback included. An IPv6 address has its scope id, which may be 0."""
    import ifaddr  # slow to import, and neither the title nor a window's own server needs it

    return [
        IPv6Interface((f"{ip.ip[0]}%{ip.ip[2]}", ip.network_prefix))
        if isinstance(ip.ip, tuple)
        else IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]


def source_address(destination: str) -> str | None:
    """Our address on the route to a host, or None if there is no such host or route.

    Connecting a UDP socket sends nothing. It only makes the system choose a route and a source address.
    """
    try:
        family, kind, _, _, address = socket.getaddrinfo(destination, 9, type=socket.SOCK_DGRAM)[0]
        with socket.socket(family, kind) as sock:
            sock.connect(address)
            return str(sock.getsockname()[0])
    except (OSError, UnicodeError):
        return None


def is_local(origin: str) -> bool:
    """`origin` is an address, or a network such as `origin_of` gives. A host's name is never local."""
    try:
        there = ipaddress.ip_network(origin.partition("%")[0])
    except ValueError:
        return False
    networks = [ipaddress.ip_network("127.0.0.0/8"), ipaddress.ip_network("::1")]
    for own in own_interfaces():
        if own.version == 6:
            networks.append(ipaddress.ip_network((own.ip, max(own.network.prefixlen, 64)), strict=False))
        elif own.ip.is_private:  # a public subnet holds an ISP's customers, or a whole campus
            networks.append(own.network)
    return any(there.overlaps(network) for network in networks if network.version == there.version)
