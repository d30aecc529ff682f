"""Prediction, late joiners, replays and parties all follow sumo."""

import pytest

from game.client import events
from game.client.replay import Playback, Recorder, load, shelf
from game.sim import facts
from game.sim.facts import Phase
from game.sim.modes.sumo import cracked_rings
from tests.support.network import Weather
from tests.support.table import Table, hotel


def duel(weather, attacker="monk"):
    table = Table("sumo", arenas=("pinnacle",), bots=0)
    ann, bo = table.join("Ann", weather(), character="monk"), table.join("Bo", weather(), character=attacker)
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    table.run(2)
    return table, ann, bo


def batter(table, player, percent):
    match = table.room.match
    match.record(facts.Hurt(match.now, player.me.id, 0, player.me.hp, percent=percent))
    table.run(0.6)


def seen(player, kind):
    return [event for event in player.events if type(event) is kind]


@pytest.mark.parametrize("attacker", ["monk", "master"])
def test_a_launch_is_predicted_at_its_full_length_and_shown_once(attacker):
    table, ann, bo = duel(lambda: Weather(rtt=0.15), attacker)
    table.place((ann, -2, 2), (bo, -8, 2))
    batter(table, ann, 200)
    bo.attack(-2.5, 2)
    table.run_until(lambda: seen(ann, events.Launched))
    assert ann.world.latest.fighters[ann.me.id].percent == 200  # the server's word is still on its way
    predicted = ann.me.state.position(10**9)
    table.run(2)
    assert predicted[0] > 2 and predicted == pytest.approx((ann.me.x, ann.me.y), abs=0.02)
    assert len(seen(ann, events.Launched)) == len(seen(bo, events.Launched)) == 1
    assert seen(ann, events.Hit)[-1].damage == ann.me.percent - 200 > 0 and not table.disagreements()


def test_a_dash_that_is_in_time_on_the_screen_saves_over_a_bad_link():
    table, ann, bo = duel(hotel)
    table.place((ann, 7.5, 0.5), (bo, 1.5, 0.5))
    batter(table, ann, 135)
    bo.attack(9, 0.5)
    table.run_until(lambda: ann.me.x > 10.5)
    table.run(0.2)
    ann.dash(0, 0.5)
    table.run(1.5)
    assert ann.me.alive and events.Announced("recovered", bo.world.fighters[ann.me.id]) in bo.events
    assert not table.disagreements()


def test_a_latecomer_and_a_replay_find_the_percentages_the_pits_and_the_cracks():
    table, ann, bo = duel(hotel)
    recorder = Recorder(table.join("Watcher", watch=True).world)
    table.each_frame.append(recorder.update)
    table.place((ann, -1, 0), (bo, 1, 0))
    early = table.room.match.now
    table.run(0.5)
    batter(table, ann, 77)
    table.run_until(lambda: table.room.match.now > table.world.phase_since + 12_000, 20)
    late = table.join("Cy", hotel())
    table.run_until(lambda: cracked_rings(late.world.sim, late.world.time))
    now, rows = late.world.time, table.world.arena.rows
    assert table.world.arena.changed and not late.me.alive
    table.run(1)
    assert late.world.arena.rows == rows and late.world.fighters[ann.me.id].percent == 77
    recorder.close()
    playback = Playback(load(shelf.paths()[0]))
    for time, percent in ((now, 77), (early, 0), (now, 77)):
        playback.seek(time)
        world = playback.world
        assert world.fighters[ann.me.id].percent == percent
        assert (world.arena.rows == rows) == bool(cracked_rings(world.sim, time)) == bool(percent)


def test_a_party_warms_up_unhurt_and_then_plays_to_the_results():
    table = Table("deathmatch")
    owner = table.join("Ann", room="Den", private=True)
    owner.party.configure(mode="sumo", arena="floe", bots=2, score_limit=1)
    table.run(4)
    assert owner.world.phase is Phase.LOBBY and not any(f.percent for f in owner.world.fighters.values())
    owner.party.start()
    table.run_until(lambda: owner.world.phase is Phase.RESULTS, 55)
    assert owner.world.rules.name == "sumo" and owner.world.winner
