import errno
import itertools
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import filelock
import pytest

from game.common.files import FileError
from game.server.access import ban_file as module
from game.server.access.ban_file import BanFile
from game.server.access.ban_text import BanText, _new_block
from game.server.access.bans import Ban, BanTable
from net import Failure, Reason
from tests.support.table import Table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "bans.toml"


def banned(bans):
    return sorted(ban.address for ban in bans.table.in_force())


def typed(address, more=""):
    return f'\n[[bans]]\naddress = "{address}"\n{more}\n'


def delete(path, address):
    blocks = path.read_text().split("[[bans]]")
    path.write_text("[[bans]]".join(block for block in blocks if f'\naddress = "{address}"' not in block))


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def guarded_table(path):
    table = Table()
    table.game.admission._bans = bans = BanFile(path)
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
    bans.add(Ban("10.0.0.1", lifted=True))
    assert not BanFile(path).table.find("10.0.0.1")


def test_a_ban_reaches_those_who_are_in_those_who_come_and_those_who_are_away(path):
    table, bans = guarded_table(path)
    here, away, innocent = table.join("A"), table.join("B"), table.join("C", ip="10.0.0.2")
    away.host.weather.dark = True
    table.run(6)
    bans.add(Ban("10.0.0.1", "spam"))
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

    steps = [lambda: bans.add(Ban("10.0.0.9")), move]
    for step in steps if ban_first else reversed(steps):
        assert not eve.failure
        step()
        table.run(0.5)
    assert eve.failure.reason is Reason.BANNED and not table.game.rooms


def test_servers_that_share_the_file_lose_none_of_each_others_bans(path):
    servers = [BanFile(path) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: servers[n % 4].add(Ban(f"10.0.0.{n}")), range(24)))
    servers[0].refresh()
    assert len(servers[0].table.entries) == 24


def test_a_kill_in_mid_write_leaves_the_old_bans(path):
    BanFile(path).add(Ban("10.0.0.1"))
    script = (
        "import os, pathlib, sys; from game.server.access.ban_file import Ban, BanFile;"
        "os.fsync = lambda _: os._exit(9); BanFile(pathlib.Path(sys.argv[1])).add(Ban('10.0.0.2'))"
    )
    assert subprocess.run([sys.executable, "-c", script, path], timeout=60).returncode == 9
    BanFile(path).add(Ban("10.0.0.3"))
    assert sorted(BanFile(path).table.entries) == ["10.0.0.1", "10.0.0.3"]


def test_a_file_written_in_an_editor(path):
    path.write_bytes('\ufeff# mine\r\n[[Bans]]\r\n\r\nAddress = " 10.0.0.1 "\r\nreason = "外挂"\r\n'.encode())
    assert BanFile(path).table.find("10.0.0.1").reason == "外挂"


@pytest.mark.parametrize(
    "text",
    [
        "[[bans]",
        "version = 3",
        '[[bans]]\naddress = "example.org"',
        '[[bans]]\nidentity = "Eve"',
        '[[bans]]\nreason = "nobody"',
        "\0" * 100,
        '[[bans]]\naddress = "::1"\nuntil = 20301231',
    ],
)
def test_a_damaged_file_is_named_and_kept_and_lifts_no_ban(path, text, caplog):
    bans = BanFile(path)
    bans.add(Ban("10.0.0.1"))
    path.write_text(text)
    bans.refresh()
    bans.refresh()
    assert bans.table.find("10.0.0.1") and len(caplog.records) == 1
    for action in (lambda: BanFile(path), lambda: bans.add(Ban("10.0.0.2"))):
        with pytest.raises(FileError, match=r"bans\.toml"):
            action()
    assert path.read_text() == text


@pytest.mark.parametrize("running", [True, False])
def test_an_entry_that_is_typed_in_outranks_an_earlier_unban(path, running):
    bans = BanFile(path)
    bans.add(Ban("10.0.0.1"))
    bans.add(Ban("10.0.0.1", lifted=True))
    shared = list(bans.table.entries.values())
    path.write_text(path.read_text() + '[[bans]]\naddress = "10.0.0.1"\n')
    bans = bans if running else BanFile(path)
    bans.merge(shared)
    bans.add(Ban("10.0.0.2"))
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
    bans.add(Ban("10.0.0.1"), Ban("10.0.0.2", lifted=True))
    in_the_editor = path.read_text()
    bans.add(Ban("10.0.0.1", lifted=True), Ban("10.0.0.2"))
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
    path.write_text('[[bans]]\naddress = "10.0.0.1"\n')
    bans = BanFile(path)
    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(FileError, match="No space"):
        bans.add(Ban("10.0.0.1", lifted=True))
    assert not bans.table.in_force()


def test_comments_and_spellings_stay_with_their_entries(path):
    path.write_text(
        "# head\n\n"
        '# above\n[[Bans]]\nAddress = \'10.0.0.9\'  # beside\nreason = "a \\" # b"\n# below\n\n'
        "# second\n[[Bans]]\naddress = '10.0.0.1'\n# last"
    )
    for address in ("10.0.0.9", "10.0.0.5"):
        BanFile(path).add(Ban(address))
    head, first, second, third = path.read_text().split("\n\n")
    assert head.startswith("# head\n") and "10.0.0.5" in third
    assert first.startswith("# above\n[[Bans]]\nAddress = '10.0.0.9'  # beside\n") and "# below" in first
    assert second.startswith("# second\n") and "# last" in second
    path.with_suffix(".ledger").unlink()
    assert banned(BanFile(path)) == ["10.0.0.1", "10.0.0.5", "10.0.0.9"]


@pytest.mark.parametrize(
    "text",
    [
        '# mine\nbans = [{address = "10.0.0.1"}]',
        "# mine\nBans = []",
        '# mine\n[[ "BANS" ]]\naddress = "10.0.0.1"',
        '# mine\n[[bans]]\naddress = "10.0.0.1"\nreason = """\n[[bans]]\n"""',
        '# mine\n[[bans]]\naddress = "10.0.0.1"\nreason = """\n# a"""\n[[bans]]\naddress = "10.0.0.3"',
    ],
)
def test_any_way_of_writing_the_entries_can_be_added_to(path, text):
    path.write_text(text)
    before = banned(bans := BanFile(path))
    bans.add(Ban("10.0.0.2"))
    path.with_suffix(".ledger").unlink()
    assert banned(BanFile(path)) == sorted([*before, "10.0.0.2"]) and "# mine" in path.read_text()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("offset", [-90 * 86_400, -60, 3600])
@pytest.mark.parametrize("saved", [None, 0, 1])
def test_of_two_entries_for_one_address_the_longer_counts(path, order, offset, saved):
    until = int(time.time()) + offset
    entries = [typed("10.0.0.1", f"until = {until}"), typed("10.0.0.1/32")]
    if saved is not None:
        ban = Ban("10.0.0.1", until=(until, 0)[saved], changed=1790000000)
        entries[saved] = "\n" + _new_block(ban)
    path.write_text("".join(entries[::order]))
    for _ in range(2):
        (bans := BanFile(path)).refresh()
        assert bans.table.find("10.0.0.1").term == "for good"
        path.with_suffix(".ledger").unlink()
    assert f"# until = {until}" in path.read_text()


@pytest.mark.parametrize("running", [True, False])
def test_a_file_that_is_cut_inside_an_entry_or_is_gone_loses_no_ban(path, running, monkeypatch):
    monkeypatch.setattr(module, "_RETRY_TIME", 0)
    monkeypatch.setattr("os.fsync", lambda _: None)
    path.write_text("# mine\n")
    (bans := BanFile(path)).add(Ban("10.0.0.12", "spam", until=2**33), Ban("10.0.0.2"))
    whole, entries = path.read_text(), bans.table.entries
    inside = range(whole.index("[[") + 1, whole.index('"\n\n[['))
    for length in [None, 0, 3, 7, 12, *inside]:
        path.unlink() if length is None else path.write_text(whole[:length])
        (bans := bans if running else BanFile(path)).refresh()
        assert bans.table.entries == entries and path.read_text() == whole, length


def test_a_file_that_an_editor_is_half_way_through_saving_is_left_to_it(path):
    (bans := BanFile(path)).add(Ban("10.0.0.1"))
    whole = path.read_text()
    with path.open("w") as editor:
        bans.refresh()
        editor.write(whole + typed("10.0.0.2"))
    bans.refresh()
    assert banned(bans) == ["10.0.0.1", "10.0.0.2"]


@pytest.mark.parametrize("text", ["", "\ufeff\r\n"])
def test_an_empty_file_with_no_ledger_stops_the_start(path, text):
    path.write_bytes(text.encode())
    with pytest.raises(FileError, match="is empty; restore it"):
        BanFile(path)


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("gone", [["10.0.0.1"], ["10.0.0.2"], ["10.0.0.1", "10.0.0.2"]])
def test_a_deleted_entry_is_lifted_on_every_server_until_it_is_put_back(path, running, gone):
    bans, other = BanFile(path), BanFile(path.with_stem("other"))
    bans.add(Ban("10.0.0.1"), Ban("10.0.0.2"))
    other.merge(bans.table.entries.values())
    whole = path.read_text()
    for address in gone:
        delete(path, address)
    for expected in (sorted({"10.0.0.1", "10.0.0.2"} - set(gone)), ["10.0.0.1", "10.0.0.2"]):
        bans = bans if running else BanFile(path)
        bans.merge(other.table.entries.values())
        other.merge(bans.table.entries.values())
        assert banned(bans) == banned(other) == banned(BanFile(path)) == expected
        assert path.read_text().count("[[bans]]") == len(expected)
        path.write_text(whole)


def test_the_version_line_alone_lifts_every_ban(path):
    (bans := BanFile(path)).add(Ban("10.0.0.1"))
    path.write_text("version = 2\n")
    bans.refresh()
    assert not banned(bans)


@pytest.mark.parametrize("running", [True, False])
@pytest.mark.parametrize("opened_after_a_save", [True, False])
def test_an_editor_that_saves_an_old_copy_lifts_only_what_was_deleted_in_it(
    path, running, opened_after_a_save
):
    path.write_text("version = 1\n" + typed("10.0.0.1") + typed("10.0.0.2"))
    bans = BanFile(path)
    if opened_after_a_save:
        bans.refresh()
    in_the_editor = path.read_text()
    bans.add(Ban("10.0.0.3"))
    for _ in range(2):
        path.write_text(in_the_editor + typed("10.0.0.4"))
        delete(path, "10.0.0.1")
        (bans := bans if running else BanFile(path)).refresh()
        assert banned(bans) == ["10.0.0.2", "10.0.0.3", "10.0.0.4"] and "10.0.0.3" in path.read_text()


def test_an_edit_made_while_a_save_is_being_prepared_is_kept(path, monkeypatch):
    (bans := BanFile(path)).add(Ban("10.0.0.1"))
    updated = BanText.updated

    def slowly(*arguments):
        monkeypatch.setattr(BanText, "updated", updated)
        path.write_text(path.read_text() + typed("10.0.0.3"))
        return updated(*arguments)

    monkeypatch.setattr(BanText, "updated", slowly)
    bans.add(Ban("10.0.0.2"))
    assert banned(BanFile(path)) == ["10.0.0.1", "10.0.0.2", "10.0.0.3"]


@pytest.mark.parametrize("writes_that_fit", [0, 1])
def test_a_full_disk_costs_no_ban_and_leaves_no_litter(path, monkeypatch, writes_that_fit):
    (bans := BanFile(path)).add(Ban("10.0.0.1"))
    monkeypatch.setattr(module, "_RETRY_TIME", 0)
    with monkeypatch.context() as patch:
        count = itertools.count(1)
        patch.setattr("os.fsync", lambda _: next(count) > writes_that_fit and disk_full())
        with pytest.raises(FileError, match="No space"):
            bans.add(Ban("10.0.0.2"))
        assert BanFile(path).table.find("10.0.0.1") and not list(path.parent.glob(".*"))
    bans.refresh()
    assert banned(BanFile(path)) == ["10.0.0.1", "10.0.0.2"]


def test_a_damaged_ledger_costs_no_ban(path):
    BanFile(path).add(Ban("10.0.0.1"))
    ledger = path.with_suffix(".ledger")
    ledger.write_bytes(ledger.read_bytes()[:-9])
    BanFile(path).refresh()
    path.write_text("")
    assert banned(BanFile(path)) == ["10.0.0.1"]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_servers_that_link_to_one_file_share_it_and_its_lock(path, monkeypatch):
    monkeypatch.setattr(module, "_LOCK_TIME", 0.02)
    path.symlink_to(real := path.parent / "shared" / "all.toml")
    with pytest.raises(FileError, match="folder that is not there"):
        BanFile(path)
    real.parent.mkdir()
    (bans := BanFile(path)).add(Ban("10.0.0.1"))
    with filelock.FileLock(real.with_suffix(".lock")), pytest.raises(FileError, match="holds its lock"):
        bans.add(Ban("10.0.0.2"))
    BanFile(real).add(Ban("10.0.0.3"))
    bans.add(Ban("10.0.0.1", lifted=True))
    assert path.is_symlink() and banned(BanFile(real)) == ["10.0.0.2", "10.0.0.3"]


def test_a_file_of_version_1_is_left_alone_until_a_ban_changes_and_then_keeps_its_entries(path):
    entry = (
        '# mine\n[[bans]]\naddress = "192.0.2.0/24"\nreason = "刷屏"\n'
        'until = 9999999999\nchanged = 1790000000\nchecksum = "991304eb"\n'
    )
    path.write_bytes(old := f"version = 1\n\n{entry}".encode())
    (bans := BanFile(path)).refresh()
    assert path.read_bytes() == old
    bans.add(Ban("10.0.0.1", identity="ab" * 16, name="Eve"))
    assert path.read_text("utf-8").startswith(f"version = 2\nrevision = 1\n\n{entry}")
    path.with_suffix(".ledger").unlink()
    assert BanFile(path).table.entries == bans.table.entries


@pytest.mark.parametrize("add", [BanFile.add, lambda bans, ban: bans.merge([ban])])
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
    bans.add(Ban("10.0.0.1"))
    with pytest.raises(Failure, match="use ranges"):
        bans.add(Ban("10.0.0.2"))
    bans.add(Ban("10.0.0.1", lifted=True))
    bans.add(Ban("10.0.0.2"))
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
        return [path.stat().st_mtime_ns for path in sorted(tmp_path.iterdir()) if path.suffix != ".lock"]

    for _ in range(25):
        number, address, lifted = dice.randrange(3), f"10.0.0.{dice.randrange(3)}", dice.random() < 0.5
        if (way := dice.random()) < 0.4:
            servers[number].add(Ban(address, lifted=lifted))
        elif way < 0.7 and lifted and address in wanted:
            delete(paths[number], address)
        else:
            with paths[number].open("a") as file:
                file.write(f'[[bans]]\naddress = "{address}"\nlifted = {str(lifted).lower()}\n')
        if dice.random() < 0.3:
            servers[number] = BanFile(paths[number])
        wanted = wanted - {address} if lifted else wanted | {address}
        exchange()
        assert exchange() == exchange()
        assert all({ban.address for ban in server.table.in_force()} == wanted for server in servers)
