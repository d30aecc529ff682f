"""Pits, crates, kegs, vents and spring pads."""

import random
import weakref

import pytest

from game.common.files import FileError
from game.sim import facts, orders
from game.sim.arena.file import parse_arena
from game.sim.arena.pathfinding import find_path
from game.sim.catalogue import load_arena
from game.sim.combat.characters import BUILT_IN
from game.sim.facts import Cause, Phase
from game.sim.terrain.settings import FUSE_TIME
from game.sim.terrain.vents import fires_in
from game.sim.units import to_steps
from game.sim.world import World
from tests.support.dojo import Dojo, arena_with, state

RULES = """version = 2
protection = 0
regeneration = 0
[character.pusher.attack]
parts = [{ kind = "arc", damage = 10, push = 3, range = 2 }]
"""


def column(*xs):
    return [(x, y) for x in xs for y in range(-3, 4)]


def test_a_push_into_a_pit_is_the_pushers_knock_out():
    dojo = Dojo(RULES, arena_with(pit=column(3, 4, 5)))
    pusher, victim = dojo.enter_as(pusher=(0, 0), monk=(1, 0))
    dojo.attack(pusher, 1, 0)
    dojo.wait(600)
    (fall,) = dojo.seen(facts.KnockedOut)
    assert (fall.id, fall.by, fall.cause, pusher.score) == (victim.id, pusher.id, Cause.FALL, 1)


def test_a_push_can_carry_over_a_narrow_pit():
    dojo = Dojo(RULES, arena_with(pit=column(2)))
    pusher, victim = dojo.enter_as(pusher=(0, 0), monk=(1, 0))
    dojo.attack(pusher, 1, 0)
    dojo.wait(600)
    assert victim.hp and dojo.where(victim) == (4, 0)


def test_nobody_walks_into_a_pit_and_paths_go_round():
    dojo = Dojo(RULES, arena_with(pit=column(3)))
    (walker,) = dojo.enter((0, 0))
    dojo.walk(walker, (3, 0))
    dojo.wait(2000)
    assert walker.hp and dojo.where(walker)[0] < 2.5
    dojo.walk(walker, *find_path(dojo.world.arena, dojo.where(walker), (6, 0)))
    dojo.wait(5000)
    assert walker.hp and dojo.where(walker) == (6, 0)


@pytest.mark.parametrize(("pits", "lands"), [((2,), 3.5), ((2, 3, 4), 1)])
def test_a_dash_clears_a_pit_or_stops_at_its_edge(pits, lands):
    dojo = Dojo(RULES, arena_with(pit=column(*pits)))
    (dasher,) = dojo.enter((0, 0))
    dojo.dash(dasher, 9, 0)
    dojo.wait(600)
    assert dasher.hp and dojo.where(dasher) == (lands, 0)


def test_whoever_stands_on_crumbling_ground_falls_and_a_walk_there_stops():
    dojo = Dojo(RULES, arena_with())
    standing, walking = dojo.enter((3, 0), (-3, 2))
    dojo.walk(walking, (8, 2))
    dojo.match.crumble([dojo.world.arena.tile_at(*place) for place in column(3)], "X")
    dojo.wait(2000)
    assert not standing.hp and walking.hp and dojo.where(walking)[0] < 2.5


def test_a_fall_in_the_lobby_only_puts_the_fighter_back():
    dojo = Dojo(RULES, arena_with(pit=column(3, 4, 5)))
    dojo.match.open_lobby()
    pusher, victim = dojo.enter_as(pusher=(0, 0), monk=(1, 0))
    dojo.attack(pusher, 1, 0)
    dojo.wait(600)
    assert victim.hp and not victim.deaths and dojo.world.arena.has_room_at(*dojo.where(victim))


@pytest.mark.parametrize("character", BUILT_IN)
def test_every_attack_breaks_a_crate_in_this_room_alone(character):
    arena = arena_with(crate=[(2, 0)])
    dojo = Dojo(RULES, arena)
    (fighter,) = dojo.enter_as(**{character: (0.5, 0)})
    dojo.attack(fighter, 2, 0)
    dojo.wait(1500)
    assert dojo.world.arena.can_walk((0, 0), (4, 0)) and not arena.can_walk((0, 0), (4, 0))
    assert find_path(dojo.world.arena, (0, 0), (4, 0)) == [(4, 0)]


def test_a_crate_stops_one_projectile_and_the_next_flies_its_whole_range():
    dojo = Dojo(RULES, arena_with(crate=[(2, 0)]))
    monk, other = dojo.enter_as(monk=(0, 0), panda=(5, 0))
    for hurt in (False, True):
        dojo.attack(monk, 5, 0)
        dojo.wait(1200)
        assert (other.hp < other.character.health) is hurt


def test_a_crate_comes_back_once_its_place_is_free():
    dojo = Dojo("prop_respawn = 3\n" + RULES, arena_with(crate=[(2, 0)]))
    (monk,) = dojo.enter_as(monk=(0, 0))
    dojo.attack(monk, 2, 0)
    dojo.wait(1000)
    dojo.walk(monk, (2, 0))
    dojo.wait(5000)
    assert dojo.world.arena.changed
    dojo.walk(monk, (5, 0))
    dojo.wait(2000)
    assert dojo.world.arena is dojo.world.arena.base


def test_a_rewound_blow_meets_the_cover_that_the_attacker_saw():
    for rewind, is_hit in ((0, True), (300, False)):
        dojo = Dojo(RULES, arena_with(crate=[(1, 0)]))
        pusher, victim = dojo.enter_as(pusher=(0, 0), monk=(2, 0))
        dojo.wait(1000)
        dojo.match.props.strike_at((1, 0), 0)
        dojo.give(pusher, orders.Attack(dojo.now, *to_steps(2, 0), dojo.now - rewind), rewind)
        dojo.wait(500)
        assert (victim.hp < victim.character.health) is is_hit


def test_kegs_explode_in_a_chain_that_is_credited_to_whoever_lit_it():
    dojo = Dojo("keg_damage = 500\n" + RULES, arena_with(keg=[(0, 0), (2, 0), (4, 0)], crate=[(4, 2)]))
    monk, victim = dojo.enter_as(monk=(-5, 0), panda=(6, 0))
    dojo.attack(monk, 0, 0)
    dojo.wait(FUSE_TIME + 600)
    assert victim.hp and len(dojo.world.fuses) == 1
    dojo.wait(900)
    (blast,) = dojo.seen(facts.KnockedOut)
    assert (blast.by, blast.cause, len(dojo.world.arena.changed)) == (monk.id, Cause.BLAST, 4)


def test_ones_own_keg_hurts_but_scores_nothing_and_a_wall_shelters():
    dojo = Dojo("keg_damage = 500\n" + RULES, arena_with(keg=[(0, 0)], wall=[(1, 0)]))
    monk, sheltered = dojo.enter_as(monk=(-2, 0), panda=(2, 0))
    dojo.attack(monk, 0, 0)
    dojo.wait(1500)
    assert (monk.hp, monk.score, sheltered.hp) == (0, 0, sheltered.character.health)


def test_a_fighter_thrown_into_a_keg_lights_it():
    dojo = Dojo(RULES, arena_with(keg=[(4, 0)]))
    pusher, _ = dojo.enter_as(pusher=(0, 0), monk=(1.5, 0))
    dojo.attack(pusher, 1, 0)
    dojo.wait(2000)
    assert [hurt.by for hurt in dojo.seen(facts.Hurt) if hurt.cause is Cause.BLAST] == [pusher.id]


def test_vents_burn_once_a_beat_and_the_two_kinds_take_turns():
    dojo = Dojo(RULES, arena_with(vent=[(0, 0)], off_beat=[(1, 0)]))
    first, second, _ = dojo.enter((0, 0), (1, 0), (2, 0))
    dojo.wait(9000)
    burns = [(hurt.at, hurt.id) for hurt in dojo.seen(facts.Hurt)]
    assert burns == [(2000, second.id), (4000, first.id), (6000, second.id), (8000, first.id)]
    assert [fires_in(dojo.world, "*", time) for time in (3000, 4000, 4500, 4800)] == [1000, 0, -500, 3200]


def test_vents_go_out_when_a_recorded_fact_ends_the_fight():
    dojo = Dojo(RULES, arena_with(vent=[(0, 0)]))
    dojo.enter((0, 0))
    dojo.match.record(facts.PhaseChanged(dojo.now, Phase.RESULTS, 0, 0, 1))
    dojo.wait(9000)
    assert not dojo.seen(facts.Hurt)


def test_a_spring_throws_over_walls_and_paths_keep_off_it():
    dojo = Dojo(RULES, arena_with(spring=[(0, 0)], wall=column(3)))
    (walker,) = dojo.enter((0, -3))
    dojo.walk(walker, *find_path(dojo.world.arena, (0, -3), (0, 3)))
    dojo.wait(2500)
    assert dojo.where(walker) == (0, 3)
    dojo.walk(walker, *find_path(dojo.world.arena, (0, 3), (0, 0)))
    dojo.wait(1500)
    assert dojo.where(walker) == (6, 0)


def test_a_walk_that_was_stopped_short_of_a_spring_never_sets_it_off():
    dojo = Dojo(RULES, arena_with(spring=[(0, 0)]))
    (walker,) = dojo.enter((0, -6))
    dojo.walk(walker, (0, 0))
    dojo.wait(200)
    dojo.walk(walker)
    dojo.wait(200)
    dojo.match.record(facts.PingMeasured(dojo.now, walker.id, 20))  # any fact makes the referee look ahead
    dojo.wait(2000)
    assert not dojo.seen(facts.Sprung)


def test_a_dash_waits_for_the_end_of_a_springs_flight_so_that_nobody_drops_into_a_wall():
    dojo = Dojo(RULES, arena_with(spring=[(0, 0)], wall=column(2) + column(3) + column(4)))
    (flier,) = dojo.enter((0, 0))
    dojo.wait(facts.SPRING_TIME // 2)
    dojo.match.order(flier, orders.Dash(dojo.now, *to_steps(3, 5)))
    dojo.wait(1500)
    assert dojo.world.arena.has_room_at(*dojo.where(flier))


def test_a_spring_never_throws_into_a_pit_or_onto_another():
    dojo = Dojo(RULES, arena_with(spring=[(0, 0), (0, 2)], back_spring=[(6, 0)], pit=[(6, 2)]))
    fighters = dojo.enter((0, 0), (0, 2))
    dojo.wait(3000)
    assert len(dojo.seen(facts.Sprung)) == 2 and all(f.hp and 4 < dojo.where(f)[0] < 5.5 for f in fighters)


def test_terrain_does_nothing_under_a_version_1_rule_set():
    dojo = Dojo(arena=arena_with(pit=[(2, 0)], keg=[(0, 2)], vent=[(0, 0)], spring=[(1, 0)]))
    assert dojo.world.arena.rows == arena_with(water=[(2, 0)], pillar=[(0, 2)]).rows


@pytest.mark.parametrize("seed", range(3))
def test_in_a_brawl_on_any_terrain_a_late_joiner_gets_the_same_world(seed):
    dice = random.Random(seed)
    places = [(x, y) for x in range(-8, 9) for y in range(-8, 9)]
    dice.shuffle(places)
    kinds = ["pit", "crate", "keg", "vent", "spring"]
    arena = arena_with(**{kind: places[n * 12 : n * 12 + 12] for n, kind in enumerate(kinds)})
    dojo = Dojo("prop_respawn = 3\nscore_limit = 99\n" + RULES, arena)
    fighters = [dojo.match.roster.enter(name, character=name) for name in BUILT_IN]
    for _ in range(150):
        for fighter in fighters:
            goal = dice.uniform(-9, 9), dice.uniform(-9, 9)
            if dice.random() < 0.5:
                dojo.walk(fighter, *find_path(dojo.world.arena, dojo.where(fighter), goal)[:24])
            else:
                dice.choice([dojo.attack, dojo.attack, dojo.skill, dojo.special, dojo.dash])(fighter, *goal)
        dojo.wait(200)
        joined = World.from_facts(dojo.world.describe(dojo.now))
        assert state(joined, dojo.now) == state(dojo.world, dojo.now)
        for fighter in fighters:
            if fighter.hp and not any(leg.gait and leg.end >= dojo.now for leg in fighter.track):
                assert dojo.world.arena.tile_at(*dojo.where(fighter)) in dojo.world.arena.floor
    assert dojo.seen(facts.KegLit) and dojo.seen(facts.Sprung)


def test_a_tie_goes_to_sudden_death_which_the_first_to_lead_wins():
    dojo = Dojo("time_limit = 5\n" + RULES)
    first, second = dojo.enter_as(pusher=(0, 0), monk=(5, 5))
    dojo.wait(8000)
    assert dojo.world.sudden_death and dojo.world.phase is Phase.FIGHT
    dojo.knock_out(first, second)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, first.id)


def test_sudden_death_ends_in_a_draw_after_a_minute():
    dojo = Dojo("time_limit = 5\n" + RULES)
    dojo.enter((0, 0), (5, 5))
    dojo.wait(65_100)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, 0)


@pytest.mark.parametrize(
    ("mark", "what"), [("K", "crates and kegs"), ("*", "fire vents"), ("v", "spring pads")]
)
def test_too_much_terrain_is_refused_with_its_limit(mark, what):
    with pytest.raises(FileError, match=f"there are 4032 {what}; the limit is"):
        parse_arena("\n".join(["S" * 64, *[mark * 64] * 63]))


def test_an_arena_is_written_in_the_oldest_version_that_holds_it():
    assert load_arena("field").text.startswith("version: 1") and arena_with(keg=[(0, 0)]).text[9] == "2"
    assert parse_arena(arena_with(keg=[(0, 0)]).text).find("K") == [(10, 10)]


@pytest.mark.parametrize("springs", [[], [(0, 3)]])
@pytest.mark.parametrize("raised", [[], [(2, 2)]])
def test_a_changed_arena_is_freed_without_the_garbage_collector(springs, raised):
    arena = arena_with(crate=[(-5, 0)], spring=springs).with_tiles({(5, 10): "."}).with_walls(raised)
    assert len(arena.launches) == len(springs) and arena.round_springs.can_walk((0, 0), (1, 0))
    freed = weakref.ref(arena)
    del arena
    assert freed() is None
