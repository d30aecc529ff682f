"""Leaving gains nothing, teams stay even, and the size of a step changes nothing."""

import itertools
import random
from collections import Counter

import pytest

from game.sim import facts
from game.sim.facts import Phase
from game.sim.match import ROUND_PAUSE, Match
from game.sim.orders import Attack, Dash, Walk
from game.sim.roster import COMBAT_TIME
from game.sim.rules_file import parse_rules
from game.sim.units import to_steps
from tests.support.dojo import Dojo, arena_with


def wounded(rules="protection = 0"):
    dojo = Dojo(rules)
    attacker, victim = dojo.enter((0, 0), (3, 0))
    dojo.wait(100)
    dojo.attack(attacker, 3, 0)
    assert victim.hp == 75
    return dojo, attacker, victim


@pytest.mark.parametrize(
    ("delay", "silence", "kills"),
    [(0, 0, 1), (COMBAT_TIME, 0, 1), (COMBAT_TIME + 1, 0, 0), (14_000, 5000, 1)],
)
def test_leaving_soon_after_a_hit_is_the_attackers_knock_out(delay, silence, kills):
    dojo, attacker, victim = wounded("protection = 0\nteams = true")
    dojo.wait(delay)
    dojo.match.roster.leave(victim, silent_for=silence)
    assert (attacker.kills, dojo.world.mode.team_scores) == (kills, [kills, 0])


def test_fleeing_can_decide_the_match():
    dojo, attacker, victim = wounded("protection = 0\nscore_limit = 1")
    dojo.match.roster.leave(victim)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, attacker.id)


def test_someone_who_fled_waits_as_long_as_any_knocked_out_fighter():
    dojo, _, victim = wounded()
    dojo.match.roster.leave(victim, may_return=True)
    dojo.wait(100)
    back = dojo.match.roster.come_back(victim)
    dojo.wait(2399)
    assert (back.hp, back.deaths) == (0, 1)
    dojo.wait(1)
    assert back.hp == 100


def test_someone_who_left_in_peace_comes_back_exactly_as_they_were():
    dojo, _, victim = wounded("protection = 0.1\ndash_cooldown = 30")
    dojo.dash(victim, 9, 9)
    dojo.wait(COMBAT_TIME + 1)
    before = victim.hp, victim.deaths, victim.dash_ready, victim.effects["protection"][1], dojo.where(victim)
    dojo.match.roster.leave(victim, may_return=True)
    dojo.wait(100)
    back = dojo.match.roster.come_back(victim)
    assert (back.hp, back.deaths, back.dash_ready, back.effects["protection"][1], dojo.where(back)) == before


def test_wounds_do_not_outlast_the_match():
    dojo, _, victim = wounded("protection = 0\ntime_limit = 12\nresults_time = 1")
    dojo.wait(COMBAT_TIME + 1)
    dojo.match.roster.leave(victim, may_return=True)
    dojo.wait(4000)
    assert dojo.match.roster.come_back(victim).hp == 100


def test_once_anyone_is_hurt_newcomers_wait_for_the_next_round():
    dojo, _, _ = wounded("goal = 'survival'\nprotection = 0")
    assert dojo.match.roster.enter("Late").hp == 0


@pytest.mark.parametrize("rules", ["teams = true", "teams = true\ngoal = 'survival'"])
def test_teams_are_even_soon_after_leavers_and_nobody_is_healed_by_the_move(rules):
    dojo = Dojo(rules)
    fighters = dojo.enter(*[None] * 6)
    for fighter in fighters:
        dojo.match.record(facts.Hurt(0, fighter.id, 0, 40))
    for leaver in fighters[3::2]:
        dojo.match.roster.leave(leaver)
    dojo.wait(5000)
    left = dojo.world.fighters.values()
    assert Counter(fighter.team for fighter in left) == {1: 2, 2: 2}
    assert {fighter.hp for fighter in left} == {40}
    assert fighters[4].team == 2  # the last to have come


def test_someone_who_comes_back_keeps_their_team_and_a_later_arrival_moves():
    dojo = Dojo("teams")
    first, _, _, returner = dojo.enter(*[None] * 4)
    dojo.match.roster.leave(returner, may_return=True)
    (later,) = dojo.enter(None)
    dojo.match.roster.leave(first)
    back = dojo.match.roster.come_back(returner)
    dojo.wait(5000)
    assert (back.team, later.team) == (2, 1)


def test_a_dash_over_a_pickup_takes_it():
    dojo = Dojo("dash_distance = 10\ndash_time = 0.1", arena_with(shield=[(2, 0)]))
    (fighter,) = dojo.enter((0, 0))
    dojo.dash(fighter, 9, 0)
    dojo.wait(200)
    assert [fact.at for fact in dojo.seen(facts.PickedUp)] == [12]


def test_a_round_without_a_countdown_restores_the_pickups():
    dojo = Dojo("goal = 'survival'\ncountdown = 0\nprotection = 0", arena_with(haste=[(5, 5)]))
    winner, loser = dojo.enter((5, 5), None)
    dojo.wait(10)
    assert dojo.world.pickups_back == [15_000]
    dojo.knock_out(winner, loser)
    dojo.wait(ROUND_PAUSE)
    assert (dojo.world.round, dojo.world.pickups_back) == (2, [0])


@pytest.mark.parametrize(
    "rules",
    [
        "time_limit = 6\nresults_time = 0.5\ncountdown = 0.25\nwalk_speed = 20",
        "goal = 'survival'\nring_delay = 0\nring_time = 3\nring_damage = 35\ncountdown = 0",
        "teams = true\nwind_up = 0.2\nhealth = 50\nrespawn_time = 0.1\nscore_limit = 3\nresults_time = 0.5",
    ],
)
def test_any_step_plays_the_same(rules):
    spots = [(x, y) for x in range(-8, 9, 4) for y in range(-8, 9, 4)]
    arena = arena_with(health=spots[::4], haste=spots[1::4], shield=spots[2::4], pierce=spots[3::4])

    def play(step):
        dice, happened = random.Random(1), []
        match = Match(itertools.repeat((parse_rules(f"pickup_respawn = 1\n{rules}"), arena)), 1)
        fighters = [match.roster.enter("Fighter") for _ in range(4)]
        for second in range(0, 30_000, 1000):
            for fighter in fighters:
                at, place = second + dice.randrange(900), to_steps(dice.uniform(-9, 9), dice.uniform(-9, 9))
                match.order(fighter, dice.choice([Walk(at, place), Attack(at, *place, at), Dash(at, *place)]))
            for now in [*range(second + step, second + 1000, step), second + 1000]:
                happened += match.advance(now)
        return happened

    fine = play(1)
    assert {facts.PickedUp, facts.PhaseChanged} <= set(map(type, fine))
    assert play(33) == play(250) == play(1000) == fine
