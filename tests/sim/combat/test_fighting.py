"""What the newer modes add to a fight: cover, dashes, knock-back, ice, pickups and wind-up."""

import pytest

from game.sim import facts
from game.sim.combat.effects import EFFECTS
from game.sim.moves import SLIDE
from game.sim.orders import Attack, Dash, Walk
from game.sim.referee import FURTHEST_AHEAD, STALE
from game.sim.units import STEPS, to_steps
from tests.support.dojo import Dojo, arena_with


def near(x, y):
    return pytest.approx((x, y), abs=0.03)


@pytest.mark.parametrize(
    ("kind", "hp", "reach"), [("wall", 100, 1.5), ("pillar", 100, 1.5), ("water", 75, 4.5)]
)
def test_every_obstacle_stops_fighters_but_water_lets_attacks_by(kind, hp, reach):
    dojo = Dojo(arena=arena_with(**{kind: [(2, 0)]}))
    attacker, target, dasher = dojo.enter((0, 0), (5, 0), (2, -3))
    dojo.attack(attacker, 5, 0)
    assert (target.hp, dojo.seen(facts.Attacked)[0].reach) == (hp, reach * STEPS)
    dojo.walk(attacker, (5, 0), (5, 5))
    dojo.dash(dasher, 2, 3)
    assert (attacker.position(9000), dasher.position(9000)) == (near(1.1, 0), near(2, -0.9))


def test_no_attack_slips_between_walls_that_meet_at_a_corner():
    dojo = Dojo(arena=arena_with(wall=[(1, 2), (2, 1)]))
    attacker, target = dojo.enter((0, 0), (3, 3))
    dojo.attack(attacker, 3, 3)
    assert target.hp == 100


@pytest.mark.parametrize(("setting", "end"), [("stop", (0, 0)), ("continue", (0, 9))])
def test_an_attack_on_the_move(setting, end):
    dojo = Dojo(f"protection = 0\nattack_on_the_move = '{setting}'")
    attacker, target = dojo.enter((0, 0), (5, 0))
    dojo.walk(attacker, (0, 9))
    dojo.attack(attacker, 5, 0)
    assert (target.hp, attacker.position(9000)) == (75, end)


def test_an_attack_that_comes_a_little_early_waits_for_the_cooldown():
    dojo = Dojo()
    (fighter,) = dojo.enter((0, 0))
    for _ in range(2):
        dojo.attack(fighter, 1, 0)
        dojo.wait(500)
    assert [fact.at for fact in dojo.seen(facts.Attacked)] == [0, 600]


def test_a_dash_has_one_length_and_a_cooldown_and_a_walk_waits_for_its_end():
    dojo = Dojo()
    (fighter,) = dojo.enter((0, 0))
    dojo.dash(fighter, 1, 0)
    dojo.walk(fighter, (3.5, 5.5))
    assert [fighter.position(at) for at in (100, 200, 1200)] == [(1.75, 0), (3.5, 0), (3.5, 5.5)]
    for _ in range(6):
        dojo.wait(500)
        dojo.dash(fighter, -9, 0)
    assert [fact.at for fact in dojo.seen(facts.Dashed)] == [0, 2500]


def test_a_hit_knocks_back_and_the_walk_goes_on():
    dojo = Dojo()
    attacker, target = dojo.enter((0, 0), (3, 0))
    dojo.walk(target, (3, 9))
    dojo.attack(attacker, 3, 0)
    assert (target.position(160), target.position(9000)) == (near(4.2, 0), (3, 9))


def test_a_wall_stops_a_knock_back():
    dojo = Dojo(arena=arena_with(wall=[(4, 0)]))
    attacker, target = dojo.enter((0, 0), (3, 0))
    dojo.attack(attacker, 3, 0)
    assert target.position(9000) == near(3.1, 0)


def test_ice_carries_dashes_and_knock_backs_further():
    dojo = Dojo(arena=arena_with(ice=[(0, 0), (3, 0)]))
    attacker, target = dojo.enter((0, 0), (3, 0))
    dojo.attack(attacker, 3, 0)
    dojo.dash(attacker, 0, 1)
    assert (target.position(9000), attacker.position(9000)) == (
        near(3 + 1.2 * SLIDE, 0),
        near(0, 3.5 * SLIDE),
    )


def test_health_is_left_for_the_hurt_heals_no_higher_than_full_and_comes_back():
    dojo = Dojo("protection = 0\nknock_back = 0", arena_with(health=[(3, 0)]))
    attacker, target = dojo.enter((0, 0), (3, 0))
    dojo.wait(1000)
    assert not dojo.seen(facts.PickedUp)
    dojo.attack(attacker, 3, 0)
    assert target.hp == 100
    for _ in range(3):
        dojo.wait(600)
        dojo.attack(attacker, 3, 0)
    dojo.wait(15_999 - dojo.now)
    assert target.hp == 25
    dojo.wait(1)
    assert target.hp == 75


def test_haste_speeds_up_a_walk_under_way_and_wears_off():
    dojo = Dojo("walk_speed = 2\nhaste_factor = 2\nhaste_time = 1", arena_with(haste=[(0, 0)]))
    (fighter,) = dojo.enter((0, 0))
    dojo.walk(fighter, (10, 0))
    start = EFFECTS["haste"].delay / 1000 * 2
    places = [fighter.position(EFFECTS["haste"].delay + later) for later in (0, 1000, 2000)]
    assert places == [near(start, 0), near(start + 4, 0), near(start + 6, 0)]


@pytest.mark.parametrize(("delay", "healths"), [(100, [100, 75]), (2000, [75, 50])])
def test_a_shield_takes_one_hit_while_it_lasts(delay, healths):
    dojo = Dojo("protection = 0\nshield_time = 2", arena_with(shield=[(3, 0)]))
    attacker, victim = dojo.enter((0, 0), (3, 0))
    dojo.wait(delay)
    for health in healths:
        dojo.attack(attacker, 3, 0)
        dojo.wait(600)
        assert victim.hp == health
    assert len(dojo.seen(facts.Absorbed)) == healths.count(100)


def test_pierce_goes_through_walls_and_fighters_but_no_further_and_wears_off():
    dojo = Dojo("protection = 0\nknock_back = 0", arena_with(pierce=[(0, 0)], wall=[(2, 0)]))
    attacker, *others = dojo.enter((0, 0), (4, 0), (7, 0), (9, 0))
    for pause in (100, 8000):
        dojo.wait(pause)
        dojo.attack(attacker, 1, 0)
        assert [fighter.hp for fighter in others] == [75, 75, 100]


@pytest.mark.parametrize(("rules", "taken"), [("", 1), ("pickups = false", 0)])
def test_a_pickup_goes_to_one_fighter_and_only_if_the_rules_have_pickups(rules, taken):
    dojo = Dojo(rules, arena_with(shield=[(0, 0)]))
    dojo.enter((0, 0), (0, 0))
    dojo.wait(100)
    assert len(dojo.seen(facts.PickedUp)) == taken


@pytest.mark.parametrize(("reply", "hp"), [("stand", 75), ("dodge", 100), ("strike first", 100)])
def test_a_wound_up_attack_lands_later_unless_it_is_dodged_or_cut_short(reply, hp):
    dojo = Dojo("protection = 0\nwind_up = 0.3")
    attacker, target = dojo.enter((0, 0), (5, 0))
    if reply == "strike first":
        dojo.match.record(facts.Hurt(0, attacker.id, 0, 1))
        dojo.attack(target, 0, 0)
    dojo.wait(100)
    dojo.attack(attacker, 5, 0)
    if reply == "dodge":
        dojo.walk(target, (5, 9))
    dojo.wait(299)
    assert target.hp == 100
    dojo.wait(1)
    assert target.hp == hp


def test_protection_ends_with_time_or_with_attacking():
    dojo = Dojo("knock_back = 0")
    first, second, idle = dojo.enter((0, 0), (3, 0), (0, 3))
    dojo.attack(first, 0, 3)
    dojo.attack(second, 0, 0)
    assert (first.hp, idle.hp) == (75, 100)
    dojo.wait(1500)
    dojo.attack(first, 0, 3)
    assert idle.hp == 75


@pytest.mark.parametrize(("allowed", "hp"), [(300, 75), (100, 100), (0, 100)])
def test_an_attack_is_judged_by_what_the_attacker_saw_within_the_allowed_rewind(allowed, hp):
    dojo = Dojo()
    attacker, target = dojo.enter((0, 0), (5, 0))
    dojo.walk(target, (5, 9))
    dojo.wait(300)
    dojo.give(attacker, Attack(300, *to_steps(5, 0), seen=0), allowed)
    assert target.hp == hp


def test_a_late_walk_starts_on_arrival_and_stale_strikes_are_refused():
    dojo = Dojo()
    (fighter,) = dojo.enter((0, 0))
    dojo.wait(STALE + 1)
    for order in (Attack(0, 1, 1, 0), Dash(0, 1, 1), Walk(0, to_steps(9, 0))):
        dojo.give(fighter, order)
    assert [type(fact) for fact in dojo.facts[-3:]] == [facts.Acknowledged, facts.Acknowledged, facts.Walked]
    assert dojo.where(fighter) == (0, 0)


def test_an_order_for_the_far_future_is_brought_forward():
    dojo = Dojo()
    (fighter,) = dojo.enter((0, 0))
    dojo.give(fighter, Walk(2**48, to_steps(9, 0)))
    dojo.wait(2 * FURTHEST_AHEAD)
    assert [fact.at for fact in dojo.seen(facts.Walked)] == [FURTHEST_AHEAD]
