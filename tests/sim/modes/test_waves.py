"""The course of waves: the horde, the choice of a boon, revives, the end, and rule sets' own enemies."""

import itertools
import math
import random
import re

import pytest

from game.common.files import FileError
from game.sim import facts
from game.sim.arena.file import parse_arena
from game.sim.catalogue import load_arena, load_rules
from game.sim.combat.boons import held
from game.sim.facts import Phase
from game.sim.modes.waves import Waves, places, plan
from game.sim.rules_file import parse_rules
from game.sim.units import HORDE, PARTY
from game.sim.world import World
from tests.support.dojo import arena_with
from tests.support.waves import RULES, Siege, bless, strike_down


def test_enemies_come_through_a_gate_after_a_warning_and_are_no_contestants():
    siege = Siege()
    (ann,) = siege.enter((0, 0))
    siege.wait(700)
    assert 0 < siege.markers("gate")[0].progress < 1 and not siege.enemies
    siege.wait(700)
    assert {enemy.character.name for enemy in siege.enemies} == {"imp"}
    assert all(math.dist(siege.where(enemy), (9, 9)) < 1.1 for enemy in siege.enemies)
    assert siege.world.contestants == [ann] and (ann.side, siege.enemies[0].side) == (PARTY, HORDE)
    assert siege.mode.enemies_left(siege.world) == len(siege.clear_wave()) == 12


def test_nobody_can_choose_to_be_an_enemy():
    siege = Siege()
    assert siege.match.roster.enter("Ann", character="ox").character.name == "monk"


def test_a_boss_comes_in_every_fifth_wave_and_they_take_turns():
    rules = load_rules("waves")
    bosses = {wave: [boss.name for boss in plan.bosses_of(rules, wave)] for wave in range(1, 21)}
    expected = {5: ["ox"], 10: ["queen"], 15: ["thunderer"], 20: ["ox", "queen"]}
    assert {wave: names for wave, names in bosses.items() if names} == expected


def test_each_kind_leads_its_first_wave_and_is_in_none_before():
    rules, dice = load_rules("waves"), random.Random(1)
    for wave in range(1, 31):
        squads = plan.squads_of(rules, wave, 2, dice)
        assert all(squad.kind.first_wave <= wave for squad in squads)
        assert plan.newcomer_of(rules, wave) in (None, squads[0].kind)


@pytest.mark.parametrize("wave", [3, 5])
def test_the_horde_grows_in_proportion_to_the_party(wave):
    totals = {}
    for party in (1, 2, 4, 6):
        siege = Siege(f"starting_wave = {wave}")
        siege.enter(*[(0, 0)] * party)
        totals[party] = sum(enemy.character.health for enemy in siege.clear_wave())
    assert all(0.8 < total / totals[1] / party < 1.2 for party, total in totals.items())


def test_a_larger_party_is_hit_harder_but_not_in_the_first_waves():
    def damage(wave, party):
        siege = Siege(f'starting_wave = {wave}\nenemies = ["imp"]')
        siege.enter(*[(0, 0)] * party)
        siege.wait(1400)
        return siege.enemies[0].character.attack.parts[0].damage

    assert damage(12, 1) < damage(12, 2) < damage(12, 4) == damage(12, 6)
    assert damage(2, 1) == damage(2, 4)


def test_later_enemies_are_tougher_and_hit_harder_and_never_too_many():
    siege = Siege('starting_wave = 14\nenemies = ["imp"]')
    siege.enter(*[(0, 0)] * 4)
    siege.wait(30_000)
    imp, plain = siege.enemies[0].character, siege.rules.cast[-1]
    assert len(siege.enemies) == 24
    assert imp.health > 2 * plain.health and imp.attack.parts[0].damage > plain.attack.parts[0].damage


def test_standing_on_an_offering_takes_one_boon_and_walking_across_it_does_not():
    siege = Siege()
    ann, _bo = siege.enter((0, 0), (0, 5))
    siege.clear_wave()
    first, second, third = siege.markers("boon-")
    siege.put(ann, first.x - 2, first.y)
    siege.walk(ann, (third.x, third.y))
    siege.wait(3500)
    assert sum(ann.boons) == held(ann.boons, third.kind.removeprefix("boon-")) == 1
    siege.walk(ann, (second.x, second.y))
    siege.wait(3000)
    assert sum(ann.boons) == 1 and siege.mode.wave == 1


@pytest.mark.parametrize("name", ["kiln", "pass"])
def test_no_offering_reaches_onto_a_vent_or_a_gate(name):
    arena = load_arena(name)
    for tile in sorted(arena.main_floor)[::23]:
        for x, y in places.offering_tiles(arena, [arena.centre(tile)]):
            assert not {arena.mark((x + i, y + j)) for i in (-1, 0, 1) for j in (-1, 0, 1)} & set("*+E")


def test_nobody_stands_before_the_words_under_an_offering():
    arena = load_arena("gatehouse")
    for x, y in map(arena.centre, sorted(arena.main_floor)[::23]):
        offered = map(arena.centre, places.offering_tiles(arena, [(x, y)]))
        assert not any(abs(x - there[0]) < 2 and 0 < y - there[1] < 5 for there in offered)


def test_a_party_that_outnumbers_the_spawns_stands_side_by_side():
    siege = Siege(arena=load_arena("gatehouse"))
    party = [siege.match.roster.enter(f"Friend {number}", 0, 0) for number in range(7)]
    spots = [fighter.position(siege.now) for fighter in party]
    assert min(math.dist(*pair) for pair in itertools.combinations(spots, 2)) > 0.7


def test_the_next_wave_comes_once_all_have_chosen_or_else_boons_are_given_by_lot():
    siege = Siege("break_time = 10")
    (ann,) = siege.enter((0, 0))
    siege.clear_wave()
    siege.put(ann, *siege.markers("boon-")[0][1:3])
    siege.wait(1500)
    assert not any(ann.boons), "there is time to read the offerings"
    siege.wait(2200)
    assert siege.mode.wave == 2 and not siege.markers("boon-")
    siege.clear_wave()
    siege.put(ann, -9, 9)
    siege.wait(9500)
    assert (siege.mode.wave, sum(ann.boons)) == (2, 1)
    siege.wait(600)
    assert (siege.mode.wave, sum(ann.boons), ann.score) == (3, 2, 2)


def test_standing_by_a_friend_revives_them_and_stepping_away_starts_over():
    siege = Siege()
    ann, bo = siege.enter((0, 0), (1, 0))
    strike_down(siege.match, bo)
    siege.wait(1500)
    assert siege.markers("fallen")[0].progress == pytest.approx(0.75, abs=0.06)
    siege.put(ann, -5, 0)
    siege.wait(200)
    siege.put(ann, 0, 0)
    siege.wait(1500)
    assert not bo.hp
    siege.wait(700)
    assert (bo.hp, siege.where(bo)) == (bo.character.health // 2, (1, 0))
    siege.match.end_match()
    assert ann.tally.feats[0] == 1


def test_someone_who_fell_into_a_pit_is_revived_at_its_edge():
    siege = Siege(arena=arena_with(pit=[(x, y) for x in range(2, 9) for y in range(-3, 4)]))
    _ann, bo = siege.enter((0, 0), (0, 1))
    siege.put(bo, 3, 0)
    siege.wait(2500)
    assert (bo.deaths, siege.where(bo)) == (1, (1, 0)) and bo.hp


def test_a_cleared_wave_revives_and_heals_everyone():
    siege = Siege()
    ann, bo = siege.enter((0, 0), (8, 0))
    siege.match.record(facts.Hurt(siege.now, ann.id, 0, 5))
    strike_down(siege.match, bo)
    siege.clear_wave()
    assert (ann.wounds, bo.wounds) == (0, 0)


def test_a_second_wind_saves_the_party_once_and_then_the_horde_wins_and_is_gone():
    siege = Siege("second_winds = 1")
    (ann,) = siege.enter((0, 0))
    imp = siege.summon("imp", 1, 0)
    strike_down(siege.match, ann)
    siege.wait(2600)
    assert not ann.wounds and siege.where(imp)[0] > 5 and siege.mode.progress.second_winds == 0
    strike_down(siege.match, ann)
    siege.wait(2200)
    assert (siege.world.phase, siege.world.winner) == (Phase.RESULTS, HORDE)
    assert list(siege.world.fighters.values()) == [ann]


def test_a_boss_stands_firm_rages_and_earns_a_second_wind():
    siege = Siege("starting_wave = 5\nsecond_winds = 0")
    (panda,) = siege.enter_as(panda=(0, 0))
    siege.wait(1500)
    (boss,) = siege.enemies
    place = siege.where(boss)
    siege.match.record(facts.Hurt(siege.now, boss.id, 0, boss.hp // 2 + 5))
    siege.put(panda, place[0] - 1.5, place[1])
    siege.skill(panda, *place)
    siege.wait(600)
    assert siege.where(boss) == place and not boss.ends("stun") and "boss-rage" in siege.announced()
    siege.clear_wave()
    assert siege.mode.progress.second_winds == 1 and "wind-earned" in siege.announced()


@pytest.mark.parametrize(("party", "most"), [(1, 3), (2, 2), (3, 1), (6, 1)])
def test_friends_earn_fewer_second_winds_than_someone_alone(party, most):
    for winds in (most - 1, most):
        siege = Siege(f"starting_wave = 5\nwave_size = 0.1\nsecond_winds = {winds}")
        siege.enter(*[(0, 0)] * party)
        siege.clear_wave()
        assert siege.mode.progress.second_winds == most


@pytest.mark.parametrize(("settings", "winner"), [("score_limit = 1", PARTY), ("time_limit = 20", HORDE)])
def test_it_ends_at_either_limit_with_no_sudden_death(settings, winner):
    siege = Siege(settings + "\nresults_time = 60")
    siege.enter((0, 0))
    siege.clear_wave()
    siege.wait(20_000)
    assert (siege.world.phase, siege.world.winner, siege.world.sudden_death) == (Phase.RESULTS, winner, False)


def test_the_match_waits_for_someone_who_has_left_and_gives_back_all_they_had():
    siege = Siege()
    (ann,) = siege.enter((3, 4))
    bless(siege.match, ann, "vigour")
    siege.match.record(facts.Hurt(siege.now, ann.id, 0, 130))
    siege.wait(1500)
    siege.match.roster.leave(ann, may_return=True)
    siege.play(1)
    assert siege.play(30) == {} and siege.world.phase is Phase.FIGHT
    ann = siege.match.roster.come_back(ann)
    assert (ann.hp, ann.deaths, siege.where(ann), held(ann.boons, "vigour")) == (130, 0, (3, 4), 1)


def test_leaving_is_no_way_to_get_up():
    siege = Siege()
    _ann, bo = siege.enter((0, 0), (8, 0))
    strike_down(siege.match, bo)
    siege.match.roster.leave(bo, may_return=True)
    assert not siege.match.roster.come_back(bo).hp and siege.markers("fallen")[0][1:3] == (8, 0)


def test_a_keyframe_has_the_enemies_the_boons_and_the_changed_hazards():
    siege = Siege("starting_wave = 15", bots=3)
    for _ in range(12):
        siege.play(1)
        copy = World.from_facts(siege.world.describe(siege.now))
        assert copy.mode.progress == siege.mode.progress
        assert all(hazard.part == siege.world.hazards[id].part for id, hazard in copy.hazards.items())
        for id, real in siege.world.fighters.items():
            twin = copy.fighters[id]
            assert (twin.character, twin.hp, twin.npc) == (real.character, real.hp, real.npc)
    assert sum(siege.bots[0].boons) == 14 and siege.enemies


def test_an_enemy_that_is_cut_off_leaps_at_the_party():
    moat = [(x, y) for x in range(4, 9) for y in range(-2, 3) if (x, y) != (6, 0)]
    siege = Siege(arena=arena_with(pit=moat))
    siege.enter((-1, 0))
    archer = siege.summon("archer", 6, 0)
    siege.play(3.9)
    assert archer.hp and siege.world.arena.tile_at(*siege.where(archer)) in siege.world.arena.main_floor


def test_enemies_reach_someone_who_hides_on_an_island():
    moat = [(x, y) for x in range(-4, 5) for y in range(-4, 5) if max(abs(x), abs(y)) > 1]
    siege = Siege(arena=arena_with(pit=moat))
    (ann,) = siege.enter((0, 0))
    siege.play(12)
    assert ann.wounds


CRAMPED = [
    "S#######\n" + "########\n" * 7,
    "S*******\n" + "********\n" * 7,
    "S>>>>>>.\n" + "XXXXXXXX\n" * 7,
    "SKKKKKKK\n" + "KKKKKKKK\n" * 7,
]


@pytest.mark.parametrize("grid", CRAMPED)
def test_the_worst_arenas_still_get_their_waves_and_their_boons(grid):
    siege = Siege("vent_damage = 0\nkeg_damage = 0\nbreak_time = 3", parse_arena(grid), bots=1)
    assert Waves.lacks(siege.world.arena)
    siege.play(4)
    siege.clear_wave()
    assert len(siege.markers("boon-")) == 3
    siege.play(3.2)
    assert siege.mode.wave == 2 and sum(siege.bots[0].boons) == 1


def test_the_arenas_made_for_it_have_gates():
    assert [Waves.lacks(load_arena(name)) for name in load_rules("waves").arenas] == [""] * 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('goal = "waves"', "needs version = 2"),
        (RULES + "teams = true", "has no teams"),
        (RULES + 'enemies = ["imps"]', "there is no enemy 'imps'; did you mean 'imp'?"),
        (RULES + 'enemies = ["ox"]', "must not be a boss"),
        (RULES + '[enemy.monk.attack]\nparts = [{ kind = "arc" }]', "both a character and an enemy"),
    ],
)
def test_a_wrong_rule_set_is_refused_with_its_cause(text, cause):
    with pytest.raises(FileError, match=re.escape(cause)):
        parse_rules(text)
