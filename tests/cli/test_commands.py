"""The commands and the scripted-player API, as real processes on loopback."""

import json
import re
import socket
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest

from game import connect
from game.client.local_server import LocalServer
from game.messages import VERSION
from net import Reason
from tests.support.live import brawl, brawl_server, wait_for

ROOT = Path(__file__).parents[2]


def one_sentence(result):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    return line


def is_listening(address):
    host, _, port = str(address).rpartition(":")
    with socket.socket() as sock:
        return sock.connect_ex((host, int(port))) == 0


def test_two_scripted_players_meet_walk_fight_and_talk():
    with brawl_server("--mode", "classic") as server, connect(server.address, name="Ann") as ann:
        with connect(server.address, name="Bo") as bo:
            bo.move_to(bo.me.x + 1, bo.me.y)
            goal = pytest.approx(bo.me.x + 1, abs=0.01)
            wait_for(lambda: ann.others and ann.others[0].x == goal, ann, bo)
            ann.attack(ann.others[0].x, ann.others[0].y)
            ann.say("hi")
            wait_for(lambda: bo.me.hp == 75 and bo.chat and bo.link.transport == "udp", ann, bo)
            assert (bo.chat[0].name, bo.chat[0].text, bo.link.state) == ("Ann", "hi", "connected")
        wait_for(lambda: not ann.others, ann)


def test_a_scripted_player_loads_no_pygame_and_a_server_no_client():
    for statement, unwanted in [
        ("from game import connect", "pygame"),
        ("import game.cli, game.server.operations.process", "game.client"),
    ]:
        check = f"{statement}; import sys; sys.exit({unwanted!r} in sys.modules)"
        assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


def test_the_version_is_the_packages():
    release = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    result = brawl("--version")
    assert (result.returncode, result.stdout) == (0, f"brawl {release} (protocol {VERSION})\n")


def test_the_help_is_printed_where_there_is_no_chinese(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = brawl("--help")
    assert (result.returncode, result.stderr) == (0, "") and "serve" in result.stdout


def test_ping_times_both_channels():
    with brawl_server() as server:
        result = brawl("ping", server.address)
    assert re.fullmatch(r"tcp: \d+ echoes, .* ms\nudp: \d+ echoes, .* ms\n", result.stdout)


def test_load_plays_the_standard_game_and_checks_the_state():
    with brawl_server("--mode", ROOT / "tests/benchmarks/standard.toml") as server:
        output = brawl("load", server.address, "--rooms=2", "--players=4", "--seconds=2", "--warmup=0").stdout
    result = json.loads(output.splitlines()[-1])
    assert (result["players"], result["agreed"], result["dropped"]) == (8, True, 0)
    assert result["ok"] == (result["ticks_per_s"] >= 29.5)
    assert result["moves_per_player_s"] > 0 and result["down_bytes_per_player_s"] > 0


def test_each_trouble_is_one_sentence_and_a_failing_exit(tmp_path):
    with brawl_server() as server:
        port = server.address.rpartition(":")[2]
        connect(server.address).close()
        assert "in use" in one_sentence(brawl("serve", "--host=127.0.0.1", f"--port={port}"))
    assert "Nothing is listening" in one_sentence(brawl("ping", server.address))
    assert "Nothing is listening" in one_sentence(brawl("join", server.address, "--name=Ann", "--frames=5"))
    assert "HOST:PORT" in one_sentence(brawl("ping", "127.0.0.1:99999"))
    assert "did you mean 'classic'" in one_sentence(brawl("serve", "--host=127.0.0.1", "--mode=clasic"))
    with brawl_server(f"--port={port}", env={"BRAWL_HOME": str(tmp_path / "another")}):
        assert "fingerprint" in one_sentence(brawl("ping", server.address))
        with pytest.raises(ConnectionError, match="fingerprint"):
            connect(server.address)


def test_another_version_says_which_side_to_update():
    def greet():
        with listener.accept()[0] as sock:
            sock.sendall(b"brawl %d\n" % (VERSION + 1))
            sock.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=greet, daemon=True).start()
        assert "update this program" in one_sentence(brawl("ping", f"127.0.0.1:{listener.getsockname()[1]}"))


def test_a_private_server_hands_over_its_fingerprint_and_reports_its_failure(home):
    server = LocalServer(["--bots=2"])
    try:
        wait_for(lambda: server.address)
        with connect(str(server.address), fingerprint=server.fingerprint) as player:
            assert [other.bot for other in player.others] == [True, True]
        assert not (home / "known_hosts.txt").exists()
        rival = LocalServer(ports=[server.address.port])
        assert wait_for(lambda: rival.failure).reason is Reason.PORT_IN_USE
        rival.close()
    finally:
        server.close()
    assert not is_listening(server.address)


def test_a_private_server_that_is_closed_tries_no_more_ports():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        server = LocalServer(ports=[busy.getsockname()[1], 0])
        server.close(wait=False)
        assert wait_for(lambda: server.failure or server.address) is server.failure


def test_a_private_server_ends_when_its_parent_is_killed():
    script = (
        "import time; from game.client.local_server import LocalServer; server = LocalServer()\n"
        "while not server.address: time.sleep(0.01)\n"
        "print(server.address, flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as parent:
        address = parent.stdout.readline().strip()
        assert is_listening(address)
        parent.kill()
    assert wait_for(lambda: not is_listening(address))


def test_main_py_plays_from_any_folder(tmp_path):
    command = [
        sys.executable,
        ROOT / "main.py",
        "play",
        "--frames=5",
        "--screenshot=last.png",
        "--size=960x540",
    ]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    assert (tmp_path / "last.png").read_bytes()[16:24] == (960).to_bytes(4) + (540).to_bytes(4)
