import itertools
import math

import pytest

from game.sim import facts
from game.sim.arena.tiles import PITS, SHRINE, VENTS
from game.sim.catalogue import load_arena, load_rules
from game.sim.facts import Phase
from game.sim.modes.hill import SHRINE_RADIUS
from game.sim.world import World
from tests.support.dojo import Dojo, arena_with

RULES = 'version = 2\ngoal = "hill"\nprotection = 0\nscore_limit = 500\nfar_behind = 1\ntime_limit = 600\n'
PLACES = [(0, 0), (-7, -7), (7, 7), (7, -7), (-7, 7)]
AWAY = 0, 9


def hill(places=PLACES, seed=1, **changes):
    lines = dict(line.split(" = ") for line in RULES.splitlines()) | changes
    text = "\n".join(f"{key} = {value}" for key, value in lines.items())
    return Dojo(text, arena_with(shrine=places), seed=seed)


def markers(dojo):
    return {marker.kind: marker for marker in dojo.world.mode.markers(dojo.world, dojo.now)}


def news(dojo):
    return [fact.what for fact in dojo.seen(facts.Announced)]


def route(dojo, stays):
    places = []
    for _ in range(stays):
        places.append(markers(dojo)["shrine"][1:3])
        dojo.wait(3000)
    return places


def test_it_scores_for_whoever_is_there_alone_and_for_nobody_while_contested():
    dojo = hill()
    ann, bo = dojo.enter((3, 0), (4, 0))
    dojo.wait(3000)
    assert (ann.score, bo.score, markers(dojo)["shrine"].side) == (3, 0, ann.id)
    dojo.put(bo, 0, 2)
    dojo.wait(3000)
    assert (ann.score, bo.score, markers(dojo)["shrine"].side) == (3, 0, 0)
    dojo.match.roster.leave(ann)
    dojo.wait(2000)
    assert bo.score == 2


def test_a_team_scores_once_and_those_who_are_there_have_the_credit():
    dojo = hill(teams="true")
    fighters = dojo.enter((0, 0), AWAY, (1, 0), AWAY, AWAY)
    dojo.wait(4000)
    assert dojo.world.mode.team_scores == [4, 0]
    assert [fighter.score for fighter in fighters] == [4, 0, 4, 0, 0]


def test_a_fresh_spawn_neither_holds_nor_contests():
    dojo = hill(protection=2)
    (ann,) = dojo.enter((0, 0))
    dojo.wait(1950)
    assert ann.score == 0
    (bo,) = dojo.enter((1, 0))
    dojo.wait(1900)
    assert (ann.score, bo.score) == (1, 0)


def test_the_next_place_is_shown_before_the_shrine_goes_there():
    dojo = hill()
    dojo.wait(14_900)
    assert set(markers(dojo)) == {"shrine"}
    dojo.wait(200)
    coming = markers(dojo)["next-shrine"]
    assert news(dojo) == ["shrine-stirs"]
    dojo.wait(5000)
    assert markers(dojo)["shrine"][1:3] == coming[1:3] != (0, 0)


def test_the_first_place_is_shown_during_the_countdown():
    dojo = Dojo(RULES, arena_with(shrine=PLACES), running=False)
    assert dojo.world.phase is Phase.COUNTDOWN and markers(dojo)["next-shrine"][1:3] == (0, 0)


@pytest.mark.parametrize("seed", range(3))
def test_it_visits_opposite_places_in_turn_and_the_middle_between(seed):
    places = route(hill(seed=seed, shrine_time=3), 12)
    assert places[::3] == [(0, 0)] * 4 and set(places) == set(PLACES)
    assert [(-x, -y) for x, y in places[1::3]] == places[2::3]


@pytest.mark.parametrize("count", range(5))
def test_it_always_moves_however_many_places_are_marked(count):
    marked = PLACES[1 : count + 1]
    places = route(hill(marked, shrine_time=3), 14)
    assert all(place != after for place, after in itertools.pairwise(places))
    assert set(marked) <= set(places)


def test_every_third_stay_counts_double():
    dojo = hill(shrine_time=5)
    (ann,) = dojo.enter(AWAY)
    dojo.wait(15_000)
    dojo.put(ann, 0, 0)
    dojo.wait(3000)
    assert ann.score == 6 and "shrine-golden" in news(dojo)


def test_a_side_that_is_far_behind_scores_faster_until_it_is_close():
    dojo = hill(far_behind=0.2, score_limit=20, shrine_time=600)
    ann, bo = dojo.enter((0, 0), AWAY)
    dojo.wait(10_000)
    dojo.put(ann, *AWAY)
    dojo.put(bo, 0, 0)
    dojo.wait(3000)
    assert (ann.score, bo.score) == (10, 6)
    dojo.wait(5000)
    assert bo.score == 11 and news(dojo).count("nearly-won") == 2 and "lead-taken" in news(dojo)


def test_one_player_alone_can_win_and_has_the_award():
    dojo = hill(score_limit=3)
    (ann,) = dojo.enter((0, 0))
    dojo.wait(3100)
    assert (dojo.world.phase, dojo.world.winner, ann.tally.feats) == (Phase.RESULTS, ann.id, (3, 0))


def test_a_knock_out_at_the_shrine_counts_toward_an_award_but_not_the_score():
    dojo = hill()
    ann, bo = dojo.enter(AWAY, AWAY)
    dojo.knock_out(ann, bo)
    dojo.wait(200)
    dojo.match.end_match()
    assert (ann.score, ann.tally.feats[1]) == (0, 1)


def test_a_tie_goes_to_sudden_death_which_the_next_point_wins():
    dojo = hill(teams="true", time_limit=5)
    _, bo = dojo.enter(AWAY, AWAY)
    dojo.wait(9000)
    assert dojo.world.sudden_death and dojo.world.phase is Phase.FIGHT
    dojo.put(bo, 0, 0)
    dojo.wait(1100)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, 2)


def test_a_keyframe_has_the_shrine():
    dojo = hill()
    dojo.enter((0, 0))
    dojo.wait(17_000)
    copy = World.from_facts(dojo.world.describe(dojo.now))
    assert copy.mode.markers(copy, dojo.now) == list(markers(dojo).values())


@pytest.mark.parametrize("name", load_rules("hill").arenas)
def test_no_built_in_shrine_lies_over_a_vent_or_a_drop(name):
    arena, radius = load_arena(name), SHRINE_RADIUS.of(load_rules("hill"))
    dangers = [tile for mark in VENTS + PITS for tile in arena.find(mark)]
    for (x, y), (column, row) in itertools.product(arena.find(SHRINE), dangers):
        assert math.hypot(max(abs(column - x) - 0.5, 0), max(abs(row - y) - 0.5, 0)) > radius, (column, row)
