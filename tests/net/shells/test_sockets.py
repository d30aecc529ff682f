"""NetManager and NetServer on real sockets."""

import contextlib
import dataclasses
import socket
import threading

import pytest

from net import (
    Closed,
    Connected,
    Failed,
    Failure,
    KnownHosts,
    NetManager,
    NetServer,
    Reason,
    State,
    StateChanged,
)
from net.identity import Identity
from tests.support.certificates import certify
from tests.support.chatter import WIRE, Blip, Note, Recorder, listen, numbers
from tests.support.live import PATIENCE, in_background, net_server, wait_for
from tests.support.network import identity

needs_ipv6 = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")


@contextlib.contextmanager
def client(address, wire=WIRE, fingerprint=None, **options):
    net = NetManager(wire, **options)
    heard = listen(net)
    net.connect(str(address), fingerprint)
    try:
        wait_for(lambda: heard[Connected] or heard[Failed], net)
        yield net, heard
    finally:
        net.close()


def failure_of(address, **options):
    with client(address, **options) as (_, heard):
        return heard[Failed][0].failure if heard[Failed] else None


def test_the_whole_life_of_a_connection():
    handler = Recorder()
    with net_server(WIRE, handler) as server:
        net = NetManager(WIRE)
        heard, threads = listen(net), []
        net.add_listener(Note, lambda _: threads.append(threading.current_thread()))
        net.connect(str(server.address))
        net.connect(str(server.address))
        net.send(Note(1))
        wait_for(lambda: heard[Note] and net.link.transport == "udp", net)
        wait_for(lambda: net.send(Blip(2)) and heard[Blip], net)
        net.close()
        wait_for(lambda: heard[Closed] and len(handler.calls) == 2, net)
    assert [event.new for event in heard[StateChanged]] == [
        "connecting",
        "connected",
        "closing",
        "disconnected",
    ]
    assert (heard[Closed], handler.calls) == ([Closed(None)], ["joined", "left: closed"])
    assert threads == [threading.current_thread()]
    assert not net.send(Note(3))


def test_a_backlog_drains_in_order_up_to_the_limit_and_listeners_can_be_removed():
    with net_server(WIRE, Recorder()) as server, client(server.address, per_update=4) as (net, heard):
        for number in range(10):
            net.send(Note(number))
        wait_for(lambda: net.link.queued == 10)
        assert [net.update(), net.update()] == [4, 4]
        net.remove_listener(Note, heard[Note].append)
        assert [net.update(), net.update()] == [2, 0]
        assert numbers(heard[Note]) == list(range(8))


def test_closing_first_sends_all_that_is_queued():
    handler = Recorder(echo=False)
    with net_server(WIRE, handler) as server:
        with client(server.address) as (net, _):
            for number in range(400):
                net.send(Note(number, bytes(4000)))
        wait_for(lambda: len(handler.calls) == 2)
    assert numbers(handler.messages) == list(range(400))


def test_a_broadcast_larger_than_the_socket_takes_arrives_whole():
    class Shouter(Recorder):
        def received(self, peer, message):
            server.broadcast(Note(1, bytes(range(256)) * 4000))

    with (
        net_server(WIRE, Shouter()) as server,
        client(server.address) as (a, one),
        client(server.address) as (b, two),
    ):
        a.send(Note(0))
        wait_for(lambda: one[Note] and two[Note], a, b)
    assert one[Note] == two[Note] == [Note(1, bytes(range(256)) * 4000)]


@pytest.mark.usefixtures("errors_expected")
def test_a_handler_that_raises_ends_only_that_session():
    class Touchy(Recorder):
        def received(self, peer, message):
            peer.send(Note(10 // message.number))

    with (
        net_server(WIRE, Touchy()) as server,
        client(server.address) as (a, one),
        client(server.address) as (b, two),
    ):
        a.send(Note(0))
        wait_for(lambda: one[Closed], a)
        b.send(Note(5))
        assert wait_for(lambda: two[Note], b) == [Note(2)]


def test_a_server_says_goodbye_and_gets_its_port_back_at_once():
    with contextlib.ExitStack() as stack:
        with net_server(WIRE, Recorder()) as server:
            net, heard = stack.enter_context(client(server.address))
        assert wait_for(lambda: heard[Closed], net)[0].failure.reason is Reason.SHUTDOWN
    with net_server(WIRE, Recorder(), port=server.address.port):
        assert failure_of(server.address) is None


def test_each_failure_has_its_reason():
    with net_server(WIRE, Recorder()) as server:
        with pytest.raises(Failure, match="in use"):
            NetServer(WIRE, Recorder(), identity(), port=server.address.port)
        assert "update the server" in str(
            failure_of(server.address, wire=dataclasses.replace(WIRE, version=4))
        )
        assert "update this" in str(failure_of(server.address, wire=dataclasses.replace(WIRE, version=2)))
        assert (
            failure_of(server.address, wire=dataclasses.replace(WIRE, name="x")).reason
            is Reason.OTHER_PROTOCOL
        )
    assert failure_of(server.address).reason is Reason.NOT_LISTENING
    assert failure_of("what is this").reason is Reason.BAD_ADDRESS
    assert failure_of("a..b").reason is Reason.UNKNOWN_HOST


def test_a_server_that_does_not_greet_is_sent_nothing_and_is_not_reset():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        now = [0.0]
        net = NetManager(WIRE, clock=lambda: now[0])
        heard = listen(net)
        net.connect(f"127.0.0.1:{listener.getsockname()[1]}")
        with listener.accept()[0] as sock:
            sock.sendall(b"Enter|")
            wait_for(lambda: net.link.bytes_in)
            now[0] = 3.1
            assert sock.recv(100) == b""
            sock.sendall(b"Leave|")
        assert wait_for(lambda: heard[Failed], net)[0].failure.reason is Reason.NO_GREETING


def test_a_fingerprint_is_remembered_on_first_use(tmp_path):
    known = KnownHosts(tmp_path / "known.txt")
    with net_server(WIRE, Recorder()) as server:
        assert failure_of(server.address, known_hosts=known) is None
    assert known.get(str(server.address)) == identity().fingerprint

    handler, offered = Recorder(), identity("other").fingerprint
    with net_server(WIRE, handler, keys=identity("other"), port=server.address.port):
        failure = failure_of(server.address, known_hosts=known, fingerprint=offered)
        assert (failure.remembered, failure.offered) == (identity().fingerprint, offered)
        assert str(known.path) in str(failure)
        assert not handler.calls
        known.remember(failure.server, failure.offered)
        assert failure_of(server.address, known_hosts=known) is None


def test_a_fingerprint_that_was_handed_over_is_checked_and_not_stored(tmp_path):
    known = KnownHosts(tmp_path / "known.txt")
    with net_server(WIRE, Recorder()) as server:
        assert failure_of(server.address, known_hosts=known, fingerprint=identity().fingerprint) is None
        assert (
            failure_of(server.address, known_hosts=known, fingerprint="0" * 64).reason
            == "fingerprint-changed"
        )
    assert not known.path.exists()


def test_known_hosts_as_an_editor_saves_them(tmp_path):
    known = KnownHosts(tmp_path / "known.txt")
    known.path.write_bytes(f"\ufeffVersion 1\r\n\r\n# mine\r\n  Host:1\t{'AB' * 32}".encode())
    known.remember("other:2", "cd" * 32)
    assert (known.get("host:1"), known.get("other:2"), known.get("new:3")) == ("ab" * 32, "cd" * 32, None)
    known.path.write_text("version 1\nhost:1 abc\n")
    with pytest.raises(Failure, match="Line 2"):
        known.get("host:1")


def test_an_identity_is_made_once_and_a_damaged_one_is_kept(tmp_path):
    path = tmp_path / "identity.pem"
    assert Identity.load_or_create(path).fingerprint == Identity.load_or_create(path).fingerprint
    path.write_text("oops")
    with pytest.raises(Failure, match="restore"):
        Identity.load_or_create(path)
    assert path.read_text() == "oops"


def test_a_certificate_that_the_system_trusts_can_be_renewed_but_not_swapped_for_a_self_made_one(
    tmp_path, monkeypatch
):
    authority = certify(tmp_path / "authority.pem", "authority")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    known, port = KnownHosts(tmp_path / "known.txt"), 0
    for _ in range(2):
        certify(tmp_path / "leaf.pem", "localhost", authority)
        leaf = Identity(tmp_path / "leaf.pem")
        with net_server(WIRE, Recorder(), port=port, keys=leaf) as server:
            port = server.address.port
            assert failure_of(f"localhost:{port}", known_hosts=known) is None
            by_number = failure_of(server.address, known_hosts=known)
    assert by_number.reason is Reason.FINGERPRINT_CHANGED  # not the certified name, so it was remembered
    with net_server(WIRE, Recorder(), port=port):
        assert failure_of(f"localhost:{port}", known_hosts=known).reason is Reason.FINGERPRINT_CHANGED


@pytest.mark.parametrize("ipv6_works", [pytest.param(True, marks=needs_ipv6), False])
def test_a_name_that_resolves_to_ipv6_first_reaches_an_ipv4_server(monkeypatch, ipv6_works):
    def resolve(host, port, *_):
        first = socket.AF_INET6 if ipv6_works else 255  # a family that no system has
        return [
            (first, socket.SOCK_STREAM, 0, "", ("::1", port, 0, 0)),
            (socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", port)),
        ]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    with net_server(WIRE, Recorder()) as server, client(f"localhost:{server.address.port}") as (net, _):
        assert wait_for(lambda: net.link.transport == "udp")


@needs_ipv6
def test_ipv6_carries_both_channels():
    with (
        net_server(WIRE, Recorder(), host="::1") as server,
        client(f"[::1]:{server.address.port}") as (net, _),
    ):
        assert wait_for(lambda: net.link.transport == "udp")


def test_newcomers_wait_while_there_are_as_many_sockets_as_windows_can_watch(monkeypatch):
    monkeypatch.setattr("net.server._MOST_SOCKETS", 1)
    with (
        net_server(WIRE, Recorder()) as server,
        client(server.address) as (first, _),
        socket.create_connection(server.address, timeout=0.2) as second,
    ):
        with pytest.raises(TimeoutError):
            second.recv(64)
        first.close()
        second.settimeout(PATIENCE)
        assert second.recv(64) == WIRE.greeting


def test_a_reset_connection_resumes_by_itself():
    class Cutter(Recorder):
        def received(self, peer, message):
            server.core.connection_lost(server.core.peers[peer])
            peer.send(message)

    with net_server(WIRE, Cutter()) as server, client(server.address) as (net, heard):
        net.send(Note(1))
        wait_for(lambda: heard[Note], net)
        assert (heard[Connected], net.state) == ([Connected(False), Connected(True)], State.CONNECTED)


def test_the_time_that_a_batching_server_sleeps_is_no_part_of_the_round_trip():
    handler, nap = Recorder(), 0.25

    def serve(stop):
        while not stop.is_set():
            server.poll(nap, batch=True)

    server = NetServer(WIRE, handler, identity(), port=0)
    with server, in_background(serve), client(server.address) as (net, _):
        wait_for(lambda: net.link.transport == "udp" and len(net.round_trips) >= 9, net)
        assert net.link.rtt < nap / 5 and handler.peers[0].clock.rtt < nap / 5
