import errno
import itertools
import random
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.common.files import FileError
from game.server import ban_file as module
from game.server.ban_file import BanFile
from game.server.bans import Ban, BanTable
from net import Failure, Reason
from tests.support.table import Table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bans.toml"


def guarded_table(path):
    table = Table()
    table.lobby.gate._bans = bans = BanFile(path)
    return table, bans


@pytest.mark.parametrize(
    ("banned", "inside", "outside"),
    [
        ("10.0.0.7", "10.0.0.7", "10.0.0.70"),
        ("10.0.0.7/24", "10.0.0.200", "10.0.1.7"),
        ("::ffff:10.0.0.7", "10.0.0.7", "::1"),
        ("::ffff:10.0.0.0/120", "10.0.0.200", "10.0.1.7"),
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
    bans = BanFile(path)
    bans.merge([Ban("10.0.0.1", changed=int(time.time()) + 3600)])
    bans.decree(Ban("10.0.0.1", lifted=True))
    assert not BanFile(path).table.find("10.0.0.1")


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
    servers = [BanFile(path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: servers[n % 4].decree(Ban(f"10.0.0.{n}")), range(24)))
    servers[0].refresh()
    assert len(servers[0].table.entries) == 24


def test_a_kill_in_mid_write_leaves_the_old_bans(path):
    BanFile(path).decree(Ban("10.0.0.1"))
    script = (
        "import os, pathlib, sys; from game.server.ban_file import Ban, BanFile;"
        "os.fsync = lambda _: os._exit(9); BanFile(pathlib.Path(sys.argv[1])).decree(Ban('10.0.0.2'))"
    )
    assert subprocess.run([sys.executable, "-c", script, path], timeout=60).returncode == 9
    BanFile(path).decree(Ban("10.0.0.3"))
    assert sorted(map(str, BanFile(path).table.entries)) == ["10.0.0.1/32", "10.0.0.3/32"]


def test_a_file_written_in_an_editor(path):
    path.write_bytes('\ufeff# mine\r\n[[Bans]]\r\n\r\nAddress = " 10.0.0.1 "\r\nreason = "外挂"\r\n'.encode())
    assert BanFile(path).table.find("10.0.0.1").reason == "外挂"


@pytest.mark.parametrize(
    "text",
    [
        "[[bans]",
        "version = 2",
        '[[bans]]\naddress = "example.org"',
        '[[bans]]\naddress = "::1"\nuntil = 20301231',
    ],
)
def test_a_damaged_file_is_named_and_kept_and_lifts_no_ban(path, text, caplog):
    bans = BanFile(path)
    bans.decree(Ban("10.0.0.1"))
    path.write_text(text)
    bans.refresh()
    bans.refresh()
    assert bans.table.find("10.0.0.1") and len(caplog.records) == 1
    for action in (lambda: BanFile(path), lambda: bans.decree(Ban("10.0.0.2"))):
        with pytest.raises(FileError, match=r"bans\.toml"):
            action()
    assert path.read_text() == text


@pytest.mark.parametrize("running", [True, False])
def test_an_entry_that_is_typed_in_outranks_an_earlier_unban(path, running):
    bans = BanFile(path)
    bans.decree(Ban("10.0.0.1"))
    bans.decree(Ban("10.0.0.1", lifted=True))
    shared = list(bans.table.entries.values())
    path.write_text(path.read_text() + '[[bans]]\naddress = "10.0.0.1"\n')
    bans = bans if running else BanFile(path)
    bans.merge(shared)
    bans.decree(Ban("10.0.0.2"))
    assert bans.table.find("10.0.0.1") and BanFile(path).table.find("10.0.0.1")


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("edit", ['reason = "cheating"', 'reason = "abuse"', "lifted = true"])
def test_an_edited_entry_outranks_the_copies_that_other_servers_hold(path, tmp_path, running, edit):
    bans, other = BanFile(path), BanFile(tmp_path / "other.toml")
    old = Ban("10.0.0.1", "spam", changed=int(time.time()) - 40 * 86_400)
    for file in (bans, other):
        file.merge([old])
    path.write_text(path.read_text().replace('reason = "spam"', edit))
    bans = bans if running else BanFile(path)
    for giver, taker in [(bans, other), (other, bans)] * 2:
        taker.merge(giver.table.entries.values())
    assert edit in path.read_text() and edit in (tmp_path / "other.toml").read_text()


def test_what_an_editor_writes_back_untouched_undoes_no_later_command(path):
    bans = BanFile(path)
    bans.decree(Ban("10.0.0.1"), Ban("10.0.0.2", lifted=True))
    in_the_editor = path.read_text()
    bans.decree(Ban("10.0.0.1", lifted=True), Ban("10.0.0.2"))
    path.write_text("# a note\n" + in_the_editor)
    bans.refresh()
    for file in (bans, BanFile(path)):
        assert [ban.address for ban in file.table.in_force()] == ["10.0.0.2"]


def test_a_typed_entry_is_dated_once_and_a_deleted_one_is_gone(path, monkeypatch):
    path.write_text('[[bans]]\naddress = "10.0.0.1"\n[[bans]]\naddress = "10.0.0.2"\n')
    bans = BanFile(path)
    bans.refresh()
    later = time.time() + 100
    monkeypatch.setattr(time, "time", lambda: later)
    assert BanFile(path).table.entries == bans.table.entries
    path.write_text(path.read_text().rpartition("[[bans]]")[0])
    bans.refresh()
    assert [ban.address for ban in bans.table.in_force()] == ["10.0.0.1"]


def test_a_typed_ban_can_be_lifted_while_the_disk_is_full(path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_text('[[bans]]\naddress = "10.0.0.1"\n')
    bans = BanFile(path)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(FileError, match="No space"):
        bans.decree(Ban("10.0.0.1", lifted=True))
    assert not bans.table.in_force()


def test_comments_stay_with_their_entries(path):
    path.write_text(
        "# head\n\n"
        '# above\n[[bans]]\naddress = \'10.0.0.9\'  # beside\nreason = "a \\" # b"\n# below\n\n'
        "[[bans]]\naddress = '10.0.0.1'\n# last"
    )
    for address in ("10.0.0.9", "10.0.0.5"):
        BanFile(path).decree(Ban(address))
    parts = [" ".join(re.findall(r"# .*|10\.0\.0\.\d", part)) for part in path.read_text().split("\n\n")]
    assert sorted(parts) == ["# above # beside # below 10.0.0.9", "# head", "# last 10.0.0.1", "10.0.0.5"]


@pytest.mark.parametrize("add", [BanFile.decree, lambda bans, ban: bans.merge([ban])])
def test_a_ban_that_cannot_be_saved_holds_and_is_saved_later(path, add, monkeypatch):
    monkeypatch.setattr(module, "_RETRY_TIME", 0)
    bans = BanFile(path)
    path.with_suffix(".lock").mkdir()  # so that nothing can be written
    with pytest.raises(FileError, match="cannot be written"):
        add(bans, Ban("10.0.0.1", changed=5))
    bans.refresh()
    assert bans.table.find("10.0.0.1") and not path.exists()
    path.with_suffix(".lock").rmdir()
    bans.refresh()
    assert BanFile(path).table.find("10.0.0.1")


def test_the_number_of_bans_is_limited(path, monkeypatch):
    monkeypatch.setattr(module, "MOST_BANS", 1)
    bans = BanFile(path)
    bans.decree(Ban("10.0.0.1"))
    with pytest.raises(Failure, match="use ranges"):
        bans.decree(Ban("10.0.0.2"))
    bans.decree(Ban("10.0.0.1", lifted=True))
    bans.decree(Ban("10.0.0.2"))
    bans.merge([Ban("10.0.0.3", changed=5)])  # the servers of a directory must agree
    assert bans.table.find("10.0.0.2") and bans.table.find("10.0.0.3")


def test_the_latest_end_that_a_file_can_give_is_spelled_on_every_system():
    assert Ban("192.0.2.1", until=2**36).term == "until 4147-08-20 07:32 UTC"


@pytest.mark.parametrize("seed", range(4))
def test_after_any_commands_edits_and_restarts_all_servers_settle_on_the_last_word(tmp_path, seed):
    dice, wanted = random.Random(seed), set()
    paths = [tmp_path / "shared.toml", tmp_path / "shared.toml", tmp_path / "apart.toml"]
    servers = [BanFile(path) for path in paths]

    def exchange():
        for giver, taker in dice.sample(list(itertools.permutations(servers, 2)), 6):
            giver.refresh()
            taker.merge(giver.table.entries.values())
        return [path.stat().st_mtime_ns for path in paths]

    for _ in range(25):
        number, address, lifted = dice.randrange(3), f"10.0.0.{dice.randrange(3)}", dice.random() < 0.5
        if dice.random() < 0.5:
            servers[number].decree(Ban(address, lifted=lifted))
        else:
            with paths[number].open("a") as file:
                file.write(f'[[bans]]\naddress = "{address}"\nlifted = {str(lifted).lower()}\n')
        if dice.random() < 0.3:
            servers[number] = BanFile(paths[number])
        wanted = wanted - {address} if lifted else wanted | {address}
        exchange()
        assert exchange() == exchange()
        assert all({ban.address for ban in server.table.in_force()} == wanted for server in servers)
