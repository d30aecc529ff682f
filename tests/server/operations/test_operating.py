"""Real server processes, looked after as an operator would."""

import dataclasses
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from game import connect
from game.cli import main
from game.server.access.ban_file import BanFile
from game.server.operations import log as server_log
from game.server.operations.admin.protocol import Command, Verb
from game.server.operations.admin.remote import running_servers, send
from game.server.operations.config import load_config
from net import Connected, Failure, NetManager, Reason
from tests.support.live import PATIENCE, brawl, brawl_server, wait_for
from tests.support.operator import admin, fetch, metrics_of

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or permission bits")


def test_status_say_and_kick():
    with (
        brawl_server("--name=Dojo") as server,
        connect(server.address, "Ann", "one") as ann,
        connect(server.address, "Ann", "two") as twin,
        connect(server.address, "1", "two", watch=True) as digit,
    ):
        code, status = admin("status")
        assert code == 0 and "'Dojo' on 127.0.0.1" in status and "players 2, rooms 2" in status
        assert re.search(r"\n +3  127\.0\.0\.1 .* watches  '1'", status)

        assert admin("say", "Back", "in 5") == (0, "Said 'Back in 5' to 3.\n")
        wait_for(lambda: [line.text for line in twin.connection.lines] == ["Back in 5"], twin)

        assert admin("kick", "ann") == (1, "Several players are called 'ann'; give a number: 1, 2.\n")
        assert "Nobody here" in admin("kick", "Zed")[1]
        assert admin("kick", "1", "be nice") == (0, "Kicked 'Ann' (number 1).\n")
        assert "be nice" in str(wait_for(lambda: ann.failure, ann))
        assert admin("kick", "127.0.0.0/8")[0] == 0
        wait_for(lambda: twin.failure and digit.failure, twin, digit)
        assert digit.failure.reason is Reason.KICKED
        connect(server.address, "Ann").close()


def test_a_command_that_could_mean_two_things_hits_nobody():
    with (
        brawl_server() as server,
        connect(server.address, "Bob"),
        connect(server.address, "Bob"),
        connect(server.address, "0.0.0.0/0"),
        connect(server.address, "1 Pac"),
    ):
        for verb in ("kick", "ban"):
            assert "could mean 'Bob 2' (number 2)" in admin(verb, "bob", "2", "spam")[1]
            assert "could mean '0.0.0.0/0' (number 3)" in admin(verb, "0.0.0.0/0")[1]
            assert "could mean '1 Pac' (number 4)" in admin(verb, "1", "Pac")[1]
        for words in ("7d", "spam 1W", "for 7 days"):
            assert "give a time as --for" in admin("ban", "192.0.2.9", *words.split())[1]
        status = admin("status")[1]
        assert "with no password" in status and "players 4" in status and "bans" not in status
        assert admin("kick", "Bob", "20 warnings") == (0, "Kicked 'Bob' (number 1).\n")
        assert admin("kick", "Bob 2") == (0, "Kicked 'Bob 2' (number 2).\n")


def test_a_ban_holds_though_the_disk_is_full(home):
    with brawl_server() as server, connect(server.address, "Eve") as eve:
        (home / "bans.lock").mkdir()  # so that nothing can be written
        code, answer = admin("ban", "Eve")
        assert code == 1 and "a restart will undo it" in answer and "bans.toml: cannot be written" in answer
        assert wait_for(lambda: eve.failure, eve).reason is Reason.BANNED


def test_the_log_and_the_metrics_tell_refusals_from_players_whose_room_closed(tmp_path):
    (config := tmp_path / "server.toml").write_text("drain_time = 0\nmax_per_address = 1\nmetrics_port = 0")
    with (
        brawl_server("--config", config, "--mode=classic", stderr=subprocess.PIPE) as server,
        connect(server.address, "Ann"),
    ):
        with pytest.raises(ConnectionError, match="from one address"):
            connect(server.address, "Bo")
        assert metrics_of(server)['brawl_sessions_refused_total{reason="full"}'] == 1
        admin("drain")
        _, log = server.communicate(timeout=PATIENCE)
    assert re.findall(r"INFO (.*(?:sent away|left).*)", log) == [
        "127.0.0.1 was sent away (full)",
        "'Ann' left room 'main' (shutdown)",
    ]


@posix_only
def test_a_stuck_server_is_not_taken_for_one_that_is_gone():
    with brawl_server("--name=Sound") as sound, brawl_server() as stuck:
        stuck.send_signal(signal.SIGSTOP)
        try:
            with ThreadPoolExecutor() as pool:
                status, drain = pool.map(lambda verb: brawl("admin", verb), ("status", "drain"))
        finally:
            stuck.send_signal(signal.SIGCONT)
        assert "'Sound'" in status.stdout and f"{stuck.address} does not answer" in status.stderr
        assert "choose one with --server" in drain.stderr and sound.poll() is None


def test_awkward_text_makes_one_log_line_an_event_and_one_ban_that_survives_a_kill(tmp_path, home):
    awkward = "a\n\"b'\x1b[2J\\\u2028c"
    with (tmp_path / "log").open("w") as log:
        with brawl_server(stderr=log, env={"BRAWL_PASSWORD": "sesame"}) as server:
            with pytest.raises(Failure):
                connect(server.address, password="mistyped")
            with connect(server.address, awkward, awkward, password="sesame") as eve:
                eve.connection.say(awkward, False)
                wait_for(lambda: eve.chat, eve)
                status = admin("status")[1]
                assert admin("ban", eve.me.name, awkward + '\n[[bans]]\naddress = "::"', "--for=7d")[0] == 0
                assert wait_for(lambda: eve.failure, eve).reason is Reason.BANNED
            wait_for(lambda: all(word in (tmp_path / "log").read_bytes() for word in (b"closed", b"Banned")))
            server.kill()
        assert "No server is running" in admin("status")[1]
    text = (tmp_path / "log").read_text(encoding="utf-8")
    assert all(re.match(r"\d{4}-\S+ \S+ (INFO|WARNING) ", line) for line in text.splitlines())
    assert all(line.isprintable() for line in (text + status).split("\n"))
    assert [text.count(event) for event in (" joined ", " said ", " left ", "admin: Banned")] == [1, 1, 1, 1]
    assert not re.search(f"sesame|mistyped|{(home / 'admin_secret.txt').read_text().strip()}", text)

    assert [ban.address for ban in BanFile(home / "bans.toml").table.entries.values()] == ["127.0.0.1"]
    with brawl_server() as server:
        with pytest.raises(ConnectionError, match="banned from this server until"):
            connect(server.address)
        assert "not a banned address" in admin("unban", "127.0.0.2")[1]
        assert admin("unban", "127.0.0.1") == (0, "Unbanned 127.0.0.1.\n")
        connect(server.address).close()


def test_servers_that_share_a_folder_are_told_apart_and_share_their_bans():
    with brawl_server("--name=One") as one, brawl_server("--name=Two") as two, connect(two.address) as player:
        assert {"One", "Two"} <= set(re.findall(r"\w+", admin("status")[1]))
        assert "choose one with --server" in admin("drain")[1]
        assert admin("ban", "127.0.0.0/24", "--server", one.address, "too", "loud")[0] == 0
        assert wait_for(lambda: player.failure, player).reason is Reason.BANNED
        port = two.address.rpartition(":")[2]
        assert "as part of 127.0.0.0/24" in admin("--server", port, "unban", "127.0.0.1")[1]


def test_commands_need_the_secret_and_it_goes_only_to_the_right_server(home):
    with brawl_server() as server:
        (run_file,) = running_servers(None)
        with pytest.raises(Failure, match="secret is wrong"):
            send(run_file, Command("guess", Verb.DRAIN))
        assert "draining" not in admin("status")[1] and server.poll() is None
        dataclasses.replace(run_file, fingerprint="0" * 64).save()
        assert "No server is running" in admin("status")[1]
        if sys.platform != "win32":
            assert {
                (home / name).stat().st_mode & 0o777 for name in ("admin_secret.txt", "identity.pem")
            } == {0o600}


def test_the_admin_secret_can_be_replaced_while_the_server_runs_but_not_cut_short(home):
    with brawl_server():
        whole = (path := home / "admin_secret.txt").read_text()
        path.write_text(whole[:15])
        assert "cut short" in admin("status")[1]
        path.write_text("a secret of the operator's own")
        assert admin("status")[0] == 0


def test_metrics_health_and_a_drain_to_the_exit(home):
    with brawl_server("--metrics-port=0") as server:
        with connect(server.address, "Secret name", "secret room") as player:
            assert fetch(server, "/health") == (200, "ok\n") and server.metrics.startswith("127.0.0.1:")
            assert fetch(server, "/")[0] == 404 and "ecret" not in fetch(server, "/metrics")[1]
            metrics = metrics_of(server)
            assert (metrics["brawl_players"], metrics["brawl_rooms"], metrics["brawl_joins_total"]) == (
                1,
                1,
                1,
            )
            assert metrics['brawl_tick_work_seconds{quantile="1"}'] > 0
            assert "# TYPE brawl_tick_work_seconds summary" in fetch(server, "/metrics")[1]
            assert metrics["brawl_tick_work_seconds_count"] >= 1
            assert metrics["brawl_tick_work_seconds_sum"] >= metrics['brawl_tick_work_seconds{quantile="1"}']

            assert admin("drain")[0] == 0
            assert fetch(server, "/health") == (503, "draining\n")
            with pytest.raises(ConnectionError, match="is closing"):
                connect(server.address)
            player.update()
            assert server.poll() is None and not player.failure
        assert server.wait(PATIENCE) == 0
    assert not list((home / "running").iterdir())


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT", "SIGHUP"])
def test_a_signal_tells_the_players_and_closes_cleanly(name):
    number = getattr(signal, name)
    if name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN:
        pytest.skip("under nohup, the server rightly ignores it too")
    with brawl_server(stderr=subprocess.PIPE) as server, connect(server.address) as player:
        server.send_signal(number)
        assert wait_for(lambda: player.failure, player).reason is Reason.SHUTDOWN
        output, log = server.communicate(timeout=PATIENCE)
    assert server.returncode == 0 and "stopping" in log and "Traceback" not in log
    assert "metrics" not in output


def test_the_example_config_can_go_to_a_new_file_but_never_over_one(tmp_path, capsys):
    file = tmp_path / "server.toml"
    assert main(["serve", "--example-config"]) == 0
    printed = capsys.readouterr().out
    assert main(["serve", "--example-config", str(file)]) == 0
    assert file.read_text(encoding="utf-8") == printed and load_config(file).port == 8888
    file.write_text("port = 1")
    assert main(["serve", "--example-config", str(file)]) == 1
    assert "exists already" in capsys.readouterr().err and file.read_text() == "port = 1"


def test_a_metrics_port_in_use_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = brawl("serve", "--host=127.0.0.1", "--port=0", f"--metrics-port={taken.getsockname()[1]}")
    assert refused.returncode == 1 and re.fullmatch(r"Port \d+ is in use.*\n", refused.stderr)


def test_a_traceback_is_one_line_and_a_stuck_reader_holds_nothing_up(monkeypatch):
    monkeypatch.setattr(server_log, "_MOST_WAITING", 20)
    reading, writing = os.pipe()
    log = logging.Logger("test")
    log.addHandler(handler := server_log.LogWriter(writing))
    log.error("it\nfailed", exc_info=ValueError("\x1b[2J\n"))
    for _ in range(200):
        log.info("x" * 10_000)
    lines = []
    with os.fdopen(reading, encoding="utf-8") as pipe:
        reader = threading.Thread(target=lambda: lines.extend(pipe))
        reader.start()
        wait_for(handler._lines.empty)
        log.info("last")
        handler.close()
        wait_for(lambda: "last" in lines[-1])
        os.close(writing)
        reader.join()
    assert lines[0].endswith(r"ERROR it\nfailed\nValueError: \x1b[2J\n" + "\n")
    assert (
        sum(map(int, re.findall(r"(\d+) lines were lost", "".join(lines)))) + "".join(lines).count("INFO x")
        == 200
    )


def test_a_server_that_dies_during_a_command_is_named_with_advice_for_an_operator(monkeypatch):
    with brawl_server() as server:
        (run_file,) = running_servers(None)
        monkeypatch.setattr("net.protocol.client.MOST_REFUSED_TRIES", 1)
        monkeypatch.setattr(
            NetManager, "send", lambda net, _: net.add_listener(Connected, lambda _: server.kill())
        )
        with pytest.raises(Failure) as lost:
            send(run_file, Command("", Verb.DRAIN))
    assert f"server on {server.address} was lost" in str(lost.value) and "admin status" in str(lost.value)
