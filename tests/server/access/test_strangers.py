"""What the internet sends a server, and the names that people choose."""

import contextlib
import gc
import socket
import ssl
import tracemalloc
import weakref

import pytest

from game import connect
from game.messages import WIRE, Join, Orders
from game.server.game_server import GameServer
from game.server.loop import clock
from game.server.operations.config import Config
from game.sim.units import TICK_RATE
from net import LengthPrefix, Limits, Reason, State
from net.protocol import status
from net.protocol.control import CONTROL, Hello
from tests.support.live import PATIENCE, net_server, wait_for
from tests.support.network import identity
from tests.support.table import Table

frame = LengthPrefix(0).frame
HELLO = frame(CONTROL.encode(Hello(WIRE.version)))


class TickingLobby(GameServer):
    def sweep(self, now):
        super().sweep(now)
        self.tick(now)


@pytest.fixture(scope="module")
def server():
    with net_server(WIRE, TickingLobby(Config(), clock)) as running:
        yield running


@pytest.fixture(scope="module")
def bystander(server):
    with connect(str(server.address), fingerprint=identity().fingerprint) as player:
        yield player


@pytest.mark.parametrize(
    ("inside_tls", "words"),
    [
        (False, b"\xff\xff\xff\xff" * 4),
        (False, b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"),
        (True, b"\xff\xff\xff\xff"),
        (True, b"GET / HTTP/1.1\r\n\r\n"),
        (True, HELLO + b"\xff\xff\xff\xff"),
        (True, frame(b"\xf0\xdd\xff\xff\xff\xff")),
        *((True, HELLO + frame(b"\0" + header + b"\xff" * 4)) for header in (b"\xdd", b"\xdf", b"\x91\xdb")),
        (True, HELLO + frame(b"\0" + b"\x91" * 4000)),
        (True, HELLO + frame(b"\0" + b"\xdc\x0f\x00" * 1300)),
        (True, HELLO + frame(b"\0" + b"\xdc\x00\xfe" * 85)),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_nonsense_closes_only_its_connection_and_reserves_little_memory(server, bystander, inside_tls, words):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    with contextlib.ExitStack() as stack:
        sock = stack.enter_context(socket.create_connection(server.address, PATIENCE))
        assert sock.recv(100) == WIRE.greeting
        sock = stack.enter_context(context.wrap_socket(sock)) if inside_tls else sock
        tracemalloc.start()
        stack.callback(tracemalloc.stop)
        sock.sendall(words)
        with contextlib.suppress(ConnectionError, ssl.SSLError):
            while sock.recv(1000):
                pass
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    bystander.connection.rooms = None
    bystander.list_rooms()
    assert wait_for(lambda: bystander.rooms, bystander)[0].players == 1


def test_a_closed_connection_is_freed_without_waiting_for_the_collector(server):
    gc.disable()
    try:
        before = set(server._transports)
        with connect(str(server.address), room="brief", fingerprint=identity().fingerprint):
            (stream,) = (weakref.ref(connection.stream) for connection in set(server._transports) - before)
        assert wait_for(lambda: stream() is None)
    finally:
        gc.enable()


def test_one_stops_reading_and_one_sends_flat_out_and_the_rest_keep_their_ticks():
    table = Table(room_size=64)
    deaf, loud, ann, bo = (table.join(name) for name in ("Deaf", "Loud", "Ann", "Bo"))
    deaf_peer = table.room.seats[0].peer
    deaf.host.weather.reading, deaf.host.weather.udp = False, set()
    table.each_frame.append(lambda: [loud.host.net.send(Orders(0, False, 0, ())) for _ in range(100)])
    # It goes on talking, so that it is the queue and not the heartbeat that runs out.
    deaf.host.core.advance = lambda now: deaf.host.core.session.send_heartbeat(now, udp=False)
    table.each_frame.append(lambda: deaf_peer.send_unreliable(bytes(2000)))
    ticks = []
    table.each_frame.append(lambda: ann.move_to(len(ticks) % 9, 0) or ticks.extend(bo.world.applied[:1]))
    first_tick = table.room._snapshots._tick
    table.run(3)
    assert loud.failure.reason is Reason.TOO_FAST
    assert not deaf_peer.ended and len(deaf_peer.stream.outgoing) < 40_000
    assert table.room._snapshots._tick - first_tick >= 3 * TICK_RATE - 1 and len(ticks) > 50
    for _ in range(WIRE.queue_bytes // 1000):
        deaf_peer.send_encoded(bytes(1000), reliable=True)
    table.run(0.3)
    assert deaf_peer.ended is Reason.TOO_SLOW
    assert [f.name for f in bo.others] == ["Ann"] and ann.link.state is State.CONNECTED


def test_status_queries_amplify_nothing_are_rate_limited_and_leave_no_state():
    table = Table(name="𠮷" * 24)
    core, now = table.server, table.network.now

    def sizes():
        owners = core, core._connect_limits, table.game, table.game.admission
        return [len(value) for owner in owners for value in vars(owner).values() if hasattr(value, "__len__")]

    before, query = sizes(), status.make_query(WIRE, b"12345678")
    for number in range(1000):
        core.datagram_received(query[: number % len(query)], (f"10.1.0.{number % 250}", number), now)
    assert not core.datagrams
    for number in range(1000):
        core.datagram_received(query, (f"10.1.0.{number % 250}", number), now)
    replies = [reply for reply, _ in core.datagrams]
    core.datagrams.clear()
    assert len(replies) == Limits().status_per_second and max(map(len, replies)) < len(query)
    assert status.read_reply(WIRE, replies[0])[1].name == "𠮷" * 24 and sizes() == before


def join_as(table, name, room="main", watch=False):
    """Without the cleaning that our own client does."""
    player = table.visit()
    player.connection.join(Join(room, name, 0, 0, watch))
    table.run_until(lambda: player.in_match or player.failure)
    return player


@pytest.mark.parametrize("name", ["", "\u200b", "\u0301", "\u3164", "\0", " \u202e\ufe0f"])
def test_a_name_with_nothing_visible_is_refused(name):
    assert "no visible characters" in str(join_as(Table(), name).failure)


def test_look_alike_names_are_told_apart_and_chinese_ones_work():
    table = Table()
    for name in ("Ann", "A\u200bnn", "Ann\u3164", "Аnn", "ann", "张三", "张\u200d三", "李四"):
        join_as(table, name)
    names = ["Ann", "Ann 2", "Ann 3", "Аnn 4", "ann 5", "张三", "张三 2", "李四"]
    assert [seat.name for seat in table.room.seats] == names


def test_a_watcher_cannot_chat_under_a_players_name_nor_a_player_under_a_watchers():
    table = Table()
    people = [
        table.join("Ann"),
        table.join("Ann", watch=True),
        table.join("Bo", watch=True),
        table.join("Bo"),
    ]
    for person in people:
        person.say("it is me")
        table.run(0.1)
    assert [line.name for line in people[0].chat] == ["Ann", "Ann 2", "Bo", "Bo 2"]


def test_look_alike_room_names_are_one_room():
    table = Table()
    for room in ("Dojo", "dojo\u200b", "D0J0", "\ndojo "):
        join_as(table, "Ann", room)
    assert [(room.name, room.players) for room in table.game.rooms.values()] == [("Dojo", 4)]
