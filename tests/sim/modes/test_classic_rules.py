"""The classic rules, row by row."""

import math

import pytest

from game.sim.facts import Attacked, KnockedOut, Left, Phase
from game.sim.units import radians
from tests.support.dojo import Dojo


@pytest.fixture
def dojo():
    return Dojo("classic", running=False)


def test_the_field_is_open_and_40_by_40_about_the_origin(dojo):
    assert dojo.rules.arena == "field"
    assert len(dojo.world.arena.floor) == 40 * 40
    east, corner = dojo.enter((0, 0), (0, 0))
    dojo.walk(east, (99, 0))
    dojo.walk(corner, (-99, -99))
    dojo.wait(10_000)
    assert (dojo.where(east), dojo.where(corner)) == ((20, 0), (-20, -20))


def test_fighters_appear_anywhere_within_5_units_on_each_axis(dojo):
    fighters = dojo.enter(*[None] * 100)
    for axis in zip(*map(dojo.where, fighters), strict=True):
        assert -5 <= min(axis) < -4 and 4 < max(axis) <= 5
    assert {(f.hp, f.effects["protection"][1]) for f in fighters} == {(100, dojo.now)}


def test_there_is_no_countdown_and_no_end(dojo):
    assert dojo.world.phase is Phase.FIGHT
    winner, loser = dojo.enter(None, None)
    for _ in range(20):
        dojo.knock_out(winner, loser)
    dojo.match.advance(10**9)
    assert (dojo.world.phase, winner.kills) == (Phase.FIGHT, 20)


def test_a_walk_is_a_straight_line_at_3_units_a_second_through_other_fighters(dojo):
    walker, _ = dojo.enter((0, 0), (1.8, 2.4))
    dojo.walk(walker, (9, 12))
    assert walker.position(1000) == pytest.approx((1.8, 2.4))
    assert walker.position(4999) != (9, 12)
    assert walker.position(5000) == walker.position(9000) == (9, 12)


def test_an_attack_while_walking_is_refused_and_the_walk_goes_on(dojo):
    walker, target = dojo.enter((0, 0), (10, 0))
    dojo.walk(walker, (6, 0))
    dojo.attack(walker, 10, 0)
    dojo.wait(3000)
    assert (target.hp, dojo.where(walker)) == (100, (6, 0))


def test_an_attack_turns_to_the_cursor_and_takes_25_at_once_without_knock_back(dojo):
    attacker, target = dojo.enter((0, 0), (0, 7))
    dojo.attack(attacker, 0, 1)
    assert (target.hp, dojo.now) == (75, 0)
    assert radians(attacker.aim) == pytest.approx(math.pi / 2)
    assert target.position(1000) == (0, 7)


def test_an_attack_lasts_1200_ms_and_a_walk_may_start_meanwhile(dojo):
    attacker, _ = dojo.enter((0, 0), (5, 0))
    for _ in range(13):
        dojo.attack(attacker, 5, 0)
        dojo.wait(100)
    assert [fact.at for fact in dojo.seen(Attacked)] == [0, 1200]
    dojo.walk(attacker, (0, 9))
    dojo.wait(500)
    assert dojo.where(attacker) == pytest.approx((0, 1.5))


@pytest.mark.parametrize(
    ("place", "hit"),
    [
        ((10.4, 0), True),
        ((10.6, 0), False),
        ((0, 0.49), True),
        ((0, -0.49), True),
        ((0, 0.51), False),
        ((-11, 0), False),
    ],
)
def test_the_ray_is_20_long_and_a_fighter_has_a_radius_of_a_half(dojo, place, hit):
    attacker, target = dojo.enter((-10, 0), place)
    dojo.attack(attacker, -9, 0)
    assert target.hp == (75 if hit else 100)


@pytest.mark.parametrize("places", [[(3, 0), (6, 0)], [(6, 0), (3, 0)]])
def test_only_the_nearest_fighter_on_the_ray_is_hit(dojo, places):
    attacker, *others = dojo.enter((0, 0), *places)
    dojo.attack(attacker, 6, 0)
    assert {dojo.where(f): f.hp for f in others} == {(3, 0): 75, (6, 0): 100}


def test_the_dead_vanish_until_they_ask_to_play_again(dojo):
    attacker, victim, behind = dojo.enter((0, 0), (3, 0), (6, 0))
    for _ in range(5):
        dojo.attack(attacker, 6, 0)
        dojo.wait(1200)
    assert (victim.hp, victim.deaths, attacker.kills, behind.hp) == (0, 1, 1, 75)
    dojo.walk(victim, (9, 9))
    dojo.attack(victim, 0, 0)
    dojo.wait(20_000)
    assert (victim.hp, dojo.where(victim), attacker.hp) == (0, (3, 0), 100)
    dojo.respawn(victim)
    assert victim.hp == 100


def test_the_living_can_neither_respawn_nor_dash(dojo):
    (fighter,) = dojo.enter((15, 15))
    dojo.respawn(fighter)
    dojo.dash(fighter, 0, 0)
    assert fighter.position(1000) == (15, 15)


def test_leaving_counts_as_death(dojo):
    (fighter,) = dojo.enter(None)
    dojo.wait(100)
    dojo.match.roster.leave(fighter)
    assert dojo.match.advance(100) == [KnockedOut(100, fighter.id, 0), Left(100, fighter.id)]
    assert not dojo.world.fighters
