"""Real players against the strict stand-in, on the in-memory network."""

import math
import random

import pytest

from game.client import events
from game.sim.units import MOST_FIGHTERS
from net import Reason
from tests.support.book import DIALECTS, BookTable, Framework, StandIn
from tests.support.network import Weather


def dialect_of(player):
    return player.connection._attempt.codec.dialect.name


@pytest.fixture
def table_of():
    tables = []

    def make(*arguments, kind=StandIn, **options):
        tables.append(BookTable(kind(*arguments, **options)))
        return tables[-1]

    yield make
    assert [table.server.crashes for table in tables] == [[]] * len(tables)


def place(fighter):
    return pytest.approx((fighter.x, fighter.y), abs=0.01)


def seen(player, kind):
    return [event for event in player.events if isinstance(event, kind)]


def strike(table, attacker):
    target = attacker.others[0]
    attacker.attack(target.x, target.y)
    table.run(1.3)


@pytest.mark.parametrize(
    ("dialect", "options", "first_blow", "blows"),
    [
        ("plain", {}, 75, 4),
        ("comma and space", {}, 75, 4),
        ("terminator", {}, 88, 9),
        ("length prefix", {}, 80, 5),
        ("plain", {"prefixed": True}, 75, 4),
        ("plain", {"comma_decimals": True, "damage": 50}, 50, 2),
        ("plain", {"waiting_hp": 100}, 75, 4),
        ("plain", {"waiting_hp": 0}, 75, 4),
        ("length prefix", {"waiting_hp": 100}, 80, 5),
        ("plain", {"turns": True, "comma_decimals": True}, 75, 4),
    ],
)
@pytest.mark.parametrize("behind_nat", [False, True])
def test_a_whole_duel(table_of, dialect, options, first_blow, blows, behind_nat):
    table = table_of(dialect, **options)
    ann = table.join(behind_nat=behind_nat)
    ann.move_to(-2.5, 1.25)
    table.run(4)
    bob = table.join(Weather(rtt=0.12, jitter=0.03), behind_nat=behind_nat)
    assert dialect_of(ann) == dialect_of(bob) == dialect
    assert max(abs(bob.me.x), abs(bob.me.y)) <= 5
    bob.move_to(4, -3.5)
    table.run(4.5)
    assert place(ann.me) == (-2.5, 1.25) and place(bob.others[0]) == (-2.5, 1.25)
    assert place(bob.me) == (4, -3.5) and place(ann.others[0]) == (4, -3.5)
    assert bob.link.rtt == pytest.approx(0.12, abs=0.06)

    ann.attack(-9, 9)
    table.run(1.3)
    assert bob.me.hp == 100
    assert seen(bob, events.Attack)[0].angle == pytest.approx(math.atan2(7.75, -6.5), abs=0.01)
    strike(table, bob)
    assert ann.me.hp == bob.others[0].hp == first_blow
    assert seen(ann, events.Hit)[0].by is ann.others[0]
    for _ in range(blows):
        assert bob.me.alive
        strike(table, ann)
    assert not bob.me.alive and not ann.others[0].alive
    assert (ann.me.kills, bob.me.deaths, bob.others[0].kills) == (1, 1, 1)

    bob.respawn()
    table.run(2.5)
    assert bob.me.hp == ann.others[0].hp == 100
    assert place(bob.me) == (ann.others[0].x, ann.others[0].y)
    assert len(seen(bob, events.KnockOut)) == len(seen(bob, events.Spawned)) == 1
    bob.close()
    table.run(0.5)
    assert ann.others == [] and len(seen(ann, events.Left)) == 1
    assert ann.failure is bob.failure is None


@pytest.mark.parametrize("dialect", DIALECTS)
def test_frantic_clicks_on_a_rough_link_never_meet_in_one_read(table_of, dialect):
    table, dice = table_of(dialect), random.Random(3)
    players = [table.join(Weather(rtt=rtt, jitter=rtt / 4)) for rtt in (0, 0.1)]
    for step in range(2000):
        for player in players:
            if step % 200 < 100:
                player.move_to(dice.uniform(-3, 3), dice.uniform(-3, 3))
            for other in player.others:
                player.attack(other.x, other.y)
            player.respawn()
            player.say("hello")
        table.network.step()
    table.run(4)
    assert table.server.count("Move") > 50
    assert place(players[0].me) == (players[1].others[0].x, players[1].others[0].y)


def test_a_stalled_server_finds_one_message_and_then_gets_the_newest_walk(table_of):
    table = table_of()
    ann = table.join()
    table.run(0.3)
    table.server.paused = True
    for x in range(15):
        ann.move_to(x, 0)
        table.run(0.2)
    table.server.paused = False
    table.run(1)
    assert [fields[1] for name, fields in table.server.heard if name == "Move"] == ["0", "14"]


def test_orders_leave_without_update_and_before_closing(table_of):
    table = table_of()
    ann, bob = table.join(), table.join()
    table.run(1)
    ann.attentive = False
    ann.attack(ann.others[0].x, ann.others[0].y)
    ann.close()
    table.run(1.5)
    assert bob.me.hp == 75


def test_a_late_update_shows_others_where_they_have_got_to(table_of):
    table = table_of()
    ann, bob = table.join(), table.join()
    table.run(0.5)
    ann.attentive = False
    bob.move_to(9, 9)
    table.run(40)
    ann.update()
    assert place(ann.others[0]) == (9, 9) and ann.failure is None


@pytest.mark.parametrize("waiting_hp", [-100, 100])
def test_a_server_that_does_not_echo_is_still_played(table_of, waiting_hp):
    table = table_of(echoes=False, waiting_hp=waiting_hp)
    ann, bob = table.join(), table.join()
    for x in (1, 2):
        ann.move_to(x, 0)
        table.run(5)
    ann.move_to(2, 0.5)
    table.run(0.1)
    ann.move_to(2, 1)
    table.run(1)
    assert place(bob.others[0]) == (2, 1)


@pytest.mark.parametrize("waiting_hp", [-100, 0, 100])
def test_a_watcher_never_enters_and_is_not_shown(table_of, waiting_hp):
    table = table_of(waiting_hp=waiting_hp)
    watcher, ann = table.join(watch=True), table.join()
    table.run(1.5)
    assert watcher.me is None and [other.name for other in watcher.others] == [ann.me.name]
    assert ann.others == [] and table.server.count("Enter") == 1


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("behind_nat", [False, True])
def test_a_fighter_at_the_origin_is_not_taken_for_a_newcomer(table_of, dialect, behind_nat):
    table = table_of(dialect)
    ann = table.join()
    ann.move_to(0, 0)
    table.run(3)
    bob = table.join(behind_nat=behind_nat)
    assert [(other.name, other.x, other.y) for other in bob.others] == [(ann.me.name, 0, 0)]


def test_a_fighter_who_is_listed_like_a_newcomer_stays_or_shows_by_acting(table_of):
    table = table_of(waiting_hp=100)
    ann, bob = table.join(), table.join()
    ann.move_to(0, 0)
    table.run(7)
    assert [other.hp for other in bob.others] == [100]
    cat = table.join()
    ann.attack(0, 19)
    table.run(0.5)
    assert [event.fighter.name for event in seen(cat, events.Attack)] == [ann.me.name]
    table.run(4)
    assert len(cat.others) == 2


def test_a_client_that_goes_by_another_name_is_one_fighter_and_can_be_hit(table_of):
    table = table_of()
    ann = table.join()
    stranger = table.server.connection_made("10.9.9.9", 0)
    table.server.read(stranger, b"Enter|player2,8,0,8,0,")
    table.run(1.5)
    table.server.read(stranger, b"Move|player2,9,0,8,")
    table.run(1.5)
    strike(table, ann)
    assert [(other.name, other.x, other.hp) for other in ann.others] == [("player2", 9, 75)]
    stranger.hung_up = True
    table.run(0.2)
    assert ann.others == []


def test_the_dead_are_hidden_from_a_newcomer_and_the_vanished_are_dropped(table_of):
    table = table_of()
    dead, vanishing = (table.server.connection_made("10.9.9.9", 0) for _ in range(2))
    dead.hp, vanishing.hp = 0, 50
    ann = table.join()
    assert [other.hp for other in ann.others] == [50]
    table.server.clients.remove(vanishing)
    table.run(5)
    assert ann.others == []


def test_a_list_that_comes_in_slow_pieces_kills_and_drops_nobody(table_of):
    table = table_of(comma_decimals=True)
    ann, bob = table.join(), table.join()
    bob.move_to(2.125, -1)
    table.run(4)
    ann.attentive = bob.attentive = False  # so that no other List comes in between
    table.run(0.2)
    for piece in f"List|{ann.me.name},0,0,1,0,100,{bob.me.name},2,125,0,-1,0,100,".split(",")[:-1]:
        table.server.tell(piece + ",")
        table.run(0.1)
    ann.attentive = True
    table.run(0.1)
    assert [other.hp for other in ann.others] == [100]
    assert seen(ann, events.KnockOut) == seen(ann, events.Left) == []


def test_health_follows_the_list_up_and_down_to_death(table_of):
    table = table_of()
    ann = table.join()
    for hp in (40, 90, 0):
        table.server.clients[0].hp = hp
        table.run(2.2)
        assert ann.me.hp == hp


def test_a_slow_server_is_not_taken_for_one_that_wants_a_length(table_of):
    table = table_of()
    table.server.paused = True
    ann = table.approach()
    table.run(3)
    table.server.paused = False
    table.run_until(lambda: ann.in_match)
    assert dialect_of(ann) == "plain"


def test_a_frozen_server_is_sent_one_list_and_no_more(table_of):
    table = table_of()
    table.server.paused = True
    ann = table.approach()
    assert table.run_until(lambda: ann.failure) < 7
    assert [client.unread for client in table.server.clients] == [b"List|"]
    assert "paused" in str(ann.failure)


def test_a_server_that_stops_answering_is_given_up(table_of):
    table = table_of()
    ann = table.join()
    table.run(0.5)
    table.server.paused = True
    assert table.run_until(lambda: ann.failure) < 17
    assert ann.failure.reason is Reason.TIMED_OUT
    assert table.server.clients[0].unread == b"List|"


class Babbler(StandIn):
    def __init__(self, reply):
        super().__init__()
        self.reply = reply

    def read(self, client, data):
        assert data == b"List|"
        self.tell(self.reply)


@pytest.mark.parametrize("reply", ["HTTP/1.1 400 Bad Request\r\n\r\n", "List|ann,bob,"])
def test_a_server_of_another_protocol_is_named_as_such(table_of, reply):
    table = table_of(reply, kind=Babbler)
    with pytest.raises(ConnectionError, match="none of the book's dialects"):
        table.join()


@pytest.mark.parametrize("prefix", ["", "10.0.0.1:40000:"])
def test_an_echo_or_chat_server_is_not_taken_for_an_empty_match(table_of, prefix):
    class Echo(StandIn):
        def read(self, client, data):
            self.tell(prefix + data.decode())

    with pytest.raises(ConnectionError, match="none of the book's dialects"):
        table_of(kind=Echo).join()


def test_the_json_framework_is_refused_unharmed(table_of):
    with pytest.raises(ConnectionError, match="none of the book's dialects"):
        table_of(kind=Framework).join()


def test_a_flood_of_fighters_is_cut_off_at_the_limit(table_of):
    table = table_of()
    ann = table.join()
    table.server.tell("".join(f"Enter|ghost{number},1,0,1,0," for number in range(1000)))
    table.run(0.3)
    assert len(ann.world.fighters) == MOST_FIGHTERS and ann.failure is None


@pytest.mark.parametrize(
    ("flood", "reason"),
    [("Move|a,1,0,1," * 17_000, Reason.TOO_SLOW), ("List|" + "1," * 20_000, Reason.PROTOCOL)],
    ids=["messages", "endless"],
)
def test_a_flood_ends_the_connection_gently(table_of, flood, reason):
    table = table_of()
    ann = table.join()
    table.server.tell(flood)
    table.run_until(lambda: ann.failure)
    assert ann.failure.reason is reason and table.server.clients == []
