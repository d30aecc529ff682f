import logging
import math
import time

import pytest

from game.client import events
from game.common.files import FileError
from game.messages.party import Configure, Upload
from game.sim.facts import Hurt, Phase
from net import Failure, Reason
from tests.support.table import Table, hotel

ARENA = "name: Box\n" + "\n".join(["S" + "." * 62 + "S"] + ["." * 64] * 63)


def open_party(*guests, weather=None, **config):
    table = Table("deathmatch", **config)
    owner = table.join("Ann", room="Den", private=True, secret=b"Ann")
    return table, owner, *(invite(table, owner, name, weather) for name in guests)


def invite(table, owner, name, weather=None, line=None, **options):
    ip = options.pop("ip", f"10.0.1.{ord(name[0])}")
    secret = options.pop("secret", name.encode())
    return table.join(name, weather, invite=line or owner.party.invite, secret=secret, ip=ip, **options)


def refusal(join):
    with pytest.raises(Failure) as caught:
        join()
    return str(caught.value)


def notices(player):
    return [line.text for line in player.connection.lines if not line.name]


def reach(table, player, phase):
    table.run_until(lambda: player.world.phase is phase)


def names(player):
    return [member.name for member in player.party.members]


def test_a_party_waits_in_its_lobby_where_hits_land_but_do_no_harm():
    table, owner, guest = open_party("Bob", bots=3)
    table.place((owner, 0, 0), (guest, 2, 0))
    table.run(2)
    for _ in range(12):
        owner.attack(guest.me.x, guest.me.y)
        table.run(0.5)
    assert any(isinstance(event, events.Hit) for event in guest.events)
    assert guest.me.hp == guest.me.max_hp
    assert (guest.world.phase, len(guest.world.fighters)) == (Phase.LOBBY, 2)
    guest.choose("panda")
    table.run(0.5)
    assert owner.others[0].character == "panda"


def test_matches_follow_the_settings_and_end_in_the_lobby_with_standings():
    table, owner, guest = open_party("Bob")
    owner.party.configure(mode="teams", arena="lake", bots=3)
    owner.party.configure(time_limit=5, score_limit=7)
    guest.party.choose_team(1)
    owner.party.choose_team(1)
    table.run(0.3)
    owner.party.start()
    reach(table, guest, Phase.COUNTDOWN)
    reach(table, guest, Phase.FIGHT)
    world = guest.world
    assert (world.rules.name, world.arena.theme, world.rules.score_limit) == ("teams", "lake", 7)
    assert (owner.me.team, guest.me.team) == (1, 1)
    assert sorted(f.team for f in world.fighters.values() if f.bot) in ([1, 2, 2], [2, 2, 2])
    late = invite(table, owner, "Cy")
    assert late.world.rules.score_limit == 7
    table.world.mode.team_scores[0] += 5
    assert table.run_until(lambda: world.phase is Phase.RESULTS) < 5.5
    reach(table, guest, Phase.LOBBY)
    table.run(0.5)
    assert not any(fighter.bot for fighter in world.fighters.values())
    assert {(s.name, s.wins, s.matches) for s in guest.party.standings} >= {("Ann", 1, 1), ("Bob", 1, 1)}
    assert not notices(guest)


def team_sizes(player):
    return [sum(fighter.team == team for fighter in player.world.fighters.values()) for team in (1, 2)]


@pytest.mark.parametrize(
    ("bots", "settings", "sizes"),
    [
        (5, {"mode": "teams"}, [3, 3]),
        (1, {"mode": "flag"}, [2, 2]),
        (5, {"mode": "teams", "bots": 5}, [3, 4]),
        (5, {"mode": "teams", "against_bots": True}, [2, 5]),
    ],
)
def test_bots_make_the_teams_even_until_the_owner_chooses_their_number(bots, settings, sizes):
    table, owner, guest = open_party("Bob", bots=bots)
    owner.party.configure(**settings)
    table.run(0.3)
    assert guest.party.settings.bots == sum(sizes) - 2
    owner.party.start()
    table.run(0.5)
    assert sorted(team_sizes(guest)) == sizes


@pytest.mark.parametrize(("bots", "are_allies"), [(4, True), (0, False)])
def test_a_friend_who_joins_your_side_in_the_lobby_stays_your_ally_if_bots_can_even_it(bots, are_allies):
    table, owner, guest = open_party("Bob")
    owner.party.configure(mode="teams", bots=bots)
    table.run(0.3)
    guest.party.choose_team(owner.me.team)
    table.run(0.3)
    owner.party.start()
    table.run(9)
    assert (owner.me.team == guest.me.team) == are_allies
    assert team_sizes(owner) == [1 + bots // 2] * 2


def test_the_teams_stay_even_as_friends_come_and_go():
    table, owner = open_party(bots=5)
    owner.party.configure(mode="teams")
    owner.party.start()
    reach(table, owner, Phase.FIGHT)
    guest = invite(table, owner, "Bob")
    table.run(0.3)
    assert team_sizes(owner) == [3, 3]
    guest.party.watch()
    table.run(0.3)
    assert team_sizes(owner) == [3, 3]


def test_everyone_can_be_on_one_side_against_bots():
    table, owner, guest = open_party("Bob")
    owner.party.configure(mode="teams", against_bots=True)
    owner.party.start()
    table.run(0.5)
    assert "one team" in notices(owner)[-1]
    owner.party.configure(bots=5)
    owner.party.start()
    table.run(9)
    assert (
        sorted((f.bot, f.team) for f in guest.world.fighters.values()) == [(False, 1)] * 2 + [(True, 2)] * 5
    )


def test_a_playlist_moves_on_and_a_rematch_does_not():
    table, owner = open_party()
    owner.party.configure(playlist=[("classic", ""), ("last-standing", "market")], bots=1)
    played = []
    for begin in (owner.party.start, owner.party.rematch, owner.party.start, owner.party.start):
        begin()
        reach(table, owner, Phase.COUNTDOWN)
        reach(table, owner, Phase.FIGHT)
        played.append((owner.world.rules.name, owner.world.arena.theme))
        owner.party.end_match()
        reach(table, owner, Phase.RESULTS)
    assert played == [("classic", "field")] * 2 + [("last-standing", "market"), ("classic", "field")]


@pytest.mark.parametrize(
    "use",
    [
        lambda party: party.start(),
        lambda party: party.configure(mode="teams"),
        lambda party: party.kick(party.owner.id),
        lambda party: party.ban(party.owner.id),
        lambda party: party.hand_over(party.me.id),
        lambda party: party.lock(),
        lambda party: party.renew_invite(),
        lambda party: party.pause(),
        lambda party: party.end_match(),
    ],
)
def test_a_guest_has_none_of_the_owners_powers(use):
    table, owner, guest = open_party("Bob")
    table.run(0.2)
    before = owner.party.state
    use(guest.party)
    table.run(0.5)
    assert (owner.party.state, owner.world.phase, owner.failure) == (before, Phase.LOBBY, None)
    assert notices(guest) == ["Only the party's owner may do that."]
    assert guest.party.invite == ""


def test_a_party_is_hidden_and_its_invite_is_the_only_way_in():
    table, owner = open_party()
    stranger = table.join("Eve", room="")
    stranger.list_rooms()
    table.run(1)
    assert [room.name for room in stranger.rooms] == [stranger.connection.room] == ["main"]
    assert "private" in refusal(lambda: table.join("Eve", room="den"))
    assert "already" in refusal(lambda: table.join("Eve", room="Den", private=True))
    assert "already" in refusal(lambda: table.join("Eve", room="main", private=True))
    old = owner.party.invite
    owner.party.renew_invite()
    table.run(0.3)
    assert "no longer works" in refusal(lambda: invite(table, owner, "Bob", line=old))
    assert invite(table, owner, "Bob").party.owner.name == "Ann"
    owner.party.lock()
    table.run(0.3)
    assert "locked" in refusal(lambda: invite(table, owner, "Cy"))


def test_an_invite_stands_in_for_the_password_but_opens_nothing_else():
    table = Table("deathmatch", password="open")
    owner = table.join("Ann", room="Den", private=True, password="open")
    table.join("Pat", password="open")
    assert invite(table, owner, "Bob").in_match
    for room in ("main", "new"):
        line = owner.party.invite.replace("/Den/", f"/{room}/")
        assert "no longer works" in refusal(lambda line=line: invite(table, owner, "Eve", line=line))
    browser = table.visit(invite=owner.party.invite)
    browser.list_rooms()
    table.run(1)
    assert browser.rooms is None
    assert len(table.game.rooms) == 2


def test_the_secret_is_in_no_log_even_when_it_is_pasted_into_chat(caplog):
    caplog.set_level(logging.INFO)
    table, owner, guest = open_party("Bob")
    code = owner.party.invite.rpartition("/")[2]
    owner.say(f"pass it on {owner.party.invite}")
    owner.say(code.upper())
    for cut in (30, 60, -10):
        owner.say(f"{owner.party.invite[:cut]}\n{owner.party.invite[cut:]}")
    table.run(0.3)
    assert code in guest.chat[0].text
    assert "pass it on" in caplog.text
    assert code[-10:] not in caplog.text.lower()


def test_a_kick_lets_someone_back_and_a_ban_does_not():
    table, owner, guest = open_party("Bob")
    owner.party.kick(guest.me.id)
    table.run(1)
    assert (guest.failure.reason, names(owner)) == (Reason.KICKED, ["Ann"])
    guest = invite(table, owner, "Bob")
    owner.say("/ban bo")
    table.run(1)
    assert guest.failure.reason is Reason.BANNED
    assert "banned" in refusal(lambda: invite(table, owner, "Bobby", secret=b"new"))
    assert "banned" in refusal(lambda: invite(table, owner, "Rob", secret=b"Bob"))
    assert invite(table, owner, "Cy").in_match


def test_a_ban_spares_those_who_share_the_computer():
    table, owner = open_party()
    same = {"secret": b"Ann", "ip": "10.0.0.1"}
    owner.party.ban(invite(table, owner, "Bob", **same).me.id)
    table.run(1)
    assert "banned" in refusal(lambda: invite(table, owner, "bob", **same))
    assert invite(table, owner, "Cy", **same).in_match


@pytest.mark.parametrize("seconds", [0.1, 10, 70])
def test_a_crashed_member_comes_back_past_a_lock_and_a_new_invite(seconds):
    table, owner, guest = open_party("Bob")
    line = owner.party.invite
    guest.party.choose_team(2)
    owner.party.lock()
    owner.party.renew_invite()
    table.run(0.3)
    guest.host.suspended = True
    table.run(seconds)
    again = invite(table, owner, "Bob", line=line)
    table.run(0.3)
    assert (names(owner), again.party.me.team) == (["Ann", "Bob"], 2)


def test_the_party_passes_on_when_its_owner_leaves_or_stays_silent():
    table, owner, bob, cy = open_party("Bob", "Cy")
    owner.close()
    table.run(1)
    assert (bob.party.is_owner, cy.party.owner.name) == (True, "Bob")
    assert invite(table, bob, "Di").in_match
    bob.host.suspended = True
    table.run(10)
    assert not cy.party.is_owner
    table.run(12)
    assert cy.party.is_owner


def test_a_pause_holds_for_everyone_and_for_a_newcomer():
    table, owner, guest = open_party("Bob")
    owner.party.start()
    reach(table, guest, Phase.FIGHT)
    owner.party.pause()
    table.run(1)
    now = table.room.match.now
    table.run(20)
    late = invite(table, owner, "Cy")
    table.run(3)
    assert (table.room.match.now, guest.connection.paused, late.connection.paused) == (now, True, True)
    owner.party.pause(False)
    table.run(2)
    assert late.world.time == pytest.approx(now + 2000, abs=300)
    assert guest.world.time == pytest.approx(now + 2000, abs=300)


@pytest.mark.parametrize("fighting", [False, True])
def test_name_colour_and_watching_change_without_rejoining(fighting):
    table, owner, guest = open_party("Bob", weather=hotel())
    if fighting:
        owner.party.start()
        reach(table, guest, Phase.FIGHT)
    guest.party.rename("ann")
    guest.party.choose_colour(5)
    for x in (2, -2, 2):
        guest.move_to(guest.me.x + 1, guest.me.y)
        guest.party.watch()
        table.run_until(lambda: not (guest.world.my_id or owner.others))
        assert [member.watching for member in owner.party.members] == [False, True]
        guest.party.play()
        table.run_until(lambda: guest.me and guest.me.alive)
        start = guest.me.x, guest.me.y
        guest.move_to(x, 0)
        table.run(6)
        assert math.dist(start, (guest.me.x, guest.me.y)) > 1
        assert not table.disagreements()
        assert not guest.world.prediction.pending
    assert (owner.others[0].name, owner.others[0].colour) == (names(owner)[1], 5)
    assert names(owner)[1].startswith("ann ")


def test_the_owners_own_files_are_sent_up(tmp_path):
    (tmp_path / "slow.toml").write_text(
        'version = 2\nname = "slow"\n' + "# 大乱斗\n" * 2500, encoding="utf-8"
    )
    (tmp_path / "box.txt").write_text(ARENA)
    table, owner, guest = open_party("Bob")
    owner.party.configure(mode=tmp_path / "slow.toml", arena=tmp_path / "box.txt")
    owner.party.start()
    reach(table, guest, Phase.COUNTDOWN)
    assert (guest.world.rules.name, guest.world.arena.name) == ("slow", "Box")
    assert guest.party.settings.playlist[0].mode == "slow.toml"
    with pytest.raises(FileError, match="did you mean"):
        owner.party.configure(mode="taems")
    for wrong in ({"bots": -1}, {"bot_level": "brutal"}, {"playlist": []}, {"time_limit": "long"}):
        with pytest.raises(ValueError):
            owner.party.configure(**wrong)


def test_the_server_reads_no_path_and_no_wrong_file_that_an_owner_names():
    table, owner = open_party()
    before = owner.party.settings
    for messages, cause in (
        ([Configure(mode="../rules/teams")], "no built-in mode"),
        ([Upload(False, "a.toml", "health = -1", True), Configure(mode="a.toml")], "health"),
        ([Upload(True, "a.txt", "." * 900, n == 19) for n in range(20)], "limit"),
        ([Upload(False, f"{n}.toml", "version = 1", True) for n in range(9)], "limit"),
    ):
        owner.connection.lines.clear()
        for message in messages:
            owner.connection.net.send(message)
        table.run(1)
        assert cause in notices(owner)[0]
    assert owner.party.settings == before


def test_a_match_that_hogs_the_processor_is_ended(monkeypatch):
    table, owner = open_party()
    owner.party.start()
    reach(table, owner, Phase.FIGHT)
    spent, advance = [0.0], table.room.match.advance
    monkeypatch.setattr(time, "thread_time", lambda: spent[0])

    def costly(now):
        spent[0] += 0.01 * (table.world.phase is Phase.FIGHT)
        return advance(now)

    table.room.match.advance = costly
    reach(table, owner, Phase.LOBBY)
    assert "more of the server" in notices(owner)[0]


def test_a_hosts_game_admits_its_own_network_and_invited_guests():
    table = Table("deathmatch", private=True, hosted=True)
    assert "not opened" in refusal(lambda: table.join("Early", ip="127.0.0.1"))
    host = table.join("Ann", private=True, ip="127.0.0.1")
    near = table.join("Bob", room="other", ip="127.0.0.2")
    for far in ("203.0.113.9", "2001:db8::9"):
        assert "invite" in refusal(lambda far=far: table.join("Eve", ip=far))
        assert invite(table, host, "Cy", ip=far, secret=far.encode()).party
    host.party.hand_over(near.me.id)
    table.run(0.3)
    near.party.kick(host.me.id)
    table.run(0.5)
    assert near.party.is_owner
    assert not host.failure


def test_a_hosts_password_lets_a_stranger_in_from_afar():
    table = Table("deathmatch", private=True, hosted=True, password="open")
    table.join("Ann", private=True, ip="127.0.0.1", password="open")
    assert table.join("Bob", ip="203.0.113.9", password="open").party


def test_a_draining_server_does_not_wait_for_a_paused_party_or_a_lobby():
    table, owner = open_party(drain_time=2)
    other = table.join("Bob", room="Nook", private=True)
    other.party.configure(time_limit=5)
    other.party.start()
    other.party.pause()
    table.run(1)
    done = []
    table.game.drain(lambda: done.append(True))
    table.run_until(lambda: done and other.failure)
    assert owner.failure.reason is other.failure.reason is Reason.SHUTDOWN


@pytest.mark.parametrize("dodge", [lambda guest: guest.close(), lambda guest: guest.party.watch()])
def test_a_ban_reaches_someone_who_has_just_left_or_stood_up(dodge):
    table, owner, guest = open_party("Bob")
    id = guest.me.id
    dodge(guest)
    table.run(1)
    owner.party.ban(id)
    table.run(1)
    assert "banned" in refusal(lambda: invite(table, owner, "Bob"))


def test_a_full_party_still_gets_its_bots():
    table, owner, *_ = open_party("Bob", "Cy", room_size=3)
    owner.party.configure(mode="teams", bots=2, against_bots=True)
    owner.party.start()
    table.run(1)
    assert sum(other.bot for other in owner.others) == 2


def test_a_crash_during_a_pause_neither_ends_it_nor_costs_a_knock_out():
    table, owner, guest = open_party("Bob")
    table.room._members.present[table.room.seats[1]].scripted = False
    owner.party.start()
    reach(table, guest, Phase.FIGHT)
    table.room.match.record(Hurt(table.room.match.now, owner.me.id, guest.me.id, 50))
    owner.party.pause()
    table.run(0.5)
    owner.host.suspended = True
    table.run(25)
    assert guest.party.is_owner and guest.connection.paused
    assert table.world.fighters[guest.me.id].kills == 0
