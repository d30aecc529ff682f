"""Each mode from its countdown to the next match."""

import itertools
import math
from collections import Counter

import pytest

from game.sim import facts
from game.sim.catalogue import ARENAS, ARENAS_WITH_COVER, Rotation, load_rules
from game.sim.facts import Phase
from game.sim.match import ROUND_PAUSE, Match
from game.sim.modes.rounds import LATE_ENTRY
from game.sim.units import NOBODY
from tests.support.dojo import TICK, Dojo

HEALTH = load_rules("deathmatch").health


def team_sizes(world):
    return sorted(Counter(fighter.team for fighter in world.fighters.values()).values())


@pytest.mark.parametrize("mode", ["deathmatch", "teams", "last-standing"])
def test_nobody_moves_or_attacks_in_the_countdown(mode):
    dojo = Dojo(mode, running=False)
    first, second = dojo.enter((0, 0), (3, 0))
    dojo.wait(2000)
    dojo.attack(first, 3, 0)
    dojo.dash(first, 3, 0)
    dojo.walk(first, (3, 0))
    dojo.wait(999)
    assert (dojo.world.phase, first.position(9000), second.hp) == (
        Phase.COUNTDOWN,
        (0, 0),
        second.character.health,
    )
    dojo.wait(1)
    dojo.attack(first, 3, 0)
    dojo.wait(2000)
    dojo.attack(first, 3, 0)
    dojo.wait(600)
    assert dojo.world.phase is Phase.FIGHT and second.hp < second.character.health


def test_deathmatch_ends_at_the_score_limit_shows_results_and_starts_afresh():
    dojo = Dojo("deathmatch")
    world = dojo.world
    loser, winner = dojo.enter(None, None)
    for _ in range(15):
        assert world.phase is Phase.FIGHT
        dojo.knock_out(winner, loser)
    assert (world.phase, world.winner, winner.streak, loser.deaths) == (Phase.RESULTS, winner.id, 15, 15)
    dojo.walk(winner, (9, 9))
    dojo.wait(world.phase_since + 7999 - dojo.now)
    assert (world.phase, dojo.where(winner), loser.hp) == (Phase.RESULTS, (0, 0), 0)
    dojo.wait(1)
    assert (world.phase, world.winner) == (Phase.COUNTDOWN, NOBODY)
    assert {(f.hp, f.kills, f.deaths, f.streak) for f in (winner, loser)} == {(world.rules.health, 0, 0, 0)}


@pytest.mark.parametrize("teams", ["true", "false"])
@pytest.mark.parametrize("draw", [True, False])
def test_at_the_time_limit_the_leader_wins_and_everyone_stops(teams, draw):
    dojo = Dojo(f"time_limit = 5\nprotection = 0\nteams = {teams}")
    first, second = dojo.enter(None, None)
    dojo.knock_out(second, first)
    if draw:
        dojo.knock_out(first, second)
    dojo.wait(4900)
    dojo.walk(second, (20, 20))
    dojo.wait(100)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, NOBODY if draw else second.side)
    assert math.dist(second.position(9000), dojo.where(second)) == 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("arena", ARENAS_WITH_COVER)
def test_the_dead_come_back_by_themselves_protected_and_away_from_enemies(arena, seed):
    dojo = Dojo("deathmatch", arena, seed=seed)
    victim, *enemies = dojo.enter(None, None, None, None)
    dojo.match.record(facts.KnockedOut(0, victim.id, NOBODY))
    dojo.match.knocked_out(victim)
    dojo.respawn(victim)
    dojo.wait(2499)
    assert not victim.hp
    dojo.wait(1)
    assert (victim.hp, victim.effects["protection"][1]) == (HEALTH, 4000)
    assert (
        min(math.dist(dojo.where(victim), dojo.where(enemy)) for enemy in enemies) > dojo.rules.attack_range
    )


def test_waves_pass_through_allies_and_a_team_wins_together():
    dojo = Dojo("teams = true\nscore_limit = 2\nprotection = 0")
    first, enemy, ally = dojo.enter((0, 0), (6, 0), (3, 0))
    dojo.attack(first, 6, 0)
    assert (ally.hp, enemy.hp) == (100, 75)
    dojo.knock_out(first, enemy)
    dojo.knock_out(ally, enemy)
    assert (dojo.world.phase, dojo.world.winner, dojo.world.mode.team_scores) == (Phase.RESULTS, 1, [2, 0])


@pytest.mark.parametrize("arena", ARENAS_WITH_COVER)
def test_teams_fill_evenly_and_start_at_home(arena):
    dojo = Dojo("teams", arena, running=False)
    dojo.wait(100)
    for fighter in dojo.enter(*[None] * 9):
        column, row = dojo.world.arena.tile_at(*dojo.where(fighter))
        assert dojo.world.arena.rows[row][column] == str(fighter.team)
    assert team_sizes(dojo.world) == [4, 5]


def test_after_leavers_the_next_to_respawn_changes_team():
    dojo = Dojo("teams")
    fighters = dojo.enter(*[None] * 6)
    for leaver in fighters[3::2]:
        dojo.match.roster.leave(leaver)
    assert team_sizes(dojo.world) == [1, 3]
    dojo.knock_out(fighters[1], fighters[0])
    dojo.wait(2500)
    assert team_sizes(dojo.world) == [2, 2]


def test_teams_come_and_go_with_the_mode():
    match = Match(Rotation(["deathmatch", "teams"]), 1)
    for _ in range(6):
        match.roster.enter("Fighter")
    sizes = []
    for _ in range(12):  # each match ends in sudden death
        match.advance(match.world.phase_until)
        if match.world.phase is Phase.COUNTDOWN:
            sizes.append(team_sizes(match.world))
    assert sizes == [[3, 3], [6], [3, 3]]


def test_every_mode_of_a_rotation_meets_every_arena():
    stages = itertools.islice(Rotation(["deathmatch", "teams"], ARENAS), 2 * len(ARENAS))
    assert len({(rules.name, arena.name) for rules, arena in stages}) == 2 * len(ARENAS)


def test_last_standing_gives_one_life_a_round_and_three_rounds_win():
    dojo = Dojo("last-standing")
    world = dojo.world
    winner, second, third = dojo.enter(None, None, None)
    for number in (1, 2, 3):
        assert (world.phase, world.round, second.hp, third.hp) == (Phase.FIGHT, number, HEALTH, HEALTH)
        dojo.knock_out(winner, second)
        dojo.respawn(second)
        dojo.wait(3000)
        assert (world.phase, second.hp) == (Phase.FIGHT, 0)
        dojo.knock_out(winner, third)
        assert (world.winner, winner.score) == (winner.id, number)
        assert world.phase is (Phase.RESULTS if number == 3 else Phase.ROUND_OVER)
        dojo.wait(ROUND_PAUSE + 3000 + 2 * TICK)


def test_a_team_wins_a_round_while_one_of_it_stands():
    dojo = Dojo("goal = 'survival'\nteams = true\nprotection = 0")
    first, enemy, ally = dojo.enter(None, None, None)
    dojo.knock_out(enemy, ally)
    dojo.knock_out(first, enemy)
    assert (dojo.world.winner, dojo.world.mode.team_scores, ally.score) == (1, [1, 0], 1)


def test_the_ring_waits_closes_and_hurts_only_those_outside():
    dojo = Dojo("goal = 'survival'\nring_delay = 2\nring_time = 20")
    inside, outside = dojo.enter((0, 0), (15, 15))
    corner = math.hypot(20, 20)
    radii = [dojo.world.mode.ring_radius(dojo.world, at) for at in (0, 2000, 12_000, 22_000, 99_000)]
    assert radii == pytest.approx([corner, corner, corner / 2, 0, 0])
    dojo.wait(6900)
    assert outside.hp == 100
    dojo.wait(6000)
    assert (inside.hp, inside.kills, outside.hp, dojo.world.winner) == (100, 0, 0, inside.id)


def test_a_round_that_the_ring_ends_for_everyone_is_a_draw():
    dojo = Dojo("goal = 'survival'\nring_delay = 0\nring_time = 1\nring_damage = 100")
    dojo.enter((3, 0), (-3, 0))
    dojo.wait(1500)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.ROUND_OVER, NOBODY)


@pytest.mark.parametrize(("delay", "hp"), [(LATE_ENTRY - 1, HEALTH), (LATE_ENTRY, 0)])
def test_a_latecomer_watches_until_the_next_round(delay, hp):
    dojo = Dojo("last-standing")
    dojo.enter(None, None)
    dojo.wait(delay)
    (newcomer,) = dojo.enter(None)
    assert (newcomer.hp, dojo.world.phase) == (hp, Phase.FIGHT)


def test_joining_a_lone_fighter_starts_a_new_round_and_gives_nobody_a_win():
    dojo = Dojo("last-standing")
    (lone,) = dojo.enter(None)
    dojo.wait(LATE_ENTRY)
    (newcomer,) = dojo.enter(None)
    dojo.wait(ROUND_PAUSE)
    assert (newcomer.hp, lone.score, dojo.world.phase) == (HEALTH, 0, Phase.COUNTDOWN)


def test_the_last_enemy_leaving_wins_the_round():
    dojo = Dojo("last-standing")
    stayer, leaver = dojo.enter(None, None)
    dojo.match.roster.leave(leaver)
    assert (dojo.world.phase, stayer.score) == (Phase.ROUND_OVER, 1)


@pytest.mark.parametrize(("round_ends", "hp"), [(False, 0), (True, HEALTH)])
def test_coming_back_gives_a_life_only_in_a_new_round(round_ends, hp):
    dojo = Dojo("last-standing")
    absentee, first, second = dojo.enter(None, None, None)
    dojo.wait(LATE_ENTRY)
    dojo.match.roster.leave(absentee, may_return=True)
    if round_ends:
        dojo.knock_out(first, second)
        dojo.wait(ROUND_PAUSE + 100)
    assert dojo.match.roster.come_back(absentee).hp == hp


def test_someone_who_comes_back_keeps_name_id_and_score():
    dojo = Dojo()
    absentee, other = dojo.enter(None, None)
    dojo.knock_out(absentee, other)
    dojo.match.roster.leave(absentee, may_return=True)
    assert dojo.match.roster.enter("Newcomer").id != absentee.id
    back = dojo.match.roster.come_back(absentee)
    assert (back.id, back.name, back.kills, back.deaths, back.hp) == (absentee.id, "Fighter", 1, 0, 100)


def test_ids_wrap_round_without_taking_one_that_is_in_use():
    dojo = Dojo()
    (stayer,) = dojo.enter(None)
    for _ in range(1100):
        (visitor,) = dojo.enter(None)
        assert visitor.id not in (NOBODY, stayer.id) and visitor.id < 1024
        dojo.match.roster.leave(visitor)
