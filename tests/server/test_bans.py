import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.common.files import FileError
from game.server import bans as module
from game.server.bans import Ban, Bans, BanTable
from net import Failure, Reason
from tests.support.table import Table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bans.toml"


def guarded_table(path):
    table = Table()
    table.lobby.gate._bans = bans = Bans(path)
    return table, bans


@pytest.mark.parametrize(
    ("banned", "inside", "outside"),
    [
        ("10.0.0.7", "10.0.0.7", "10.0.0.70"),
        ("10.0.0.7/24", "10.0.0.200", "10.0.1.7"),
        ("::ffff:10.0.0.7", "10.0.0.7", "::1"),
        ("2001:DB8::1", "2001:db8::/64", "2001:db8:0:1::/64"),
        ("2001:db8::/32", "2001:db8:5::/64", "32.1.13.184"),
    ],
)
def test_what_a_ban_covers(banned, inside, outside):
    table = BanTable([Ban(banned)])
    assert table.find(inside) and not table.find(outside)


def test_a_ban_ends_at_its_time_or_when_lifted_and_is_later_forgotten():
    now = int(time.time())
    over = [
        Ban("10.0.0.1", until=now - 5),
        Ban("10.0.0.2", changed=now, lifted=True),
        Ban("10.0.0.2", changed=5),
    ]
    table = BanTable([*over, Ban("10.0.0.3", until=now + 500), Ban("10.0.0.4", until=1000)])
    assert [bool(table.find(f"10.0.0.{n}")) for n in (1, 2, 3, 4)] == [False, False, True, False]
    assert len(table.entries) == 3


def test_an_unban_outranks_a_ban_from_a_clock_that_runs_ahead(path):
    bans = Bans(path)
    bans.merge([Ban("10.0.0.1", changed=int(time.time()) + 3600)])
    bans.decree(Ban("10.0.0.1", lifted=True))
    assert not Bans(path).table.find("10.0.0.1")


def test_a_ban_reaches_those_who_are_in_those_who_come_and_those_who_are_away(path):
    table, bans = guarded_table(path)
    here, away, innocent = table.join("A"), table.join("B"), table.join("C", ip="10.0.0.2")
    away.host.weather.dark = True
    table.run(6)
    bans.decree(Ban("10.0.0.1", "spam"))
    table.run(0.5)
    away.host.weather.dark = False
    table.run_until(lambda: away.failure)
    assert str(here.failure) == "You are banned from this server for good (spam)."
    with pytest.raises(Failure, match="banned"):
        table.join("D")
    assert [seat.name for seat in table.room.seats] == ["C"] and not innocent.failure


@pytest.mark.parametrize("ban_first", [True, False])
def test_resuming_from_a_banned_address_is_no_way_round(path, ban_first):
    table, bans = guarded_table(path)
    eve = table.join("Eve")

    def move():
        eve.host.address = "10.0.0.9", 4000
        eve.host.cut()

    steps = [lambda: bans.decree(Ban("10.0.0.9")), move]
    for step in steps if ban_first else reversed(steps):
        assert not eve.failure
        step()
        table.run(0.5)
    assert eve.failure.reason is Reason.BANNED and not table.lobby.rooms


def test_servers_that_share_the_file_lose_none_of_each_others_bans(path):
    servers = [Bans(path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: servers[n % 4].decree(Ban(f"10.0.0.{n}")), range(24)))
    servers[0].refresh()
    assert len(servers[0].table.entries) == 24


def test_a_kill_in_mid_write_leaves_the_old_bans(path):
    Bans(path).decree(Ban("10.0.0.1"))
    script = (
        "import os, pathlib, sys; from game.server.bans import Ban, Bans;"
        "os.fsync = lambda _: os._exit(9); Bans(pathlib.Path(sys.argv[1])).decree(Ban('10.0.0.2'))"
    )
    assert subprocess.run([sys.executable, "-c", script, path], timeout=60).returncode == 9
    Bans(path).decree(Ban("10.0.0.3"))
    assert sorted(map(str, Bans(path).table.entries)) == ["10.0.0.1/32", "10.0.0.3/32"]


def test_a_file_written_in_an_editor(path):
    path.write_bytes('\ufeff# mine\r\n[[Bans]]\r\n\r\nAddress = " 10.0.0.1 "\r\nreason = "外挂"\r\n'.encode())
    assert Bans(path).table.find("10.0.0.1").reason == "外挂"


@pytest.mark.parametrize("text", ["[[bans]", "version = 2", '[[bans]]\naddress = "example.org"'])
def test_a_damaged_file_is_named_and_kept_and_lifts_no_ban(path, text, caplog):
    bans = Bans(path)
    bans.decree(Ban("10.0.0.1"))
    path.write_text(text)
    bans.refresh()
    bans.refresh()
    assert bans.table.find("10.0.0.1") and len(caplog.records) == 1
    for action in (lambda: Bans(path), lambda: bans.decree(Ban("10.0.0.2"))):
        with pytest.raises(FileError, match=r"bans\.toml"):
            action()
    assert path.read_text() == text


def test_the_number_of_bans_is_limited(path, monkeypatch):
    monkeypatch.setattr(module, "MOST_BANS", 1)
    bans = Bans(path)
    bans.decree(Ban("10.0.0.1"))
    with pytest.raises(FileError, match="use ranges"):
        bans.decree(Ban("10.0.0.2"))
    bans.decree(Ban("10.0.0.1", lifted=True))
    bans.decree(Ban("10.0.0.2"))
    assert bans.table.find("10.0.0.2")


def test_the_latest_end_that_a_file_can_give_is_spelled_on_every_system():
    assert Ban("192.0.2.1", until=2**36).term == "until 4147-08-20 07:32 UTC"
