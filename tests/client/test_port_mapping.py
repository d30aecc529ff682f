"""Port mapping against the real miniupnpd, in network namespaces."""

import asyncio
import contextlib
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

import netifaces
import pytest

from game.client.port_mapping import MappingState, Outcome, PortMapping, mapping
from game.client.port_mapping.router import NoAnswer, Refused
from tests.support.live import in_background, wait_for
from tests.support.namespaces import (
    GATEWAY,
    GUEST,
    INSIDE,
    OUTSIDE,
    UPNP_PORT,
    Home,
    join_from,
    output_of,
    require,
)

each_protocol = pytest.mark.parametrize("protocol", ["upnp", "natpmp"])
BOTH = {("TCP", 8888, 8888), ("UDP", 8888, 8888)}
MAPPED = f"MAPPED {OUTSIDE}:8888"
# It evaluates each line that it reads, and prints the result.
HOST = """
import sys, time
from game.client.port_mapping import Outcome, PortMapping
made = []
def state(index=-1):
    while made[index].state.outcome is Outcome.WORKING:
        time.sleep(0.005)
    now = made[index].state
    return f"{now.outcome.name} {now.address or ''}".strip()
def ask(*arguments):
    made.append(PortMapping(*arguments))
    return state()
for line in sys.stdin:
    print(eval(line))
"""


@pytest.fixture
def house(tmp_path):
    require("miniupnpd", "nft", "ss")
    with Home(tmp_path) as house:
        house.wire()
        yield house


def window(house, **options):
    """A process on the host's machine, as a function that evaluates an expression there."""
    process = house.host.python(HOST, **options)

    def evaluate(expression):
        print(expression, file=process.stdin, flush=True)
        return process.stdout.readline().strip()

    evaluate.process = process
    return evaluate


def test_a_guest_joins_from_outside_over_tcp_and_udp_by_either_protocol(house):
    house.host.serve("--port=8888")
    host = window(house)
    for protocol in ("upnp", "natpmp"):
        house.start_router(protocol)
        assert house.forwarded() == set()
        assert host("ask(8888)") == MAPPED
        assert house.forwarded() == BOTH
        join_from(house.guest, f"{OUTSIDE}:8888")
        host("made[-1].close()")
        wait_for(lambda: not house.forwarded())
        house.stop_router()


@each_protocol
def test_a_lease_is_renewed_until_a_crash_and_then_expires(house, protocol):
    house.start_router(protocol)
    host, crashed = window(house), window(house)
    assert host("ask(8888, 6)") == MAPPED
    assert crashed("ask(9999, 6)") == f"MAPPED {OUTSIDE}:9999"
    crashed.process.kill()
    assert len(house.forwarded()) == 4
    wait_for(lambda: len(house.forwarded()) <= 2)  # the later lease is over, so the earlier one was renewed
    assert house.forwarded() == BOTH
    assert host("state()") == MAPPED


@each_protocol
def test_a_taken_port_is_left_alone_and_the_exit_removes_only_ours(house, protocol):
    house.start_router("upnp", "natpmp")
    neighbour = f"from natpmp import NATPMP; NATPMP.map_udp_port(8888, 7000, 600, {GATEWAY!r})"
    output_of(house.host.python(neighbour))
    if protocol == "upnp":
        house.router.shell(
            "nft 'add chain inet filter in { type filter hook input priority 0; udp dport 5351 reject; }'"
        )
    host = window(house)
    port = int(host("ask(8888)").removeprefix(f"MAPPED {OUTSIDE}:"))
    assert port != 8888
    assert house.forwarded() == {("UDP", 8888, 7000), ("TCP", port, 8888), ("UDP", port, 8888)}
    output_of(host.process)
    assert house.forwarded() == {("UDP", 8888, 7000)}


def test_a_mapping_follows_the_router_through_a_restart_and_a_new_address(house):
    house.start_router("natpmp")
    host = window(house)
    assert host("ask(8888, 5)") == MAPPED
    house.stop_router()
    house.set_outside("11.0.0.3")
    house.start_router("upnp")
    wait_for(lambda: host("state()") == "MAPPED 11.0.0.3:8888")
    assert house.forwarded() == BOTH


def test_asking_again_at_once_survives_the_removal_of_the_last(house):
    house.start_router("natpmp")
    host = window(house)
    assert host("ask(8888)") == MAPPED
    host("setattr(made[0]._router, 'remove', lambda *a, f=made[0]._router.remove: time.sleep(0.1) or f(*a))")
    assert host("made[0].close() or ask(8888)") == MAPPED
    host("made[0]._thread.join()")
    assert house.forwarded() == BOTH


def test_a_refusal_carrier_nat_and_no_router_are_told_apart(house):
    host = window(house)
    host("setattr(__import__('game.client.port_mapping.upnp', fromlist='_'), '_SEARCHES', 1)")
    assert host("ask(8888)") == "NO_ROUTER"
    for outside, settings, expected in [
        (OUTSIDE, ["deny 0-65535 0.0.0.0/0 0-65535"], "REFUSED"),
        ("100.64.3.4", [], "CARRIER_NAT"),
    ]:
        house.set_outside(outside)
        for protocol in ("upnp", "natpmp"):
            house.start_router(protocol, settings=settings)
            assert (protocol, host("ask(8888)")) == (protocol, expected)
            assert house.forwarded() == set()
            house.stop_router()
    house.host.shell("ip route del default")
    assert host("ask(8888)") == "NO_ROUTER"


def test_a_faulty_router_gets_no_permanent_mapping_and_sends_us_to_nobody_else(house):
    house.start_router("upnp", secure="no")
    house.router.shell(
        f"nft add rule inet filter prerouting tcp dport {UPNP_PORT} redirect to {UPNP_PORT + 1};"
        f"nft insert rule inet filter forward ip saddr {INSIDE} counter"
    )
    host = window(house)
    for quirk, expected in {
        "none": "MAPPED",
        "only permanent": "REFUSED",
        "ignores the lease": "REFUSED",
        "redirects": "NO_ROUTER",
        "points elsewhere": "NO_ROUTER",
        "garbles": "NO_ROUTER",
    }.items():
        script = "tests/support/quirky_router.py"
        front = house.router.start(
            sys.executable, "-uI", script, quirk, GATEWAY, UPNP_PORT, GUEST, stderr=subprocess.DEVNULL
        )
        assert front.stdout.readline() == "ready\n"
        assert (quirk, host("ask(8888)").split()[0]) == (quirk, expected)
        host("made[-1].close() or made[-1]._thread.join()")
        assert house.forwarded() == set()
        front.kill()
        front.wait()
    assert "counter packets 0 " in house.router.shell("nft list chain inet filter forward")


@pytest.mark.parametrize("variable", ["BRAWL_BIND", "BRAWL_DISCOVERY"])
def test_either_variable_keeps_it_from_the_router(house, variable):
    house.start_router("upnp", "natpmp")
    assert window(house, env={variable: "127.0.0.1"})("ask(8888)") == "NO_ROUTER"


def test_an_ordinary_test_does_not_even_look_for_the_gateway(monkeypatch):
    looked = []
    monkeypatch.setattr(netifaces, "gateways", lambda: looked.append(True) or {})
    with contextlib.closing(PortMapping(8888)) as asked:
        wait_for(lambda: asked.state == MappingState(Outcome.NO_ROUTER))
    assert not looked


def test_the_libraries_are_not_imported_until_a_mapping_is_asked_for():
    source = "import sys, game.client.port_mapping; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", source], text=True).split()
    assert not {"aiohttp", "async_upnp_client", "natpmp", "netifaces"} & set(modules)


def test_which_outside_addresses_count_as_public():
    assert all(map(mapping.is_public, ["11.0.0.2", "100.63.255.255", "100.128.0.0"]))
    assert not any(map(mapping.is_public, ["100.64.0.0", "100.127.255.255", "10.1.2.3", "172.16.0.1"]))
    for nonsense in ("0.0.0.0", "224.0.0.1", "example", ""):
        with pytest.raises(Refused):
            mapping.is_public(nonsense)


def test_only_the_gateway_is_called_and_its_answer_is_bounded():
    from async_upnp_client.const import HttpRequest

    from game.client.port_mapping.upnp import GatewayRequester

    asked = []

    class Long(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            with contextlib.suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + bytes(2**21))

    def serve(stop):
        while not stop.is_set():
            server.handle_request()

    with HTTPServer(("127.0.0.1", 0), Long) as server:
        server.timeout = 0.02
        request = HttpRequest("GET", f"http://127.0.0.1:{server.server_port}/", {}, None)
        with in_background(serve):
            with pytest.raises(NoAnswer, match="another host"):
                asyncio.run(GatewayRequester("127.0.0.2").async_http_request(request))
            assert not asked
            with pytest.raises(NoAnswer, match="too long"):
                asyncio.run(GatewayRequester("127.0.0.1").async_http_request(request))
