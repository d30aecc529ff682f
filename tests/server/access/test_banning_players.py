"""Bans that go by a player's name, and follow their identity."""

import re

import pytest

from game import connect
from game.messages import WIRE, Join, Login
from game.server.access import admission as admission
from game.server.access.admission import ClientRecord
from game.server.access.ban_file import BanFile
from game.server.access.bans import Ban, BanTable
from game.server.operations.admin.targets import find_bans, find_player
from net import Closed, Failure, Reason
from tests.support.live import brawl_server, wait_for
from tests.support.operator import admin
from tests.support.table import Table

EVE, BOB = "e" * 32, "b" * 32


def enter(table, name, ip, identity):
    """Returns the list that gets the session's end."""
    net, endings = table.network.client(WIRE, ip=ip).net, []
    net.add_listener(Closed, endings.append)
    table.each_frame.append(net.update)
    net.connect("server")
    net.send(Login("", identity))
    net.send(Join("main", name, 0, 0, False))
    table.run(0.5)
    return endings


def test_a_ban_follows_the_identity_to_another_name_and_address(tmp_path):
    table = Table()
    table.game.admission._bans = bans = BanFile(tmp_path / "bans.toml")
    first = enter(table, "Eve", "10.0.0.1", b"e" * 32)
    second = enter(table, "Eva", "10.0.0.2", b"e" * 32)
    identity = find_player("Eve", table.game.admission.records()).identity
    bans.add(Ban("10.0.0.1", identity=identity))
    table.game.admission._bans = BanFile(tmp_path / "bans.toml")
    third = enter(table, "Ava", "10.0.0.3", b"e" * 32)
    assert [ending.failure.reason for ending in first + second + third] == [Reason.BANNED] * 3
    assert not enter(table, "Bob", "10.0.0.3", b"b" * 32) and not enter(table, "Cy", "10.0.0.3", b"")


def test_those_who_left_are_remembered_within_limits(monkeypatch):
    monkeypatch.setattr(admission, "MOST_RECORDS", 2)
    monkeypatch.setattr(admission, "RECORD_TIME", 5)
    table = Table()
    for name in "ABC":
        table.join(name).close()
        table.run(0.5)
    assert [(seen.name, seen.has_left) for seen in table.game.admission.records()] == [
        ("B", True),
        ("C", True),
    ]
    table.run(6)
    assert not table.game.admission.records()


def test_someone_who_leaves_before_the_first_sweep_is_remembered():
    table = Table()
    table.network.now += 10_000  # a real clock counts from the machine's start
    table.game.sweep = lambda now: None
    table.join("Eve").close()
    table.run(0.5)
    table.game.admission.sweep(table.network.now)
    assert [seen.name for seen in table.game.admission.records()] == ["Eve"]


def test_a_name_means_one_player_or_is_refused():
    def seen(number, identity, address, has_left=True):
        return ClientRecord(number, "Eve", identity, frozenset({address}), has_left)

    returning = [seen(1, EVE, "10.0.0.1"), seen(2, "", "10.0.0.2"), seen(3, EVE, "10.0.0.2")]
    assert find_player("eve", returning).number == 3
    with pytest.raises(Failure, match=r"give a number: 1 \(left, from 10.0.0.1\), 4\."):
        find_player("Eve", [returning[0], seen(4, BOB, "10.0.0.9", has_left=False)])


@pytest.mark.parametrize("target", ["eve", "10.0.0.1", "10.0.0.2/32", EVE.upper()])
def test_an_unban_finds_every_entry_of_that_player(target):
    eve = [Ban(address, identity=EVE, name="Eve") for address in ("10.0.0.1", "10.0.0.2")]
    table = BanTable([*eve, Ban("10.0.0.3", identity=BOB, name="Bob"), Ban("10.0.0.4")])
    assert find_bans(target, table) == eve and not find_bans("", table)


def test_an_unban_of_a_name_that_two_players_had_is_refused():
    table = BanTable([Ban("10.0.0.1", identity=EVE, name="Eve"), Ban("10.0.0.2", identity=BOB, name="Eve")])
    with pytest.raises(Failure, match=f"give one of {BOB}, {EVE}"):
        find_bans("Eve", table)


def test_someone_who_has_left_is_banned_and_unbanned_by_name():
    with brawl_server() as server:
        with connect(server.address, "Eve"):
            connect(server.address, "Eve 2").close()
        wait_for(lambda: "clients 0" in admin("status")[1])
        assert "Nobody here" in admin("kick", "Eve")[1]
        assert "could mean 'Eve 2'" in admin("ban", "Eve", "2")[1]
        answer = "Banned 'Eve' (number 1, who has left) at 127.0.0.1 for good: 'spam'\n"
        assert admin("ban", "eve", "spam") == (0, answer)
        assert re.search(r"127\.0\.0\.1 +for good .*of 'Eve': 'spam'", admin("status")[1])
        with pytest.raises(ConnectionError, match="for good"):
            connect(server.address, "Ava")
        admin("ban", "127.0.0.1", "--for=1h")
        with pytest.raises(ConnectionError, match="until"):
            connect(server.address, "Ava")
        assert admin("unban", "127.0.0.1") == (0, "Unbanned 127.0.0.1.\n")
        connect(server.address, "Ava").close()
        assert admin("ban", "Ava")[0] == admin("unban", "ava")[0] == 0
        connect(server.address, "Ava").close()
