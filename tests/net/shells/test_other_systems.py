"""What Windows and macOS do to sockets, injected."""

import contextlib
import errno
import selectors
import socket
import sys
from types import SimpleNamespace

import ifaddr
import pytest

from net import Failure, NetServer, Reason
from net.shells.many_sockets import scalable_selector
from net.shells.sockets import allow_many_sockets, each_datagram, write_datagrams
from tests.support.chatter import WIRE, Recorder
from tests.support.live import PATIENCE, net_server
from tests.support.network import identity
from tests.support.systems import fail_binds, occupy_as_on_windows_and_macos, select_as_on_windows

needs_ipv6 = pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")


def free_port():
    with NetServer(WIRE, Recorder(), identity(), port=0) as server:
        return server.address.port


def refusal(host, port):
    with pytest.raises(Failure) as raised:
        NetServer(WIRE, Recorder(), identity(), host, port).close()
    return raised.value


def fail_first(monkeypatch, method, errors):
    """The next calls of a socket method raise these. The list is empty once they all have."""
    working = getattr(socket.socket, method)

    def failing(*arguments):
        if errors:
            raise errors.pop()
        return working(*arguments)

    monkeypatch.setattr(socket.socket, method, failing)
    return errors


def test_datagrams_go_on_after_the_errors_that_windows_reports(monkeypatch):
    reads = fail_first(monkeypatch, "recvfrom_into", [ConnectionResetError(), OSError(10040, "too long")])
    writes = fail_first(monkeypatch, "sendto", [OSError(errno.EMSGSIZE, "too long")])
    with socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.bind(("127.0.0.1", 0))
        sock.settimeout(PATIENCE)
        write_datagrams(sock, [(b"lost", sock.getsockname()), (b"hello", sock.getsockname())])
        sock.recv(9, socket.MSG_PEEK)
        sock.setblocking(False)
        assert [datagram for datagram, _ in each_datagram(sock)] == [b"hello"]
    assert reads == writes == []


@pytest.mark.parametrize("aborted", [False, True])
def test_a_server_outlives_a_client_that_was_gone_before_it_was_accepted(monkeypatch, aborted):
    accept, gone = socket.socket.accept, []

    def as_on_macos(listener):
        sock, address = accept(listener)
        if gone:
            return sock, address
        gone.append(sock)
        if aborted:
            sock.close()
            raise ConnectionAbortedError
        return sock, None

    monkeypatch.setattr(socket.socket, "accept", as_on_macos)
    with net_server(WIRE, Recorder()) as server:
        for expected in (b"", WIRE.greeting):
            with socket.create_connection(server.address, PATIENCE) as sock:
                assert sock.recv(64) == expected
    assert gone[0].fileno() == -1


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("", "127.0.0.1"),
        ("0.0.0.0", "127.0.0.1"),
        ("", "192.0.2.7"),
        ("127.0.0.1", "0.0.0.0"),
        pytest.param("", "::1", marks=needs_ipv6),
        pytest.param("::", "0.0.0.0", marks=needs_ipv6),
    ],
)
def test_a_port_that_another_program_has_on_an_overlapping_address_is_in_use(monkeypatch, ours, theirs, kind):
    port = free_port()
    monkeypatch.setattr(
        ifaddr, "get_adapters", lambda: [SimpleNamespace(ips=[ifaddr.IP("192.0.2.7", 24, "")])]
    )
    monkeypatch.setattr("net.shells.listening.sys", SimpleNamespace(platform="darwin"))
    occupy_as_on_windows_and_macos(monkeypatch, (theirs, port), kind)
    failure = refusal(ours, port)
    assert failure.reason is Reason.PORT_IN_USE and f"Port {port} is in use" in str(failure)


def test_old_connections_that_are_still_closing_are_no_other_program(monkeypatch):
    monkeypatch.setattr("net.shells.listening._overlapping", lambda *_: {"127.0.0.1"})
    port = 0
    for _ in range(2):
        with net_server(WIRE, Recorder(), port=port) as server:
            port = server.address.port
            with socket.create_connection(("127.0.0.1", port), PATIENCE) as sock:
                assert sock.recv(64) == WIRE.greeting
                sock.sendall(b"no TLS here")
                with contextlib.suppress(ConnectionError):
                    while sock.recv(64):  # the end that hangs up first is the one that lingers
                        pass


@pytest.mark.parametrize("code", [errno.EACCES, 10013])
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_a_reserved_port_counts_as_in_use_and_gets_its_own_advice(monkeypatch, code, kind):
    port = free_port()
    fail_binds(monkeypatch, code, lambda sock, _, wanted: (sock.type, wanted) == (kind, port))
    failure = refusal("127.0.0.1", port)
    assert failure.reason is Reason.PORT_IN_USE and "reserved" in str(failure) and "1023" not in str(failure)


@pytest.mark.parametrize(("platform", "advice"), [("linux", "above 1023"), ("win32", "reserved")])
def test_a_low_port_needs_privileges_except_on_windows(monkeypatch, platform, advice):
    monkeypatch.setattr("net.shells.listening.sys", SimpleNamespace(platform=platform))
    fail_binds(monkeypatch, errno.EACCES, lambda *_: True)
    assert advice in str(refusal("127.0.0.1", 80))


def test_any_free_port_is_found_when_the_systems_own_choices_are_reserved_for_udp(monkeypatch):
    chosen = set()

    def reserved(sock, _, port):
        if port == 0:
            chosen.add(None)
        elif None in chosen:  # the UDP socket asks for the port that the system has just chosen
            chosen.remove(None)
            return True
        return False

    failed = fail_binds(monkeypatch, errno.EACCES, reserved)
    assert free_port() > 1023 and failed


@pytest.mark.skipif(sys.platform == "win32", reason="its socket pairs are slow to make")
def test_more_sockets_are_watched_than_windows_can_select_on(monkeypatch):
    allow_many_sockets()
    select_as_on_windows(monkeypatch)
    with contextlib.ExitStack() as stack, scalable_selector() as selector:
        assert selector.select(0) == []
        socks = [stack.enter_context(sock) for _ in range(300) for sock in socket.socketpair()]
        for number, sock in enumerate(socks):
            selector.register(sock, selectors.EVENT_READ, number)
        for number in (0, 598, 596):
            socks[number].send(b"x")
        selector.unregister(socks[597])
        selector.modify(socks[590], selectors.EVENT_WRITE, selector.get_key(socks[590]).data)
        assert sorted(key.data for key, _ in selector.select(PATIENCE)) == [1, 590, 599]
