"""A quiet server answers at once, and a busier one batches by degrees."""

import itertools
import math
from collections import defaultdict

import pytest

from game.server.pacing import SHORTEST_BATCH, Pacer
from game.sim.units import TICK_RATE
from tests.support.table import FRAME, Table, hotel
from tests.support.trial import Trial, percentile


def settled(seats, busy=0.0):
    pacer = Pacer()
    pacer.busy = busy
    pacer.review(0, seats)
    pacer.review(1, seats)
    return pacer


def trial_on(table, weather=lambda: None):
    players = table.join("Ann", weather()), table.join("Bo", weather())
    table.run(3)
    trial = Trial(*players, table.network.clock, seed=1)
    trial.shooting, table.updated_elsewhere = False, True
    table.each_frame.append(trial.frame)
    return trial


def test_batches_grow_by_small_steps_from_64_seats_to_a_whole_tick():
    batches = [settled(seats).batch for seats in range(257)]
    assert batches[64] == SHORTEST_BATCH < batches[65] and batches[256] == 1000 // TICK_RATE
    assert all(0 <= more - fewer <= 3 for fewer, more in itertools.pairwise(batches))


def test_a_server_that_is_short_of_cpu_batches_however_few_it_seats():
    assert settled(2, busy=0.4).batch < settled(2, busy=0.6).batch < settled(2, busy=0.9).batch


def test_the_promise_covers_the_work_on_a_batch_and_does_not_follow_each_wobble():
    pacer, promises = settled(2000, busy=0.4), set()
    for second, busy in enumerate([0.36, 0.44, 0.33] * 3):
        pacer.busy = busy
        pacer.review(2 + second, 2000)
        promises.add(pacer.promised)
    assert promises == {46}


@pytest.mark.parametrize(("seats", "runs"), [(2, 250), (128, 53), (256, 30), (2000, 30)])
def test_the_rate_is_capped_and_there_are_thirty_ticks_a_second_at_any_load(seats, runs):
    pacer, now, ticks = settled(seats), 0.0, []
    while now < 10:
        ticks.append(pacer.start_run(now))
        now = pacer.next_run(-math.inf)
    assert len(ticks) / 10 == pytest.approx(runs, abs=1) and sum(ticks) / 10 == pytest.approx(30, abs=0.2)


def test_a_stall_is_not_made_up_for_with_a_burst_of_ticks():
    pacer = settled(2)
    assert [pacer.start_run(now) for now in (0, 5, 5.01, 5.02, 5.04)] == [True, True, False, False, True]


def test_on_a_clean_link_an_order_shows_on_the_other_screen_in_the_next_frame():
    table = Table("tests/play/ray.toml")
    trial = trial_on(table)
    table.run(5)
    assert len(trial.samples["lag"]) > 20 and max(trial.samples["lag"]) < 1.5 * FRAME


def test_on_a_bad_link_it_shows_within_260_ms():
    table = Table("tests/play/ray.toml")
    trial = trial_on(table, hotel)
    table.run(20)
    assert percentile(trial.samples["lag"], 0.99) <= 0.26


def test_nothing_jumps_or_comes_late_when_the_server_starts_and_stops_batching():
    table = Table()
    trial, late, delays = trial_on(table), [], defaultdict(list)
    world = trial.shooter.world

    def watch():
        late.extend(fact for fact in world.applied if fact.at < watch.shown)
        watch.shown = world.time
        delays[table.game.pacer.batch].append(world.own_time - world.time)

    watch.shown = 0
    table.each_frame.append(watch)
    for busy, seconds in (0.8, 6), (0, 14):
        table.game.pacer.busy = busy
        for _ in range(seconds * 10):
            trial.runner.move_to(table.network.dice.uniform(-9, 9), 0)
            table.run(0.1)
    assert min(delays[33]) > delays[SHORTEST_BATCH][-1] + 25
    assert not late and max(trial.samples["other step"] + trial.samples["own step"]) < 0.01


def test_a_new_pace_is_told_to_a_few_rooms_in_each_tick(monkeypatch):
    monkeypatch.setattr("game.server.game_server._TOLD_PER_TICK", 2)
    table = Table()
    for number in range(5):
        table.join("Ann", room=f"room {number}")
    table.game.pacer.busy, told = 1, []
    for _ in range(300):
        table.network.step()
        told.append(sum(room.batch > SHORTEST_BATCH for room in table.game.rooms.values()))
    assert sorted(set(told)) == [0, 2, 4, 5]
