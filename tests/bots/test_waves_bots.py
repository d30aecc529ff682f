"""Each enemy plays its trick, and allies revive, choose boons and make room."""

import math

import pytest

from game import Sandbox
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import Slot
from game.sim.modes.waves.plan import kinds_of
from tests.support.bouts import report
from tests.support.dojo import arena_with
from tests.support.waves import RULES, Siege, strike_down

WALL = [(0, y) for y in range(-6, 7)]


def alone_with(name, x=6, arena=None):
    """A fighter who stands still, and one enemy. The wave's own are struck down as they come."""
    siege = Siege(arena=arena)
    (hero,) = siege.enter((-4, 0))
    enemy = siege.summon(name, x, 0)

    def play(seconds):
        for _ in siege.playing(seconds):
            strike_down(
                siege.match, *(each for each in siege.enemies if each.name == "Imp" and each is not enemy)
            )

    return siege, hero, enemy, play


@pytest.mark.parametrize("name", [kind.name for kind in kinds_of(load_rules("waves"))])
def test_every_enemy_finds_its_way_round_a_wall_and_hurts_after_a_warning(name):
    siege, hero, enemy, play = alone_with(name, arena=arena_with(wall=WALL))
    play(13)
    used = next(fact for fact in siege.seen(facts.Used) if fact.id == enemy.id)
    hurt = next(fact for fact in siege.seen(facts.Hurt) if fact.id == hero.id)
    assert hurt.by == enemy.id and hurt.at - used.at >= 450 and not siege.seen(facts.Sprung)


def test_an_archer_keeps_its_distance():
    siege, hero, archer, play = alone_with("archer", x=-2)
    play(8)
    assert math.dist(siege.where(hero), siege.where(archer)) > 4


def test_a_soldiers_shield_blocks_and_never_parries():
    siege, hero, soldier, play = alone_with("soldier", x=3)
    play(0.4)
    siege.attack(hero, 3, 0)
    play(0.8)
    assert siege.seen(facts.Blocked) and not soldier.wounds and not siege.seen(facts.Parried)


def test_a_lantern_is_spent_by_its_own_blast():
    _siege, hero, lantern, play = alone_with("lantern")
    play(4)
    assert hero.wounds and not lantern.hp and not hero.kills


def test_a_fox_heals_others_and_enemies_do_not_heal_by_resting():
    siege, _hero, fox, play = alone_with("fox")
    toad = siege.summon("toad", 4, 1)
    toad.hp = 5
    play(4)
    assert toad.hp > 5 and {fact.by for fact in siege.seen(facts.Healed)} == {fox.id}


@pytest.mark.parametrize("name", ["ox", "queen", "thunderer"])
def test_a_boss_uses_all_its_moves(name):
    siege, _hero, boss, play = alone_with(name)
    play(16)
    assert {fact.slot for fact in siege.seen(facts.Used) if fact.id == boss.id} == set(Slot)


def test_an_ally_revives_a_person_keeps_near_them_and_chooses_a_boon():
    siege = Siege(bots=1)
    (ann,), (bot,) = siege.enter((8, -8)), siege.bots
    strike_down(siege.match, ann)
    siege.play(7)
    assert "revived" in siege.announced()
    siege.clear_wave()
    siege.play(4)
    assert sum(bot.boons) == 1
    siege.put(ann, -9, 9)
    siege.play(5)
    assert math.dist(siege.where(bot), siege.where(ann)) < 8.5


def test_bots_fill_the_party_to_four_and_give_way_to_people():
    siege = Siege(bots=7)
    assert len(siege.world.contestants) == 4
    people = siege.enter(*[None] * 5)
    siege.play(0.1)
    assert siege.world.contestants == people
    for person in people[2:]:
        siege.match.roster.leave(person)
    siege.play(0.1)
    assert [fighter.bot for fighter in siege.world.contestants] == [False, False, True, True]


@pytest.mark.parametrize("arena", [*load_rules("waves").arenas, "temple"])
def test_a_party_clears_two_waves_and_nobody_is_stuck(arena):
    box, rested = Sandbox("waves", arena, bots=2, bot_level="hard", seed=3), {}
    match, world = box.match, box.match.world
    while world.mode.wave < 3:
        box.step()
        is_quiet = not any(fighter.npc and fighter.hp for fighter in world.fighters.values())
        for fighter in world.fighters.values():
            here, (place, since) = fighter.position(match.now), rested.get(fighter, ((99, 99), 0))
            if is_quiet or not fighter.hp or math.dist(here, place) > 0.5:
                rested[fighter] = here, match.now
            else:
                assert match.now - max(since, fighter.used_at) < 3000, fighter.name
    assert len(box.scores) == 2


def test_simulate_reports_the_waves_reached(tmp_path):
    (tmp_path / "short.toml").write_text(RULES + "score_limit = 2")
    found = report(1, mode=str(tmp_path / "short.toml"), fighters=2)
    assert found["waves"]["mean"] == 2 and found["win_rates"]["side"] == {"1": 1}
