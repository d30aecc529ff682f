"""The JSON framework's wire, as a client and as a server."""

import socket
from dataclasses import dataclass, field

import pytest

from net import Handler, MessageTooLarge, NetManager, ProtocolError, Reason
from net.json_wire import MsgPing, MsgPong, Undeclared, json_wire
from tests.support.book import Framework, StandIn, framed, listening, recording
from tests.support.live import brawl, net_server, wait_for
from tests.support.network import Network, Weather


@dataclass
class MsgMove:
    x: int = 0
    y: int = 0
    z: int = 0


@dataclass
class Tank:
    id: str
    hp: float = 0.0


@dataclass
class MsgTanks:
    tanks: list[Tank] = field(default_factory=list)


WIRE = json_wire(MsgMove, MsgTanks)


class Mover(Handler):
    """Does what the recorded server did."""

    def __init__(self):
        self.ends = []

    def received(self, peer, message):
        if isinstance(message, MsgMove):
            peer.send(MsgMove(message.x + 1, message.y, message.z))

    def left(self, peer):
        self.ends.append(peer.ended)


def traffic(case, way):
    return b"".join(
        row["data"] for row in recording("json-framework") if (row["case"], row["dir"]) == (case, way)
    )


def decode(data, size):
    framing = WIRE.framing(WIRE.largest_from_client)
    reads = (data[start : start + size] for start in range(0, len(data), size))
    return [WIRE.codec.decode(payload) for read in reads for payload in framing.feed(read)]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 33, 2000])
def test_the_recordings_decode_under_any_splitting(size):
    assert decode(traffic("ping", "send"), size) == [MsgPing()] * 6 + [MsgMove(1, 2, 3)]
    assert decode(traffic("ping", "recv"), size) == [MsgPong()] * 6 + [MsgMove(2, 2, 3)]
    assert decode(traffic("empty-body", "send"), size) == decode(traffic("frame-1024", "send"), size)
    assert decode(traffic("unknown-name", "send"), size) == [Undeclared("MsgHello")]
    with pytest.raises(ProtocolError):
        decode(traffic("frame-1025", "send"), size)


def test_we_write_what_was_recorded():
    assert traffic("ping", "send").startswith(framed(WIRE.codec.encode(MsgPing())))
    assert traffic("ping", "send").endswith(framed(WIRE.codec.encode(MsgMove(1, 2, 3))))
    assert traffic("ping", "recv").startswith(framed(WIRE.codec.encode(MsgPong())))


def test_nested_messages_make_the_round_trip():
    message = MsgTanks([Tank("勇者", 1.5), Tank("b")])
    assert WIRE.codec.decode(WIRE.codec.encode(message)) == message
    assert WIRE.codec.decode(framed(b"MsgTanks") + b'{"tanks":null}') == MsgTanks()


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"\xff",
        b"[" * 5000,
        b'{"tanks":[{}]}',
        b'{"tanks":[{"id":1}]}',
        b'{"tanks":[{"id":"","hp":NaN}]}',
    ],
    ids=range(7),
)
def test_a_bad_body_is_a_protocol_error(body):
    with pytest.raises(ProtocolError):
        WIRE.codec.decode(framed(b"MsgTanks") + body)


def test_a_net_server_answers_the_recorded_client():
    expected = decode(traffic("ping", "recv"), 2000)
    with net_server(WIRE, Mover()) as server, socket.create_connection(server.address, 30) as sock:
        sock.sendall(traffic("unknown-name", "send") + traffic("ping", "send"))
        with sock.makefile("rb") as replies:
            assert decode(replies.read(len(traffic("ping", "recv"))), 2000) == expected


def test_what_would_end_the_books_server_is_never_sent():
    with listening(Framework()) as server, NetManager(WIRE) as net:
        net.connect(server.address)
        with pytest.raises(MessageTooLarge):
            net.send(MsgTanks([Tank("x" * 1000)]))
        with pytest.raises(ValueError, match="Tank is not one"):
            net.send(Tank("a"))
        wait_for(lambda: net.round_trips)
    assert server.crashes == []


def test_messages_wait_out_connecting_and_pings_keep_a_session_until_they_stop():
    network, handler, moves = Network(), Mover(), []
    network.serve(WIRE, handler)
    host = network.client(WIRE, Weather(rtt=0.2))
    host.net.add_listener(MsgMove, moves.append)
    host.net.connect("server")
    host.net.send(MsgMove(1))
    network.run(130)
    host.net.update()
    assert (moves, handler.ends) == ([MsgMove(2)], [])
    assert host.net.round_trips == [pytest.approx(0.2, abs=0.02)] * 5
    host.suspended = True
    network.run(115)
    assert handler.ends == [Reason.TIMED_OUT]


def test_the_ping_command():
    with listening(Framework()) as server:
        result = brawl("ping", server.address, "--wire", "json")
    assert (result.returncode, result.stderr, server.crashes) == (0, "", [])
    assert result.stdout.startswith("tcp: ") and "echoes" in result.stdout


@pytest.mark.parametrize("dialect", ["plain", "length prefix"])
def test_the_ping_command_spares_a_chapter_3_server(dialect):
    with listening(StandIn(dialect)) as server:
        result = brawl("ping", server.address, "--wire", "json")
    assert (result.returncode, server.crashes) == (1, [])
    assert "--wire book" in result.stderr


def test_receive_returns_messages_and_then_says_how_it_ended():
    with NetManager(WIRE) as closing, NetManager(WIRE) as dropped:
        with net_server(WIRE, Mover()) as server:
            for net in closing, dropped:
                net.connect(str(server.address))
                net.send(MsgMove(1))
                assert {type(net.receive()), type(net.receive())} == {MsgPong, MsgMove}
            closing.close()
        assert closing.receive() is closing.receive() is None
        with pytest.raises(ConnectionError, match="was lost"):
            dropped.receive()
