"""Joining and leaving on real sockets, where an abrupt close shows."""

import signal
import socket
import subprocess
import sys

import pytest

from game import connect
from game.client.native import NativeConnection
from game.client.player import Player, open_player
from game.messages import WIRE
from net import Handler, NetManager
from tests.support.book import StandIn, listening
from tests.support.live import net_server, wait_for

SCRIPT = """
import sys, time
from game import connect

player = connect(sys.argv[1], wire="book")
print("in", flush=True)
player.move_to(1, 2)
"""
POSIX = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send one process such a signal")


def test_the_stand_in_notices_an_abrupt_close():
    with listening(StandIn()) as server:
        socket.create_connection(("127.0.0.1", int(server.address.split(":")[1]))).close()
        assert wait_for(lambda: server.crashes)


def test_two_players_meet_and_part():
    with listening(StandIn("terminator")) as server:
        with connect(server.address, wire="book") as ann, connect(server.address, wire="book") as bob:
            assert ann.me.name == str(ann.connection.net.local_address)
            assert not ann.connection.can_chat and "encryption" in ann.connection.unavailable
            wait_for(lambda: ann.others, ann)
            ann.attack(ann.others[0].x, ann.others[0].y)
            wait_for(lambda: bob.me.hp == 88, bob)
        wait_for(lambda: not server.sockets or server.crashes)
    assert server.crashes == []


@pytest.mark.parametrize(
    ("ending", "signal_name", "status"),
    [
        ("", None, 0),
        ("1 / 0", None, 1),
        ("player.close(wait=False)", None, 0),
        pytest.param("time.sleep(30)", "SIGTERM", -signal.SIGTERM, marks=POSIX),
        pytest.param("while not player.failure: player.update()", "SIGINT", -signal.SIGINT, marks=POSIX),
    ],
)
def test_however_a_script_ends_the_server_survives(ending, signal_name, status):
    # A shell that starts the tests in the background has them ignore Ctrl-C.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + SCRIPT + ending
    with listening(StandIn()) as server:
        command = [sys.executable, "-c", script, server.address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            assert process.stdout.readline().strip() == b"in"
            if signal_name:
                process.send_signal(getattr(signal, signal_name))
        wait_for(lambda: not server.sockets or server.crashes)
    assert (server.crashes, process.returncode) == ([], status)


def test_closing_at_once_is_gentle_too():
    with listening(StandIn()) as server:
        for _ in range(10):
            open_player(server.address, wire="book").close()
        wait_for(lambda: not server.sockets or server.crashes)
    assert server.crashes == []


def test_a_plain_join_sends_nothing_and_suggests_the_option():
    now = [0.0]
    with listening(StandIn()) as server:
        net = NetManager(WIRE, clock=lambda: now[0])
        player = Player(NativeConnection(net, server.address))
        player.join("Ann")
        wait_for(lambda: server.clients)
        server.tell("Die|10.0.0.1:5")
        wait_for(lambda: net.link.bytes_in)
        now[0] = 3.1
        assert "--wire book" in str(wait_for(lambda: player.failure, player))
    assert (server.bytes_read, server.crashes) == (b"", [])


def test_a_brawl_server_is_named_as_such():
    with net_server(WIRE, Handler()) as server, pytest.raises(ConnectionError, match="is a Brawl server"):
        connect(str(server.address), wire="book")
