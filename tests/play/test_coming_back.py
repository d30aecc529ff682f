"""Leaving, crashing and rejoining, as players meet them."""

from pathlib import Path

import pytest

from game.client.identity import identity_for, player_secret
from game.sim.facts import Hurt, KnockedOut
from net import Failure, Reason
from tests.support.network import Weather
from tests.support.table import Table


def fight(mode="ray", hits=3, **config):
    """Bo has a knock-out to his name, and Ann has just hit him."""
    table = Table(str(Path(__file__).with_name(f"{mode}.toml")), arenas=("field",), **config)
    ann, bo = table.join("Ann", secret=b"ann", ip="10.0.0.1"), table.join("Bo", secret=b"bo", ip="10.0.0.2")
    table.run(3)
    table.room.match.record(KnockedOut(table.room.match.now, ann.me.id, bo.me.id))
    table.place((ann, 0, 0), (bo, 1, 0))
    table.run(1)
    for _ in range(hits):
        ann.attack(ann.others[0].x, 0)
        table.run(0.7)
    assert (bo.me.hp, bo.me.kills) == (100 - 25 * hits, 1)
    return table, ann, bo


def quit_(table, player):
    player.close()
    table.players.remove(player)


def crash(table, player, link_closes=True):
    player.host.suspended = True
    if link_closes:
        player.host.cut()
    table.players.remove(player)


def notices(player):
    return [line.text for line in player.connection.lines if not line.name]


@pytest.mark.parametrize(
    ("name", "secret", "kills"), [("Bo", b"bo", 1), ("Rob", b"bo", 1), ("Bo", b"new", 0), ("Rob", b"new", 0)]
)
def test_fleeing_is_a_knock_out_whoever_the_player_then_claims_to_be(name, secret, kills):
    table, ann, bo = fight("ray-teams")
    quit_(table, bo)
    back = table.join(name, secret=secret, ip="10.0.0.2")
    table.run(2)
    assert (ann.me.kills, back.me.name, back.me.hp, back.me.kills, back.me.team) == (1, name, 0, kills, 2)
    table.run(1)
    assert back.me.hp == 100
    back.move_to(3, 3)
    table.run(8)
    assert (back.me.x, back.me.y) == (3, 3)
    assert not table.disagreements()


@pytest.mark.parametrize(("secret", "ip"), [(b"bo", "10.0.0.9"), (b"new", "10.0.0.2")])
def test_leaving_after_the_fight_heals_nothing(secret, ip):
    table, ann, bo = fight()
    table.run(10)
    quit_(table, bo)
    back = table.join("Bo", secret=secret, ip=ip)
    table.run(0.5)
    assert (ann.me.kills, back.me.hp, back.me.protected, back.me.deaths) == (0, 25, 0, 0)
    assert not table.disagreements()


@pytest.mark.parametrize(("name", "secret"), [("Bo", b"spare"), ("Spare", b"bo")])
def test_a_spare_fighter_that_was_parked_earlier_heals_nothing(name, secret):
    table, _, bo = fight()
    quit_(table, table.join(name, secret=secret, ip="10.0.0.2"))
    table.run(10)
    quit_(table, bo)
    assert table.join(name, secret=secret, ip="10.0.0.2").me.hp == 25


def test_a_second_window_does_not_cost_the_score():
    table, _, bo = fight(hits=0)
    second = table.join("Bo", secret=b"bo", ip="10.0.0.2")
    quit_(table, bo)
    quit_(table, second)
    assert table.join("Bo", secret=b"bo", ip="10.0.0.2").me.kills == 1


def test_coming_back_as_another_character_heals_nothing_and_changes_it_only_after_a_fall():
    table = Table("deathmatch", arenas=("field",))
    table.join("Ann")
    bo = table.join("Bo", secret=b"bo", character="ninja")
    table.run(4)
    match = table.room.match
    match.record(Hurt(match.now, bo.me.id, 0, 20))
    quit_(table, bo)
    back = table.join("Bo", secret=b"bo", character="panda")
    table.run(0.5)
    assert (back.me.character, back.me.hp) == ("ninja", 20)
    match.record(KnockedOut(match.now, back.me.id, 0))
    match.knocked_out(table.world.fighters[back.me.id])
    table.run(3)
    assert (back.me.character, back.me.hp) == ("panda", back.me.max_hp)


def test_a_character_that_the_server_lacks_is_refused_by_name():
    with pytest.raises(Failure, match="no character called pandaa; it has dancer"):
        Table("deathmatch").join("Bo", character="Pandaa")


def test_a_stranger_from_elsewhere_inherits_nothing():
    table, _, bo = fight()
    quit_(table, bo)
    other = table.join("Bo", secret=b"other", ip="10.0.0.3")
    assert (other.me.hp, other.me.kills) == (100, 0)


def test_timing_out_in_a_fight_is_a_knock_out():
    table, ann, bo = fight()
    table.run(8)
    bo.host.weather.dark = True
    table.run(6)
    assert ann.me.kills == 1


@pytest.mark.parametrize("room", ["main", ""])
@pytest.mark.parametrize(("link_closes", "pause"), [(True, 0.1), (False, 3), (True, 30)])
def test_the_same_folder_and_name_take_back_a_silent_seat(room, link_closes, pause):
    table, ann, bo = fight(room_size=2)
    bo.move_to(2, 2)
    table.run(11)
    crash(table, bo, link_closes)
    table.run(pause)
    back = table.join("Bo", secret=b"bo", room=room)
    back.move_to(4, 4)
    table.run(2)
    assert (back.me.name, back.me.kills, back.me.deaths, back.me.hp, back.me.x) == ("Bo", 1, 0, 25, 4)
    assert [other.name for other in ann.others] == ["Bo"]
    assert not table.disagreements()


def test_a_link_that_died_only_a_moment_ago_is_waited_out():
    table, _, bo = fight(room_size=2, hits=0)
    crash(table, bo, link_closes=False)
    assert table.join("Bo", secret=b"bo").me.kills == 1


def test_a_crash_does_not_cost_the_one_life():
    table = Table("last-standing")
    ann, _, _ = (table.join(name, secret=name.encode()) for name in ("Ann", "Bo", "Cy"))
    table.run(9)
    crash(table, ann)
    table.run(1)
    assert table.join("Ann", secret=b"Ann").me.alive


def test_a_silent_seat_is_nobody_elses():
    table, _, bo = fight(room_size=2)
    crash(table, bo)
    with pytest.raises(Failure, match="full"):
        table.join("Bo", secret=b"thief")


def test_a_crashed_player_gets_back_into_a_server_at_its_limit():
    table, _, bo = fight(max_clients=2, hits=0)
    crash(table, bo)
    with pytest.raises(Failure, match="full"):
        table.join("Cy", secret=b"cy", ip="10.0.0.2")
    table.run(0.1)
    assert table.join("Bo", secret=b"bo", ip="10.0.0.2").me.kills == 1


def test_two_live_players_from_one_folder_stay_two_and_do_not_wait():
    table = Table()
    first = table.join("Bo", Weather(rtt=0.02), secret=b"bo")
    table.run(3.1)
    start = table.network.now
    second = table.join("Bo", secret=b"bo")
    assert table.network.now - start < 0.2
    first.say("one")
    second.say("two")
    table.run(1)
    assert (first.me.name, second.me.name, first.failure) == ("Bo", "Bo 2", None)
    assert len({line.speaker for line in first.chat}) == 2


def test_a_speaker_is_known_again_under_another_name():
    table = Table()
    ann = table.join("Ann", secret=b"ann")
    for name, secret in (("Bo", b"bo"), ("Rob", b"bo"), ("Bo", b"cy")):
        talker = table.join(name, secret=secret)
        talker.say("hi")
        quit_(table, talker)
    table.run(0.1)
    bo, rob, cy = (line.speaker for line in ann.chat)
    assert bo == rob != cy


def test_rejoining_earns_an_address_no_more_chat():
    table = Table()
    ann, start = table.join("Ann", ip="10.0.0.7"), table.network.now
    for number in range(10):
        spammer = table.join("Spam", secret=bytes([number]))
        for _ in range(8):
            spammer.say("buy")
        quit_(table, spammer)
    ann.say("still here")
    table.run(0.1)
    assert 24 <= len(ann.chat) - 1 <= 24 + 3 * (table.network.now - start)
    assert ann.chat[-1].text == "still here"


@pytest.mark.parametrize("room", ["main", ""])
def test_an_idle_player_is_warned_and_then_gives_way_to_a_newcomer(room):
    table = Table(room_size=2)
    idler, busy = table.join("Idle", secret=b"idle"), table.join("Busy")
    table.run(80)
    busy.move_to(1, 1)
    assert "idle" in notices(idler)[0]
    with pytest.raises(Failure, match="full"):
        table.join("Early")
    table.run(11)
    assert idler.me
    newcomer = table.join("New", room=room)
    idler.move_to(1, 1)
    table.run(1)
    assert (idler.me, idler.in_match, idler.failure) == (None, True, None)
    assert {other.name for other in idler.others} == {"Busy", "New"}
    assert [other.name for other in newcomer.others] == ["Busy"]
    with pytest.raises(Failure) as refusal:
        table.join("Another")
    assert refusal.value.reason is Reason.FULL


def test_moving_after_the_warning_keeps_the_seat():
    table = Table(room_size=1)
    ann = table.join("Ann")
    table.run(85)
    ann.move_to(1, 1)
    table.run(10)
    with pytest.raises(Failure, match="full"):
        table.join("Bo")


def test_whoever_is_moved_to_the_other_team_is_told():
    table = Table("teams")
    players = [table.join(name) for name in ("Ann", "Bo", "Cy", "Di")]
    table.run(4)
    for leaver in players[1::2]:
        quit_(table, leaver)
    table.run(7)
    assert (players[0].me.team, players[2].me.team) == (1, 2)
    assert "other team" in notices(players[2])[0]
    assert not table.disagreements()


def test_the_secret_lasts_and_gives_each_server_another_identity(home):
    secret = player_secret()
    path = home / "player_secret.txt"
    assert path.read_text().startswith("brawl-player-1-")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().upper().replace(b"\n", b"\r\n\r\n"))
    assert player_secret() == secret
    assert identity_for(secret, "one") == identity_for(secret, "one") != identity_for(secret, "two")
    path.write_text("")
    assert player_secret() not in (b"", secret)


def test_a_folder_that_cannot_be_written_still_lets_one_play(home):
    home.write_text("a file in the folder's place")
    assert identity_for(player_secret(), "one") == b""
