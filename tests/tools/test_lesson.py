"""Each switch takes away what it names, and none helps against a person."""

import math

import pytest

from game.client import events
from game.client.player import Player
from game.messages import WIRE
from game.tools.lesson import Lesson, LessonConnection
from game.tools.switches import Switch
from tests.support import sparring
from tests.support.network import Weather
from tests.support.table import Table


def student(table, *off, character=None):
    weather = Weather(rtt=0.25)
    host = table.network.client(WIRE, weather)
    player = Player(LessonConnection(host.net, "server"))
    player.connection.attach(Lesson(weather, off))
    player.host, player.events = host, []
    table.players.append(player)
    player.join("Student", "main", character=character)
    table.run_until(lambda: player.in_match)
    table.place((player, 0, 0))
    return player


def with_characters():
    return Table(sparring.RULES, arenas=("field",))


def on_and_off(switch):
    return pytest.mark.parametrize("off", [(), (switch,)], ids=["on", "off"])


@on_and_off(Switch.PREDICTION)
def test_without_prediction_a_click_waits_for_the_server(off):
    table = Table()
    player = student(table, *off)
    player.move_to(5, 0)
    assert (table.run_until(lambda: player.me.x > 0) > 0.25) == bool(off)


@on_and_off(Switch.RECONCILIATION)
def test_without_reconciliation_an_old_answer_pulls_the_fighter_back(off):
    table = Table()
    player = student(table, *off)
    player.move_to(5, 0)
    table.run(0.1)
    player.move_to(-5, 0)
    places = []
    table.each_frame.append(lambda: places.append(player.me.x))
    table.run(1)
    assert (max(places) > 0.7) == bool(off)


@on_and_off(Switch.INTERPOLATION)
def test_without_interpolation_the_others_jump(off):
    table = Table(bots=3)
    player = student(table, *off)
    bot, places = player.others[0], []
    table.each_frame.append(lambda: places.append((bot.x, bot.y)))
    table.run_until(lambda: len(places) > 400 or not bot.alive)
    assert (max(map(math.dist, places, places[1:])) > 0.2) == bool(off)


@on_and_off(Switch.LAG_COMPENSATION)
def test_without_lag_compensation_a_perfect_aim_misses(off):
    table = Table()
    player, runner = student(table, *off), table.join("Runner")
    table.place((runner, 5, -3))
    runner.move_to(5, 9)
    table.run(1)
    player.attack(player.others[0].x, player.others[0].y)
    table.run(1)
    assert (runner.me.hp == 100) == bool(off)


@on_and_off(Switch.PREDICTION)
def test_without_prediction_an_ability_waits_for_the_server(off):
    table = with_characters()
    player = student(table, *off)
    player.attack(5, 0)
    assert (table.run_until(lambda: player.world.hazards.aimed) > 0.25) == bool(off)
    table.run(1)
    assert sum(type(event) is events.Attack for event in player.events) == 1


@on_and_off(Switch.PREDICTION)
def test_a_block_is_shown_once_whether_or_not_it_is_predicted(off):
    table = with_characters()
    player, rival = student(table, *off), table.join("Rival")
    table.place((rival, 5, 0))
    table.each_frame.append(lambda: player.guard(5, 0))
    rival.attack(0, 0)
    table.run(1.5)
    assert sum(type(event) is events.Blocked for event in player.events) == 1


@on_and_off(Switch.LAG_COMPENSATION)
def test_without_lag_compensation_a_blow_misses_someone_who_is_running_off(off):
    table = with_characters()
    player, runner = student(table, *off, character="panda"), table.join("Runner")
    table.place((runner, -8, 1.5))
    runner.move_to(12, 1.5)
    attack, (drawn,) = player.me.state.character.attack, player.others
    lead = attack.wind_up * drawn.state.character.walk_speed
    table.run_until(lambda: drawn.x + lead > math.sqrt(attack.range**2 - 1.5**2) - 0.3)
    player.attack(2, 1.5)
    table.run(1.5)
    assert (runner.me.hp == runner.me.max_hp) == bool(off)


@pytest.mark.parametrize("make_table", [Table, with_characters])
def test_a_ghost_is_where_the_server_has_the_fighter(make_table):
    table = make_table()
    player = student(table)
    player.move_to(9, 0)
    table.run(0.6)
    table.game.tick(table.network.now)
    truth = table.world.fighters[player.me.id].position(table.room.match.now)
    assert math.dist(player.connection.ghosts()[player.me.id], truth) < 0.15 < player.me.x - truth[0]


def test_a_person_in_the_fight_locks_all_that_could_help():
    table = Table()
    player = student(table, Switch.INTERPOLATION, Switch.UDP)
    assert player.connection.ghosts()
    table.join("Rival")
    table.run(1)
    player.connection.toggle(Switch.CABLE)
    table.run(0.1)
    assert not player.connection.ghosts() and not player.host.weather.dark
    assert player.host.weather.udp
    assert player.world.time < table.room.match.now - 90
