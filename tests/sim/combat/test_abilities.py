"""Each kind of part, and each answer to it. The numbers are this file's own, so tuning changes none."""

import pytest

from game.common.files import FileError
from game.sim import facts, motion, orders
from game.sim.combat import guard
from game.sim.rules_file import parse_rules
from game.sim.units import to_steps
from game.sim.world import STEADY_TIME
from tests.support.dojo import Dojo, arena_with

BOLT = 'kind = "projectile", speed = 10, range = 8, radius = 0.5, damage = 10'
BLOW = 'kind = "arc", range = 2, angle = 90, damage = 10'
MARK = 'kind = "area", range = 8, radius = 2, delay = 0.5, damage = 10'
ONE = f"[{{ {BOLT} }}]"
RUSH = 'kind = "movement", range = 5, time = 0.25, damage = 10'


def duel(*parts, at=(5, 0), arena="field", rules=""):
    """Two fighters whose attack has these parts, and winds up for 200 ms."""
    listed = ", ".join(f"{{ {part} }}" for part in parts)
    dojo = Dojo(
        f"""version = 2
        protection = 0
        characters = ["test"]
        {rules}
        [character.test]
        walk_speed = 5
        attack = {{ wind_up = 0.2, recovery = 0.2, cooldown = 0.5, pace = 0.5, parts = [{listed}] }}
        special = {{ charge = 30, parts = [{{ {BOLT} }}] }}""",
        arena,
    )
    return dojo, *dojo.enter((0, 0), at)


def health_after(dojo, fighter, time=1500):
    dojo.wait(time)
    return fighter.hp


def test_a_projectile_winds_up_flies_and_costs_one_fact_to_start_and_one_to_end():
    dojo, attacker, target = duel(BOLT)
    dojo.wait(0)
    dojo.facts.clear()
    dojo.attack(attacker, 5, 0)
    assert health_after(dojo, target, 590) == 100
    assert health_after(dojo, target, 40) == 90
    assert list(map(type, dojo.facts)) == [facts.Used, facts.Hurt, facts.HazardEnded]


@pytest.mark.parametrize(("at", "hp"), [((5, 0.95), 90), ((5, 1.05), 100), ((8.9, 0), 90), ((9.1, 0), 100)])
def test_a_projectile_has_its_radius_and_its_range(at, hp):
    dojo, attacker, target = duel(BOLT, at=at)
    dojo.attack(attacker, 5, 0)
    assert health_after(dojo, target) == hp


@pytest.mark.parametrize("part", [BOLT, MARK])
def test_what_can_be_seen_coming_is_walked_away_from_whatever_the_attacker_saw(part):
    dojo, attacker, target = duel(part)
    dojo.wait(500)
    dojo.walk(target, (5, 9))
    dojo.give(attacker, orders.Attack(dojo.now, *to_steps(5, 0), dojo.now - 400), rewind=400)
    assert health_after(dojo, target) == 100


@pytest.mark.parametrize(("rewind", "hp"), [(0, 100), (300, 90)])
def test_a_blow_is_judged_by_what_the_attacker_saw(rewind, hp):
    dojo, attacker, target = duel(BLOW, at=(2, 0))
    dojo.wait(500)
    dojo.walk(target, (9, 0))
    dojo.wait(100)
    dojo.give(attacker, orders.Attack(dojo.now, *to_steps(5, 0), dojo.now - 300), rewind)
    assert health_after(dojo, target) == hp


def test_a_rewound_blow_does_not_reach_someone_who_has_dashed_away_since():
    dojo, attacker, target = duel(BLOW, at=(2, 0))
    dojo.wait(500)
    dojo.dash(target, 9, 0)
    dojo.wait(100)
    dojo.give(attacker, orders.Attack(dojo.now, *to_steps(5, 0), dojo.now - 400), 400)
    assert health_after(dojo, target) == 100


@pytest.mark.parametrize(("at", "hp"), [((2.4, 0), 90), ((2.6, 0), 100), ((1, 1.2), 90), ((-1, 0), 100)])
def test_a_blow_covers_its_sector(at, hp):
    dojo, attacker, target = duel(BLOW, at=at)
    dojo.attack(attacker, 5, 0)
    assert health_after(dojo, target) == hp


@pytest.mark.parametrize(
    ("part", "hp"),
    [(BOLT, 100), (BOLT + ", through_walls = true", 90), (MARK, 90), (MARK + ", line = true", 100)],
)
def test_walls_stop_what_is_not_meant_to_pass_them(part, hp):
    dojo, attacker, target = duel(part, arena=arena_with(wall=[(2, 0)]))
    dojo.attack(attacker, 5, 0)
    assert health_after(dojo, target) == hp


def test_a_returning_projectile_hits_both_ways():
    dojo, attacker, target = duel(BOLT + ", returns = true, through_fighters = true")
    dojo.attack(attacker, 5, 0)
    assert health_after(dojo, target, 2000) == 80


def test_an_area_strikes_at_each_interval_and_a_healing_one_serves_only_its_own_side():
    dojo, attacker, target = duel(MARK + ", duration = 1, interval = 0.5, heal = 5", at=(1, 0))
    dojo.match.record(facts.Hurt(0, attacker.id, 0, 50))
    dojo.attack(attacker, 1, 0)
    assert (health_after(dojo, target, 3000), attacker.hp) == (70, 65)


def test_attacking_slows_a_walk_and_does_not_cancel_it():
    dojo, attacker, _ = duel(BOLT)
    dojo.walk(attacker, (0, 9))
    dojo.attack(attacker, 5, 0)
    assert [attacker.position(at)[1] for at in (400, 800, 9000)] == pytest.approx([1, 3, 9], abs=0.02)


@pytest.mark.parametrize(
    ("part", "distance", "lands"), [(BOLT, 5, 600), (BLOW, 2, 200), (MARK, 5, 700), (RUSH, 4, 345)]
)
def test_a_dash_passes_through_anything(part, distance, lands):
    dojo, attacker, target = duel(part, at=(distance, 0), rules="dash_distance = 0.1")
    dojo.attack(attacker, distance, 0)
    dojo.wait(lands - 100)
    dojo.dash(target, 0, 0)
    assert (health_after(dojo, target), len(dojo.seen(facts.Dodged))) == (100, 1)


@pytest.mark.parametrize(
    ("part", "facing", "hp"),
    [
        (BOLT, 0, 100),
        (BOLT, 9, 90),
        (BLOW, 0, 100),
        (BLOW, 9, 90),
        (BLOW + ", grab = true", 0, 90),
        (MARK, 0, 90),
    ],
)
def test_a_guard_stops_what_comes_from_the_front_but_no_grab_or_ground_attack(part, facing, hp):
    dojo, attacker, target = duel(part, at=(2, 0))
    dojo.guard(target, facing, 0, 200)
    dojo.attack(attacker, 2, 0)
    dojo.guard(target, facing, 0, 800)
    assert (target.hp, dojo.seen(facts.Parried)) == (hp, [])


def test_a_parried_projectile_goes_back_and_is_the_parriers():
    dojo, attacker, target = duel(BOLT)
    dojo.attack(attacker, 5, 0)
    dojo.wait(500)
    dojo.guard(target, 0, 0)
    dojo.wait(1500)
    (hurt,) = dojo.seen(facts.Hurt)
    assert (hurt.id, hurt.by, hurt.cause) == (attacker.id, target.id, facts.Cause.DEFLECTION)


def test_a_parried_wave_stops_at_the_first_fighter_whom_it_hits():
    dojo, attacker, target = duel(f"{BOLT}, through_fighters = true")
    (behind,) = dojo.enter((-1.5, 0))
    dojo.attack(attacker, 5, 0)
    dojo.wait(500)
    dojo.guard(target, 0, 0)
    assert health_after(dojo, attacker) < behind.hp == behind.character.health


@pytest.mark.parametrize(("damage", "returned"), [(10, 10), (60, 30)])
def test_a_parried_projectile_does_limited_damage(damage, returned):
    dojo, attacker, target = duel(BOLT.replace("damage = 10", f"damage = {damage}"))
    dojo.attack(attacker, 5, 0)
    dojo.wait(500)
    dojo.guard(target, 0, 0)
    assert health_after(dojo, attacker) == attacker.character.health - returned


def test_a_parried_projectile_finds_a_thrower_who_walks_on_but_not_one_who_stops():
    for stops, hp in ((False, 90), (True, 100)):
        dojo, attacker, target = duel(BOLT)
        dojo.attack(attacker, 5, 0)
        dojo.wait(500)
        dojo.guard(target, 0, 0)
        dojo.walk(attacker, (0, 15))
        dojo.wait(150)
        if stops:
            dojo.walk(attacker)
        assert health_after(dojo, attacker) == hp


@pytest.mark.parametrize("part", [BLOW + ", count = 3", RUSH])
def test_a_parried_striker_is_stunned_and_loses_the_rest_of_the_attack(part):
    dojo, attacker, target = duel(part, at=(2, 0))
    dojo.attack(attacker, 2, 0)
    dojo.wait(120)
    dojo.guard(target, 0, 0)
    dojo.wait(500)
    assert attacker.is_under("stun", dojo.now) and dojo.where(attacker)[0] < 2
    assert (target.hp, len(dojo.seen(facts.Parried)), dojo.seen(facts.Blocked)) == (100, 1, [])


def test_tapping_the_guard_parries_less_than_half_the_time():
    dojo, _, target = duel(BOLT)
    parrying = 0
    for _ in range(500):
        if not dojo.match.orders_waiting(target):
            dojo.give(target, orders.Guard(dojo.now, 0, 0, lower=target.is_under("guard", dojo.now)))
        parrying += target.is_under("guard", dojo.now) and guard.parries(target, dojo.now, dojo.rules)
        dojo.wait(20)
    assert 50 < parrying < 175


def test_a_guard_slows_wears_out_and_comes_back():
    dojo, _, target = duel(BOLT)
    dojo.walk(target, (5, 19))
    dojo.guard(target, 0, 0, 2000)
    assert dojo.where(target)[1] == pytest.approx(2 * 5 * 0.45, abs=0.05)
    dojo.guard(target, 0, 0, 800)
    assert not target.is_under("guard", 2500)
    assert guard.stamina(target, 2500, dojo.rules) < 0.3
    assert guard.stamina(target, 9000, dojo.rules) == 1


def test_a_guard_that_takes_too_much_breaks_and_stuns():
    dojo, attacker, target = duel(BLOW.replace("damage = 10", "damage = 80"), at=(2, 0))
    dojo.guard(target, 0, 0, 200)
    dojo.attack(attacker, 2, 0)
    dojo.wait(250)
    assert (target.hp, target.is_under("stun", dojo.now), target.is_under("guard", dojo.now)) == (
        100,
        True,
        False,
    )


@pytest.mark.parametrize(("wall", "stunned"), [(4, True), (8, False)])
def test_being_knocked_into_a_wall_stuns(wall, stunned):
    dojo, attacker, target = duel(BLOW + ", push = 3", at=(2, 0), arena=arena_with(wall=[(wall, 0)]))
    dojo.attack(attacker, 2, 0)
    dojo.wait(600)
    assert target.is_under("stun", dojo.now) == stunned


def test_a_stun_cancels_a_wind_up_and_only_delays_a_walk():
    dojo, attacker, target = duel(BLOW + ", stun = 1", at=(2, 0))
    dojo.attack(attacker, 2, 0)
    dojo.wait(100)
    dojo.attack(target, 0, 0)
    dojo.wait(150)
    dojo.walk(target, (2, 5))
    dojo.dash(target, 9, 0)
    assert (health_after(dojo, attacker, 950), dojo.where(target)) == (100, (2, 0))
    assert target.position(2200) == (2, 5)


def test_no_crowd_can_hold_someone_stunned():
    dojo, _, target = duel(BLOW.replace("damage = 10", "stun = 1.5"), at=(1, 0))
    crowd, stunned = dojo.enter((2, 0), (1, 1), (1, -1)), 0
    for step in range(300):
        dojo.attack(crowd[step % 3], 1, 0)
        dojo.wait(100)
        stunned += target.is_under("stun", dojo.now) * 100
    assert 10_000 < stunned <= 30_000 * 1500 / (1500 + STEADY_TIME)


def test_a_pull_brings_its_victim_to_arms_length():
    dojo, attacker, target = duel(BOLT + ", pull = 9")
    dojo.attack(attacker, 5, 0)
    dojo.wait(1500)
    assert dojo.where(target) == pytest.approx((1.2, 0), abs=0.01)


def test_a_push_does_not_send_a_walker_back_to_where_its_pace_changed():
    dojo, attacker, target = duel(BLOW + ", push = 3", at=(1, 0))
    dojo.walk(target, (15, 0))
    dojo.attack(attacker, 2, 0)
    dojo.wait(100)
    dojo.attack(target, 9, 0)
    dojo.wait(110)
    places = [target.position(at)[0] for at in range(210, 2000, 20)]
    assert places == sorted(places)


def test_a_gust_turns_projectiles():
    dojo = Dojo("version = 2\nprotection = 0")
    monk, dancer = dojo.enter_as(monk=(0, 0), dancer=(7.5, 0))
    dojo.attack(monk, 7, 0)
    dojo.skill(dancer, 0, 0)
    dojo.wait(1500)
    assert [(hurt.id, hurt.cause) for hurt in dojo.seen(facts.Hurt)] == [(monk.id, facts.Cause.DEFLECTION)]


@pytest.mark.parametrize(("aim", "lands"), [(4, 4), (2, 1), (9, 5)])
def test_a_leap_crosses_walls_and_never_ends_in_one(aim, lands):
    leap = 'kind = "movement", range = 5, time = 0.5, leap = true'
    dojo, attacker, _ = duel(leap, at=(0, 5), arena=arena_with(wall=[(2, 0)]))
    dojo.attack(attacker, aim, 0)
    assert attacker.position(700) == (lands, 0)


def test_a_raised_wall_stops_walks_and_projectiles_until_it_sinks():
    arena = arena_with()
    dojo, maker, other = duel('kind = "wall", range = 5, length = 3, duration = 2', at=(6, 0), arena=arena)
    dojo.walk(other, (1, 0))
    dojo.special(other, 0, 0)
    dojo.attack(maker, 3, 0)
    assert (health_after(dojo, maker), len(dojo.world.arena.raised)) == (100, 3)
    assert 3.9 <= dojo.where(other)[0] < 4 and not dojo.world.arena.base.raised
    dojo.wait(800)
    assert not dojo.world.arena.raised


def test_a_wall_leaves_a_gap_for_a_charge_which_a_stun_could_stop_inside_it():
    dojo, maker, other = duel('kind = "wall", range = 5, length = 3', at=(5, 0), arena=arena_with())
    dojo.attack(maker, 3, 0)
    dojo.wait(150)
    motion.burst(other.track, dojo.now, 400, (1, 0), motion.Gait.CHARGE)
    dojo.wait(200)
    dojo.match.impacts.stun(other, 500)
    assert dojo.world.arena.raised and dojo.world.arena.has_room_at(*dojo.where(other))


def test_a_wall_leaves_a_gap_where_someone_stands():
    dojo, maker, other = duel('kind = "wall", range = 5, length = 3', at=(3, 0), arena=arena_with())
    dojo.attack(maker, 3, 0)
    dojo.wait(300)
    assert len(dojo.world.arena.raised) == 2 and dojo.world.arena.has_room_at(*dojo.where(other))


def test_a_wall_shuts_nobody_into_a_nook():
    nook = arena_with(wall=[(5, 1), (5, -1), (6, 0), (4, 1), (4, -1)])
    dojo, maker, other = duel('kind = "wall", range = 5, length = 3', at=(5, 0), arena=nook)
    dojo.attack(maker, 3, 0)
    dojo.wait(300)
    dojo.walk(other, (1, 0))
    dojo.wait(1000)
    assert len(dojo.world.arena.raised) == 2 and dojo.where(other) == (1, 0)


def test_fighting_charges_the_special_and_using_it_spends_that():
    dojo, attacker, target = duel(BLOW, at=(2, 0))
    for charge in (10, 20, 30):
        dojo.give(attacker, orders.Attack(dojo.now, 512, 0, dojo.now, orders.Slot.SPECIAL))
        dojo.attack(attacker, 2, 0)
        dojo.wait(500)
        assert (attacker.charge, target.charge) == (charge, charge // 2)
    dojo.give(attacker, orders.Attack(dojo.now, 512, 0, dojo.now, orders.Slot.SPECIAL))
    assert (health_after(dojo, target), attacker.charge) == (60, 0)


def test_health_comes_back_out_of_combat_and_attacking_puts_that_off():
    dojo, attacker, target = duel(BLOW.replace("damage = 10", "damage = 50"), at=(2, 0))
    dojo.attack(attacker, 2, 0)
    assert health_after(dojo, target, 4100) == 50
    assert health_after(dojo, target, 1000) == 62
    dojo.attack(target, 9, 0)
    assert health_after(dojo, target, 3900) == 62
    assert health_after(dojo, target, 9000) == 100


def test_a_choice_of_character_counts_from_the_next_spawn_or_at_once_in_the_countdown():
    dojo = Dojo("deathmatch", running=False)
    fighter, other = dojo.enter_as(monk=(0, 0), monk_2=(5, 5))
    dojo.give(fighter, orders.Choose(0, "Panda"))
    assert (fighter.character.name, fighter.look, dojo.where(fighter)) == ("panda", 3, (0, 0))
    assert fighter.hp == fighter.character.health > 100
    dojo.wait(3000)
    dojo.give(fighter, orders.Choose(0, "ninja"))
    assert fighter.character.name == "panda"
    dojo.knock_out(other, fighter)
    dojo.wait(2500)
    assert fighter.character.name == "ninja"


def test_the_results_tally_how_each_fought():
    dojo, attacker, target = duel(BOLT + ", count = 2, spread = 2", rules="time_limit = 5")
    for y in (0, 9):
        dojo.attack(attacker, 5, y)
        dojo.wait(1000)
    dojo.match.end_match()
    assert (attacker.tally.damage, attacker.tally.attacks, attacker.tally.hits) == (20, 2, 1)
    assert (target.tally.taken, target.tally.damage) == (20, 0)


def test_no_chain_of_pulls_holds_someone_who_keeps_walking():
    dojo, attacker, target = duel('kind = "area", range = 20, radius = 6, delay = 0, pull = 20', at=(4, 0))
    for _ in range(40):
        dojo.attack(attacker, 0, 0)
        dojo.walk(target, (15, 0))
        dojo.wait(500)
    assert target.position(dojo.match.now)[0] > 8


@pytest.mark.parametrize(
    ("part", "cause"),
    [
        ('kind = "projectile", speed = 4, range = 20, count = 8', "could keep up 80 "),
        ('kind = "projectile", speed = 4, range = 20, deflects = true', "could keep up 40 "),
    ],
)
def test_a_character_that_would_flood_the_server_is_refused(part, cause):
    with pytest.raises(FileError, match=cause):
        duel(part)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[characters.a]\nhealth = 5", "[character.NAME]"),
        ("[character.a.attack]\ndamage = 5", "damage belongs in one of the parts"),
        (f"[character.a.attack]\nparts = {{ {BOLT} }}", "parts = [{ ... }]"),
        (
            f"[character.a]\nattack.parts = {ONE}\nspecial = {{ cooldown = 9, parts = {ONE} }}",
            "charge",
        ),
    ],
)
def test_a_modders_usual_mistakes_get_the_advice_that_mends_them(text, advice):
    with pytest.raises(FileError) as caught:
        parse_rules(f"version = 2\n{text}")
    assert advice in str(caught.value)
