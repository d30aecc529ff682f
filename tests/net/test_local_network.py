from types import SimpleNamespace

import ifaddr
import pytest

from net.address import origin_of
from net.local_network import is_local

OWN = [("192.168.1.5", 24), ("131.111.8.9", 16), (("2a02:1:2:3::9", 0, 0), 48), (("fe80::9", 0, 3), 64)]


@pytest.mark.parametrize(
    ("address", "local"),
    [
        ("127.0.0.1", True),
        ("::1", True),
        ("192.168.1.77", True),
        ("::ffff:192.168.1.77", True),
        ("2a02:1:2:3::77", True),
        ("fe80::77%3", True),
        ("192.168.2.77", False),
        ("10.0.0.1", False),
        ("131.111.8.10", False),  # a campus
        ("2a02:1:2:4::77", False),
    ],
)
def test_only_a_private_subnet_or_an_ipv6_link_of_this_machine_is_local(monkeypatch, address, local):
    ips = [ifaddr.IP(ip, prefix, "eth0") for ip, prefix in OWN]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=ips)])
    assert is_local(origin_of(address)) == local
