import contextlib
import errno
import socket
import threading
from types import SimpleNamespace

import ifaddr
import pytest

from game.client import discovery, interfaces
from game.client.discovery import MOST_SERVERS, Discovery
from game.messages import VERSION, WIRE, Status
from net import Address
from net.protocol.status import make_query, make_reply
from tests.support.live import wait_for


@contextlib.contextmanager
def answering(replies):
    """A stand-in for servers on loopback. `replies` turns a query into datagrams."""
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        sock.settimeout(0.02)
        done = threading.Event()

        def serve():
            while not done.is_set():
                with contextlib.suppress(OSError):
                    query, sender = sock.recvfrom(2048)
                    for reply in replies(query):
                        sock.sendto(reply, sender)

        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield Address(*sock.getsockname())
        finally:
            done.set()
            thread.join()


def reply(query, instance=1, name="Dojo"):
    return make_reply(WIRE, query, Status(VERSION, instance, name, 3, False))


def searching(*targets):
    return contextlib.closing(Discovery(list(targets), interval=0.05))


def test_a_server_with_two_addresses_is_listed_once_until_it_falls_silent():
    alive = [True]

    def replies(query):
        return [reply(query, name="Do\0jo\n")] if alive else []

    with answering(replies) as one, answering(replies) as other, searching(one, other) as search:
        (found,) = wait_for(lambda: [server for server in search.servers if server.round > 2])
        assert (found.status.name, found.status.players) == ("Dojo", 3)
        assert found.address in (one, other)
        alive.clear()
        wait_for(lambda: not search.servers)


def test_junk_and_unasked_answers_are_ignored_and_a_flood_is_bounded():
    def replies(query):
        unasked = reply(make_query(WIRE, bytes(8)), 999, "Unasked")
        return [b"", bytes(40), query, unasked, *(reply(query, n) for n in range(2 * MOST_SERVERS))]

    with answering(replies) as address, searching(address) as search:
        servers = wait_for(lambda: len(found := search.servers) >= MOST_SERVERS and found)
    assert len(servers) == MOST_SERVERS
    assert {server.status.name for server in servers} == {"Dojo"}


@pytest.fixture
def networks(monkeypatch):
    addresses = [("127.0.0.1", 8), ("172.17.0.1", 16), ("192.168.1.20", 24), (("fe80::1", 0, 3), 64)]
    adapter = SimpleNamespace(ips=[ifaddr.IP(address, prefix, "net") for address, prefix in addresses])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(interfaces, "source_address", lambda destination: None)


def test_each_network_is_asked_and_the_home_network_is_shown_first(networks, monkeypatch):
    monkeypatch.delenv("BRAWL_DISCOVERY")
    monkeypatch.delenv("BRAWL_BIND")
    assert {host for host, _port in discovery.search_targets()} == {
        "192.168.1.255",
        "172.17.255.255",
        "ff02::1%3",
        "127.0.0.1",
    }
    assert interfaces.lan_addresses() == ["192.168.1.20", "172.17.0.1"]


def test_the_environment_keeps_both_to_loopback(networks):
    assert discovery.search_targets() == [Address("127.0.0.1", 8888)]
    assert interfaces.lan_addresses() == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("route", "expected"),
    [("10.0.0.7", ["10.0.0.7", "192.168.56.1"]), (None, ["192.168.56.1", "10.0.0.7"])],
)
def test_the_default_routes_address_goes_before_a_virtual_machines(monkeypatch, route, expected):
    class Routed(contextlib.nullcontext):
        """It has no way to send."""

        def __init__(self, family, kind):
            super().__init__(self)
            assert kind == socket.SOCK_DGRAM

        def connect(self, address):
            if not route:
                raise OSError(errno.ENETUNREACH, "Network is unreachable")

        def getsockname(self):
            return route, 50000

    adapter = SimpleNamespace(ips=[ifaddr.IP(address, 24, "net") for address in ("192.168.56.1", "10.0.0.7")])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    monkeypatch.setattr(socket, "socket", Routed)
    monkeypatch.delenv("BRAWL_BIND")
    assert interfaces.lan_addresses() == expected
