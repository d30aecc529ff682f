"""Finding a server, and naming our own addresses, on real links between network namespaces."""

import contextlib
import re

import pytest

from tests.support.live import wait_for
from tests.support.namespaces import Machine, join_from, output_of, require

SEARCH = """
from game.client.discovery import Discovery, search_targets
from tests.support.live import wait_for
search = Discovery(search_targets(), interval=0.1)
wait_for(lambda: search.servers)
first = search.servers[0].round
wait_for(lambda: any(server.round > first for server in search.servers))
print(*(server.address for server in search.servers))
"""
OWN = "from game.client.interfaces import own_addresses; print(*own_addresses())"


@pytest.fixture
def machines():
    require()
    with contextlib.ExitStack() as stack:
        host, guest = Machine(stack), Machine(stack)
        guest.link("unused0", guest, "unused1")  # so that the scope id matters
        host.link("eth0", guest, "eth0")
        wait_for(lambda: all("fe80" in each.shell("ip addr show eth0 -tentative") for each in (host, guest)))
        yield host, guest


def test_a_server_is_found_and_joined_with_ipv6_alone_and_is_one_row_with_both(machines):
    host, guest = machines
    host.serve("--port=8888")
    (address,) = output_of(guest.python(SEARCH)).split()
    scope = guest.shell("ip -o link show eth0").partition(":")[0]
    assert re.fullmatch(rf"\[fe80::[0-9a-f:]+%{scope}\]:8888", address)
    join_from(guest, address)
    host.shell("ip addr add 192.168.7.20/24 brd + dev eth0")
    guest.shell("ip addr add 192.168.7.21/24 brd + dev eth0")
    assert output_of(guest.python(SEARCH)).split() == ["192.168.7.20:8888"]


def test_an_invite_gets_the_lan_address_and_the_global_ipv6_one_that_datagrams_leave_from(machines):
    host, _guest = machines

    def own(**env):
        return output_of(host.python(OWN, env=env)).split()

    host.shell("ip addr add fd00::5/64 dev eth0")
    assert own() == ["fd00::5"]
    host.shell("ip addr add 192.168.7.20/24 dev eth0")
    assert own() == ["192.168.7.20"]
    host.shell(
        "for last in 1 2 3; do ip addr add 2a00:1::$last/64 dev eth0; done;"
        "ip -6 route add default via fe80::1 dev eth0 src 2a00:1::2"
    )
    assert own() == ["192.168.7.20", "2a00:1::2"]
    assert own(BRAWL_BIND="0.0.0.0") == ["192.168.7.20"]
