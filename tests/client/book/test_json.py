"""The JSON framework's wire, as a client and as a server."""

import socket
from dataclasses import dataclass, field

import pytest

from net import Handler, MessageTooLarge, NetManager, ProtocolError, QueueFull, Reason
from net.json_wire import MsgPing, MsgPong, Undeclared, json_wire
from tests.support.book import DIALECTS, Framework, StandIn, framed, listening, recording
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


def dial(server, rtt=0.05):
    network = Network()
    network.server = server
    net = network.client(WIRE, Weather(rtt=rtt)).net
    net.connect("server")
    return network, net


@pytest.mark.parametrize("rtt", [0, 0.1])
@pytest.mark.parametrize("stall", [0, 3])
@pytest.mark.parametrize("connected", [False, True])
def test_a_burst_never_overfills_the_servers_read(rtt, stall, connected):
    network, net = dial(server := Framework(), rtt)
    network.run(connected * 0.5)
    server.paused, move = True, MsgMove()
    for move.x in range(200):
        net.send(move)
        if move.x % 50 == 0:
            net.send(MsgPing())
    network.run(stall)
    server.paused = False
    network.run(3)
    assert (server.crashes, [fields["x"] for _, fields in server.heard]) == ([], list(range(200)))


def test_frames_of_every_size_up_to_the_limit_get_through():
    network, net = dial(server := Framework(), rtt=0)
    empty = len(framed(WIRE.codec.encode(MsgTanks([Tank("")]))))
    names = ["x" * (size - empty) for size in [*range(950, 1025), *range(100, 1000, 37)]]
    for name in names:
        net.send(MsgTanks([Tank(name)]))
    for server.paused in [True, False] * 60:
        network.run(0.06)
    assert (server.crashes, [fields["tanks"][0]["id"] for _, fields in server.heard]) == ([], names)


def test_a_steady_stream_is_not_held_up():
    network, net = dial(server := Framework(), rtt=0.1)
    network.run(0.5)
    for number in range(100):
        net.send(MsgMove(number))
        network.run(0.07)
        assert server.count("MsgMove") == number + 1


def test_closing_sends_the_rest_of_a_burst():
    network, net = dial(server := Framework(), rtt=0.2)
    network.run(0.5)
    for number in range(200):
        net.send(MsgMove(number))
    net.close(wait=False)
    network.run(5)
    assert (server.crashes, server.count("MsgMove"), server.clients) == ([], 200, [])


def test_a_server_that_answers_no_ping_still_gets_a_burst():
    network, net = dial(server := Framework(pongs=False))
    for number in range(100):
        net.send(MsgMove(number))
    network.run(4)
    assert (server.crashes, server.count("MsgMove")) == ([], 100)


def test_what_waits_for_the_server_is_bounded():
    _, net = dial(Framework())
    with pytest.raises(QueueFull):
        for _ in range(3000):
            net.send(MsgTanks([Tank("x" * 900)]))


def test_the_ping_command():
    with listening(Framework()) as server:
        result = brawl("ping", server.address, "--wire", "json")
    assert (result.returncode, result.stderr, server.crashes) == (0, "", [])
    assert result.stdout.startswith("tcp: ") and "echoes" in result.stdout


@pytest.mark.parametrize("dialect", DIALECTS)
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
