"""Which addresses are on a network that this machine is plugged into."""

import ipaddress

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def local_networks() -> list[Network]:
    """A public IPv4 subnet is left out, since its neighbours are an ISP's customers or a whole campus."""
    import ifaddr  # slow to import

    networks: list[Network] = [ipaddress.ip_network("127.0.0.0/8"), ipaddress.ip_network("::1")]
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if isinstance(ip.ip, tuple):
                networks.append(ipaddress.ip_network((ip.ip[0], max(ip.network_prefix, 64)), strict=False))
            elif ipaddress.ip_address(ip.ip).is_private:
                networks.append(ipaddress.ip_network((ip.ip, ip.network_prefix), strict=False))
    return networks


def is_local(origin: str) -> bool:
    """`origin` is an address, or a network such as `origin_of` gives. A host's name is never local."""
    try:
        there = ipaddress.ip_network(origin.partition("%")[0])
    except ValueError:
        return False
    return any(there.overlaps(network) for network in local_networks() if network.version == there.version)
