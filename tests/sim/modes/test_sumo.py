"""Sumo: percentages, launches, recoveries and the ground that crumbles."""

import math
import random

import pytest

from game.sim import facts, moves, orders
from game.sim.arena.crumbling import crumbling
from game.sim.arena.file import parse_arena
from game.sim.catalogue import ARENAS, load_arena, load_rules
from game.sim.combat.characters import BUILT_IN
from game.sim.facts import Cause, Phase
from game.sim.modes.sumo import CRACK_TIME, Sumo, cracked_rings, falls_at
from game.sim.world import World
from tests.support.dojo import Dojo, arena_with, state

RULES = """version = 2
goal = "sumo"
score_limit = 3
protection = 0
regeneration = 0
{}
[character.pusher]
attack = {{ wind_up = 0, cooldown = 0.1, recovery = 0, parts = [{{ kind = "arc", damage = 20, range = 6 }}] }}
skill = {{ wind_up = 0, recovery = 0, parts = [{{ kind = "arc", damage = 1, range = 6 }}] }}
special = {{ wind_up = 0, charge = 30, parts = [{{ kind = "arc", damage = 2, range = 6, pull = 2 }}] }}
[character.target]
attack = {{ parts = [{{ kind = "arc", damage = 1 }}] }}
skill = {{ wind_up = 0.1, parts = [{{ kind = "movement", range = 8, leap = true }}] }}
special = {{ parts = [{{ kind = "area", radius = 2, delay = 0, heal = 40 }}] }}
[character.giant]
health = 200
attack = {{ parts = [{{ kind = "arc", damage = 1 }}] }}
"""
CLIFF = [(x, y) for x in range(1, 11) for y in range(-8, 9)]


def ring(extra="", **marks):
    return Dojo(RULES.format(extra), arena_with(**marks))


def batter(dojo, fighter, percent):
    dojo.match.record(facts.Hurt(dojo.now, fighter.id, 0, fighter.hp, percent=percent))


def flight(percent, name="target"):
    dojo = ring()
    pusher, victim = dojo.enter_as(pusher=(-9, 0), **{name: (-8, 0)})
    batter(dojo, victim, percent)
    dojo.attack(pusher, 0, 0)
    dojo.wait(1100)
    assert victim.hp == victim.character.health and victim.percent == min(percent + 10, 999)
    return dojo.where(victim)[0] + 8


def thrown_off(percent, extra=""):
    """From one unit before the cliff."""
    dojo = ring(extra, pit=CLIFF)
    pusher, victim = dojo.enter_as(pusher=(-1.5, 0), target=(-0.5, 0))
    batter(dojo, victim, percent)
    dojo.attack(pusher, 0, 0)
    return dojo, pusher, victim, dojo.seen(facts.KnockedBack)[0].duration


def news(dojo):
    return [fact.what for fact in dojo.seen(facts.Announced)]


def test_the_more_a_fighter_is_hit_the_further_it_flies_and_a_heavy_one_less():
    assert 0 < flight(0) < 1 < flight(50) < flight(150) < flight(300) < flight(995) == 16
    assert flight(150, "giant") < 0.65 * flight(150)


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_built_in_attack_pushes_and_charges_the_special(name):
    dojo = ring()
    attacker, victim = dojo.enter_as(**{name: (0, 0)}, target=(2, 0))
    dojo.attack(attacker, 1.7, 0)
    dojo.wait(560)
    assert dojo.seen(facts.KnockedBack)[0].x > 2 * 256 and attacker.charge == victim.percent > 0


def test_no_number_of_hits_makes_a_fighter_immune_to_throws():
    dojo = ring()
    pusher, victim = dojo.enter_as(pusher=(0, 0), target=(1, 0))
    life = victim.describe_body(0, dojo.rules)
    for _ in range(8):
        dojo.match.record(life)
        batter(dojo, victim, 200)
        dojo.attack(pusher, 1, 0)
        dojo.wait(100)
    assert len(dojo.seen(facts.KnockedBack)) == 8


def test_a_weak_hit_adds_to_a_flight_and_a_pull_does_not_grow():
    dojo = ring()
    pusher, victim = dojo.enter_as(pusher=(-9, 0), target=(-8, 0))
    batter(dojo, victim, 150)
    dojo.attack(pusher, 0, 0)
    dojo.wait(50)
    dojo.skill(pusher, 0, 0)
    first, second = dojo.seen(facts.KnockedBack)
    assert second.x > first.x
    dojo.wait(600)
    dojo.put(pusher, (there := dojo.where(victim)[0]) - 5, 0)
    dojo.special(pusher, 9, 0)
    dojo.wait(600)
    assert dojo.where(victim)[0] == pytest.approx(there - 2, abs=0.01)


@pytest.mark.parametrize(("held", "answer"), [(0, facts.Parried), (400, facts.Blocked)])
def test_a_guard_or_a_parry_stops_both_the_percentage_and_the_push(held, answer):
    dojo = ring()
    pusher, victim = dojo.enter_as(pusher=(0, 0), target=(1, 0))
    batter(dojo, victim, 200)
    dojo.guard(victim, 0, 0, held)
    dojo.attack(pusher, 1, 0)
    dojo.wait(500)
    assert dojo.seen(answer) and (victim.percent, dojo.where(victim)) == (200, (1, 0))


def test_a_shield_takes_the_launch_and_healing_lowers_the_percentage():
    dojo = ring("heal = 60", shield=[(1, 0)], health=[(1, 5)])
    pusher, victim = dojo.enter_as(pusher=(0, 0), target=(1, 0))
    dojo.wait(50)
    batter(dojo, victim, 200)
    dojo.attack(pusher, 1, 0)
    dojo.special(victim, 1, 0)
    dojo.wait(600)
    assert (victim.percent, dojo.where(victim)) == (180, (1, 0))
    dojo.walk(victim, (1, 5))
    dojo.wait(1200)
    assert victim.percent == 150


def test_resting_lowers_the_percentage_if_the_rule_set_says_so():
    dojo = Dojo('version = 2\ngoal = "sumo"', arena_with())
    victim, _ = dojo.enter((0, 0), (3, 0))
    batter(dojo, victim, 20)
    dojo.wait(8000)
    assert victim.percent == 0


@pytest.mark.parametrize(
    ("marks", "cause"), [({"keg": [(1, 2)]}, Cause.BLAST), ({"vent": [(1, 0)]}, Cause.FIRE)]
)
def test_kegs_and_vents_add_to_the_percentage_and_throw(marks, cause):
    dojo = ring(**marks)
    _, victim = dojo.enter_as(pusher=(-8, 0), target=(1.2, 0))
    batter(dojo, victim, 100)
    dojo.match.props.strike(dojo.world.arena.find("K"), 0)
    dojo.wait(4900)
    assert dojo.seen(facts.Hurt)[-1].cause is cause and victim.percent > 100 and victim.hp
    assert math.dist(dojo.where(victim), (1.2, 0)) > 1.5


def test_a_raised_wall_stops_a_launch_short_of_the_edge_and_stuns():
    dojo = ring(pit=CLIFF)
    pusher, victim, master = dojo.enter_as(pusher=(-6, 0), target=(-5, 0), master=(-8, 0))
    dojo.skill(master, -2, 0)
    dojo.wait(400)
    batter(dojo, victim, 300)
    dojo.attack(pusher, 0, 0)
    dojo.wait(500)
    assert victim.hp and victim.is_under("stun", dojo.now) and dojo.where(victim)[0] < -2


def test_a_fall_is_the_pushers_ring_out_and_wins_the_round():
    dojo, pusher, victim, duration = thrown_off(100)
    dojo.wait(duration + 290)
    assert victim.hp
    dojo.wait(20)
    assert (victim.hp, pusher.kills, pusher.score, dojo.world.phase) == (0, 1, 1, Phase.ROUND_OVER)
    assert pusher.charge == 10
    dojo.wait(3000)
    assert victim.hp and victim.percent == 0 and dojo.world.round == 2


@pytest.mark.parametrize(
    ("percent", "late", "saved"),
    [(100, 250, True), (100, 320, False), (150, -70, True), (150, 100, False), (220, -100, False)],
)
def test_a_dash_saves_only_if_it_is_in_time_and_the_ground_is_in_reach(percent, late, saved):
    dojo, _, victim, duration = thrown_off(percent)
    dojo.wait(duration + late)
    dojo.dash(victim, -9, 0)
    dojo.wait(1000)
    assert bool(victim.hp) == saved == ("recovered" in news(dojo))


def test_nothing_cuts_the_start_of_a_flight_short():
    dojo, _, victim, _ = thrown_off(200)
    for order in (orders.Dash(0, 0, 0), orders.Attack(0, 0, 0, 0, 1)):
        assert moves.obstacle(dojo.world, victim, order, dojo.now)[0] is moves.Refusal.REELING
    dojo.dash(victim, -9, 0)
    dojo.wait(1500)
    assert not victim.hp and not dojo.seen(facts.Dashed)


def test_a_leap_recovers_from_further_out_and_the_awards_count_it():
    dojo, pusher, victim, duration = thrown_off(170, "time_limit = 8")
    dojo.wait(duration)
    dojo.skill(victim, -9, 0)
    dojo.wait(1000)
    assert victim.hp
    dojo.match.record(facts.KnockedOut(dojo.now, pusher.id, victim.id))
    dojo.match.knocked_out(pusher)
    dojo.wait(8000)
    assert dojo.world.phase is Phase.RESULTS and victim.tally.feats == (1, 1, 180)


def test_a_winner_who_is_still_over_the_pit_leaps_back():
    dojo, pusher, victim, _ = thrown_off(200)
    dojo.match.roster.leave(pusher)
    dojo.wait(1500)
    assert victim.score == 1 and not dojo.world.arena.is_pit(*dojo.where(victim))


def test_a_hit_over_the_pit_leaves_no_second_hang():
    dojo, pusher, victim, duration = thrown_off(80)
    dojo.wait(duration + 100)
    dojo.skill(pusher, 9, 0)
    dojo.wait(facts.KNOCK_TIME + 5)
    assert not victim.hp


@pytest.mark.parametrize(("percents", "winner"), [((50, 20), 2), ((20, 50), 1), ((30, 30), 0)])
def test_of_two_who_fall_in_one_instant_the_less_hurt_wins(percents, winner):
    dojo = ring()
    for fighter, percent in zip(dojo.enter((0, 0), (1, 0)), percents, strict=True):
        batter(dojo, fighter, percent)
    dojo.wait(45_000)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.ROUND_OVER, winner)
    assert ("fell-together" in news(dojo)) == bool(winner)


def test_someone_alone_scores_nothing_and_a_newcomer_does_not_wait():
    dojo = ring()
    (alone,) = dojo.enter((0, 0))
    dojo.wait(58_000)
    assert (alone.score, dojo.world.round, dojo.world.phase) == (0, 2, Phase.FIGHT)
    (newcomer,) = dojo.enter(None)
    dojo.wait(2600)
    assert newcomer.hp and alone.hp and not dojo.world.arena.changed


def test_a_team_wins_together_and_a_tie_goes_to_sudden_death():
    dojo = ring("teams = true\ntime_limit = 5")
    fighters = dojo.enter((0, 0), (-10, 10), (1, 0), (10, -10))
    dojo.wait(6000)
    assert dojo.world.sudden_death and dojo.world.phase is Phase.FIGHT
    dojo.wait(4100)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, fighters[0].team)


def test_ground_is_cracked_before_it_falls_and_its_pickups_go_with_it():
    dojo = ring(haste=[(10, -10)], shield=[(0, 1)])
    edge, *_ = dojo.enter((-10, 10), (0, 0), (2, 0))
    dojo.wait(10_000 - CRACK_TIME - 1)
    assert not cracked_rings(dojo.world, dojo.now) and not news(dojo)
    dojo.wait(CRACK_TIME)
    assert cracked_rings(dojo.world, dojo.now)[0][0] == 0 and edge.hp and news(dojo) == ["cracking"]
    dojo.wait(1)
    assert not edge.hp and news(dojo) == ["cracking", "last-two"]
    assert dojo.world.pickups_back[0] > falls_at(dojo.world, 8) and not dojo.world.pickups_back[1]


def test_a_keyframe_in_mid_flight_carries_everything():
    dojo, _, _, duration = thrown_off(100)
    dojo.wait(duration // 2)
    assert state(World.from_facts(dojo.world.describe(dojo.now)), dojo.now) == state(dojo.world, dojo.now)


def odd_arenas():
    yield "\n".join(["S" + "." * 63] + ["." * 64] * 63)
    yield "\n".join(["S" + "#" * 7] + ["#" * 8] * 7)
    yield "\n".join(["SK" + "K" * 6] + ["K" * 8] * 6 + ["." * 8])
    yield "\n".join("S" * 63 + "." if row % 2 == 0 else ("#" * 63 + ".")[:: row % 4 - 2] for row in range(64))
    dice = random.Random(1)
    for _ in range(6):
        yield "\n".join(["S" * 20] + ["".join(dice.choices("....#XW~C", k=20)) for _ in range(15)])


@pytest.mark.parametrize("arena", [*map(load_arena, ARENAS), *map(parse_arena, odd_arenas())])
def test_any_arena_crumbles_whole_and_never_cuts_anyone_off(arena):
    plan = crumbling(arena)
    assert plan.ring_of.keys() >= arena.floor and len(plan.ring_of) == sum(map(len, plan.rings))
    for number in range(1, len(plan.rings)):
        left = {tile for tile, ring in plan.ring_of.items() if ring >= number}
        reached = [arena.tile_at(*centre) for centre in plan.centres]
        left -= set(reached)
        for x, y in reached:
            reached += (beside := left & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)})
            left -= beside
        assert not left
    dojo = Dojo("sumo", arena)
    dojo.enter(None, None)
    dojo.wait(45_000)
    assert any(fact.phase is Phase.ROUND_OVER for fact in dojo.seen(facts.PhaseChanged))


@pytest.mark.parametrize("name", [*load_rules("sumo").arenas, "temple"])
def test_a_fair_arena_crumbles_fairly(name):
    arena = load_arena(name)
    ring_of = crumbling(arena).ring_of
    assert all(ring == ring_of[arena.width - 1 - x, arena.height - 1 - y] for (x, y), ring in ring_of.items())


def test_only_a_platform_suits_sumo():
    def suits(*rows):
        return not Sumo.lacks(parse_arena("\n".join(rows)))

    assert not suits("S...X...", *["........"] * 7)
    assert suits("W" * 8, "WS.....W", *["W......W"] * 5, "W" * 8)
    assert not suits("X" * 8, "X######X", "X#S...#X", *["X#....#X"] * 3, "X######X", "X" * 8)
    suited = {name for name in ARENAS if not Sumo.lacks(load_arena(name))}
    assert suited == {*load_rules("sumo").arenas, "pass"}
