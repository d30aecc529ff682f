from contextlib import suppress
from dataclasses import replace

import pytest

from game.cli import main
from game.client.invite import Invite, find_invite
from net import Address, Failure, Reason
from tests.support.table import Table

ADDRESSES = Address("192.168.1.5", 8888), Address("2001:db8::1", 9), Address("play.example.org", 8888)
INVITE = Invite(ADDRESSES, "小 Den/2", "ab" * 32, bytes(range(13)))


@pytest.mark.parametrize(
    "dress",
    [
        "{}".format,
        "[21:04] Ann: come on! {}, quick".format,
        "快来{}吧。".format,
        "<{}>".format,
        "`{}`\r\n".format,
        "\ufeff{}and more words".format,
        "[{0}]({0})".format,
        lambda line: f"{line[:50]}\n  {line[50:90]}\u200b{line[90:]}",
        lambda line: f"brawl:// links look like {line}",
        lambda line: line.replace("brawl", "Brawl").replace(line[-72:], line[-72:].upper()),
    ],
)
def test_an_invite_is_found_among_a_chat_programs_words(dress):
    assert find_invite(dress(INVITE.line)) == INVITE


def test_a_damaged_invite_is_named_but_not_repeated():
    assert find_invite("play.example.org:8888") is None
    for damaged in (INVITE.line[:-1], INVITE.line.replace(":9", ":0"), "brawl://"):
        with pytest.raises(Failure, match="cut short") as caught:
            find_invite(damaged)
        assert INVITE.line[-30:-10] not in str(caught.value)
    assert "secret" not in repr(INVITE)


def party_with_addresses(*hosts):
    table = Table("deathmatch")
    owner = table.join("Ann", private=True)
    owner.party.addresses = [Address(host, 8888) for host in hosts]
    return table, owner


def test_each_address_is_tried_until_one_answers():
    table, owner = party_with_addresses("a.example", "b.example", "c.example")
    table.network.dead = {"a.example:8888", "b.example:8888"}
    assert table.join("Bob", invite=owner.party.invite).connection.address == "c.example:8888"


def test_a_link_that_is_slower_than_the_first_tries_still_gets_in():
    table, owner = party_with_addresses("a.example", "b.example")
    table.network.dead = {"b.example:8888"}
    guest = table.approach("Bob", invite=owner.party.invite)
    guest.host.weather.rtt = 0.9
    table.run_until(lambda: guest.in_match or guest.failure)
    assert guest.in_match


def test_the_secret_goes_to_no_server_with_another_certificate():
    table, owner = party_with_addresses("a.example", "b.example")
    invite = find_invite(owner.party.invite)
    forged = Invite(invite.addresses, invite.room, "00" * 32, invite.secret)
    with pytest.raises(Failure, match="cannot be reached") as caught:
        table.join("Bob", invite=forged.line)
    assert caught.value.reason is Reason.UNREACHABLE
    assert len(table.game.admission.clients) == 1


@pytest.mark.parametrize("command", [[], ["ping"], ["load"], ["play", "--mode"]])
def test_no_command_repeats_an_invite_that_it_cannot_use(command, capsys):
    line = replace(INVITE, addresses=ADDRESSES[:1], room="a").line
    with suppress(SystemExit):
        main([*command, line])
    assert (error := capsys.readouterr().err)
    assert line[-72:-50] not in error
