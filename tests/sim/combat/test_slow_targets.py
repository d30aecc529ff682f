"""A hit waits until a target on a slow link has been shown the attack."""

import pytest

from game.sim import facts, orders
from game.sim.combat.lag_compensation import LONGEST_HIT_DELAY
from game.sim.units import milliseconds, to_steps
from tests.support.dojo import Dojo, arena_with

RULES = """version = 2
protection = 0
character.thrower.attack = { wind_up = 0.2, parts = [{ kind = "projectile", damage = 10 }] }
character.striker.attack = { wind_up = 0.2, parts = [{ kind = "arc", damage = 10 }] }
"""
ATTACKERS = pytest.mark.parametrize("character", ["thrower", "striker"])
REWIND = 225  # ms


def point_blank(character, lag):
    """Runs until just after the attack has touched."""
    dojo = Dojo(RULES)
    attacker, target = dojo.enter_as(**{character: (0, 0)}, master=(0.8, 0))
    target.lag = lag
    dojo.wait(1000)
    dojo.attack(attacker, 5, 0)
    dojo.wait(milliseconds(attacker.character.attack.wind_up) + 26)
    assert dojo.now < 1000 + LONGEST_HIT_DELAY
    return dojo, attacker, target


@ATTACKERS
@pytest.mark.parametrize("lag", [0, LONGEST_HIT_DELAY])
def test_an_undefended_hit_lands_once_when_it_has_been_shown(character, lag):
    dojo, _, _ = point_blank(character, lag)
    assert bool(dojo.seen(facts.Hurt)) == (not lag)
    dojo.wait(1000 + LONGEST_HIT_DELAY - dojo.now)
    assert len(dojo.seen(facts.Hurt)) == 1


@ATTACKERS
@pytest.mark.parametrize(("defend", "verdict"), [(Dojo.dash, facts.Dodged), (Dojo.guard, facts.Parried)])
def test_a_defence_that_is_begun_meanwhile_counts(character, defend, verdict):
    dojo, attacker, target = point_blank(character, LONGEST_HIT_DELAY)
    defend(dojo, target, -5, 0)
    dojo.wait(600)
    assert dojo.seen(verdict) and target.hp == target.character.health
    is_punished = attacker.hp < attacker.character.health or attacker.ends("stun") > 0
    assert is_punished == (verdict is facts.Parried)


@ATTACKERS
@pytest.mark.parametrize("who", [0, 1])
def test_a_waiting_hit_is_dropped_if_either_leaves(character, who):
    dojo, *fighters = point_blank(character, LONGEST_HIT_DELAY)
    dojo.match.record(facts.Left(dojo.now, fighters[who].id))
    dojo.wait(600)
    assert not dojo.seen(facts.Hurt)


@pytest.mark.parametrize(("defend", "verdict"), [(Dojo.dash, facts.Dodged), (Dojo.guard, facts.Parried)])
def test_a_defence_counts_in_the_very_millisecond_of_the_blow(defend, verdict):
    dojo = Dojo(RULES)
    attacker, target = dojo.enter_as(striker=(0, 0), master=(0.8, 0))
    target.lag = LONGEST_HIT_DELAY
    dojo.attack(attacker, 5, 0)
    dojo.wait(200)
    defend(dojo, target, -5, 0)
    dojo.wait(600)
    assert dojo.seen(verdict) and not dojo.seen(facts.Hurt)


def stunned_unseen(character, lag, before=lambda dojo, target: None):
    """The target is stunned 150 ms into the wind-up."""
    dojo = Dojo(RULES)
    attacker, target = dojo.enter_as(**{character: (0, 0)}, master=(0.8, 0))
    target.lag = lag
    dojo.wait(1000)
    dojo.attack(attacker, 5, 0)
    dojo.wait(140)
    before(dojo, target)
    dojo.wait(10)
    dojo.match.impacts.stun(target, 900)
    return dojo, target


@ATTACKERS
@pytest.mark.parametrize("defend", [Dojo.dash, Dojo.guard])
@pytest.mark.parametrize("lag", [0, 100, LONGEST_HIT_DELAY])
def test_a_defence_counts_only_until_the_news_of_a_stun_can_have_arrived(character, defend, lag):
    dojo, target = stunned_unseen(character, lag)
    dojo.wait(40)
    defend(dojo, target, -5, 0)
    dojo.wait(600)
    assert bool(dojo.seen(facts.Hurt)) == (lag < LONGEST_HIT_DELAY)
    assert not dojo.seen(facts.Dashed) and not dojo.seen(facts.Guarded)


@ATTACKERS
@pytest.mark.parametrize("lag", [0, LONGEST_HIT_DELAY])
def test_a_parry_outlasts_a_stun_that_its_player_has_yet_to_see(character, lag):
    dojo, _ = stunned_unseen(character, lag, lambda dojo, target: dojo.guard(target, -5, 0))
    dojo.wait(600)
    assert bool(dojo.seen(facts.Hurt)) == (not lag)


def test_a_dash_that_is_cooling_down_spares_nobody_who_is_stunned():
    def cool_down(dojo, target):
        target.dash_ready = dojo.now + 900

    dojo, target = stunned_unseen("striker", LONGEST_HIT_DELAY, cool_down)
    dojo.dash(target, -5, 0)
    dojo.wait(600)
    assert dojo.seen(facts.Hurt)


@pytest.mark.parametrize("character", ["thrower", "lobber"])
@pytest.mark.parametrize(("lag", "speed", "is_hurt"), [(0, 1, True), (350, 1, False), (350, 0, True)])
def test_a_sidestep_counts_though_a_stun_on_its_way_has_stopped_it(character, lag, speed, is_hurt):
    area = '{ kind = "area", range = 1.5, radius = 0.6, delay = 0.1, damage = 10 }'
    dojo = Dojo(f"{RULES}character.lobber.attack = {{ wind_up = 0.15, parts = [{area}] }}")
    attacker, target = dojo.enter_as(**{character: (0, 0)}, master=(1.5, 0))
    target.lag = lag
    dojo.wait(1000)
    dojo.attack(attacker, 1.5, 0)
    dojo.walk(target, (1.5, 5 * speed))
    dojo.wait(30)
    dojo.match.impacts.stun(target, 900)
    dojo.wait(800)
    assert bool(dojo.seen(facts.Hurt)) == is_hurt


@pytest.mark.parametrize(("lag", "lands"), [(0, False), (LONGEST_HIT_DELAY, True)])
def test_a_blow_is_struck_from_where_its_striker_was_drawn(lag, lands):
    shove = '{ wind_up = 0, parts = [{ kind = "arc", damage = 1, push = 6 }] }'
    dojo = Dojo(f"{RULES}character.shover.attack = {shove}")
    striker, shover = dojo.enter_as(striker=(0, 0), shover=(1, 0))
    striker.lag = lag
    dojo.wait(1000)
    dojo.attack(shover, -5, 0)
    dojo.wait(lag)
    dojo.attack(striker, 5, 0)
    dojo.wait(600)
    assert dojo.seen(facts.KnockedBack) and (shover.hp < shover.character.health) == lands


def slow_duel(rules="", arena="field", **places):
    """The last of the fighters is on a slow link."""
    dojo = Dojo(RULES + rules, arena)
    *_, slow = fighters = dojo.enter_as(**places)
    slow.lag = LONGEST_HIT_DELAY
    dojo.wait(1000)
    return dojo, *fighters


def is_whole(fighter):
    return fighter.hp == fighter.character.health


def test_a_sidestep_counts_though_it_is_ordered_after_a_stun_that_is_on_its_way():
    dojo, thrower, target = slow_duel(thrower=(0, 0), master=(2.5, 0))
    dojo.attack(thrower, 5, 0)
    dojo.wait(60)
    dojo.match.impacts.stun(target, 900)
    dojo.walk(target, (2.5, 5))
    dojo.wait(800)
    assert dojo.where(target) == (2.5, 0) and is_whole(target)


@pytest.mark.parametrize("stunned_first", [False, True])
def test_a_leap_passes_through_attacks_though_a_stun_on_its_way_has_kept_it_down(stunned_first):
    leap = '{ wind_up = 0.1, parts = [{ kind = "movement", range = 1, time = 0.5, leap = true }] }'
    rules = f"character.leaper.attack = {leap}"
    dojo, striker, leaper = slow_duel(rules, striker=(0, 0), leaper=(1, 0))
    steps = [lambda: dojo.attack(leaper, 1, 5), lambda: dojo.match.impacts.stun(leaper, 900)]
    dojo.attack(striker, 5, 0)
    for step in reversed(steps) if stunned_first else steps:
        dojo.wait(30)
        step()
    dojo.wait(800)
    assert dojo.where(leaper) == (1, 0) and is_whole(leaper)


def test_a_fighter_can_be_hit_where_a_pull_that_its_player_foresaw_has_put_it():
    chain = '{ wind_up = 0.4, parts = [{ kind = "projectile", speed = 20, range = 8, pull = 6, stun = 1 }] }'
    dojo, puller, thrower, target = slow_duel(
        f"character.puller.attack = {chain}", puller=(0, 0), thrower=(1.2, 2), master=(3.5, 0)
    )
    dojo.attack(puller, 5, 0)
    dojo.wait(480)
    dojo.attack(thrower, 1.2, 0)
    dojo.wait(800)
    assert thrower.id in {hurt.by for hurt in dojo.seen(facts.Hurt) if hurt.id == target.id}


def test_a_parry_counts_where_it_was_drawn_though_a_stun_has_put_off_the_touch():
    dojo, thrower, target = slow_duel("guard_pace = 1", thrower=(0, 0), master=(5.5, 0))
    dojo.attack(thrower, 5, 0)
    dojo.wait(245)
    dojo.walk(target, (0, 0))
    dojo.guard(target, 0, 0)
    dojo.wait(10)
    dojo.match.impacts.stun(target, 900)
    dojo.wait(800)
    assert is_whole(target)


def test_a_dash_out_of_a_guard_counts_in_the_frame_of_the_touch():
    dojo, thrower, target = slow_duel(thrower=(0, 0), master=(0.8, 0))
    dojo.guard(target, 0, 0)
    dojo.wait(201)
    dojo.attack(thrower, 5, 0)
    dojo.wait(205)
    dojo.dash(target, 0.8, 5)
    dojo.wait(600)
    assert dojo.seen(facts.Dodged) and not dojo.seen(facts.Blocked)


@pytest.mark.parametrize(("guard_toward", "parries"), [((-5, 0), True), ((5, 0), False)])
def test_a_guard_stops_a_blow_from_where_its_player_draws_a_striker_who_runs_past(guard_toward, parries):
    dojo, striker, target = slow_duel(
        "character.striker.walk_speed = 10", striker=(-0.1, -5.75), master=(0, 0)
    )
    dojo.walk(striker, (-0.1, 9))
    dojo.wait(600)
    dojo.attack(striker, 0, -5)
    dojo.wait(150)
    dojo.guard(target, *guard_toward)
    dojo.wait(600)
    assert bool(dojo.seen(facts.Parried)) == parries and is_whole(target) == parries


def strike_rewound(dojo, striker, x, y):
    dojo.give(striker, orders.Attack(dojo.now, *to_steps(x, y), dojo.now - REWIND), REWIND)


def test_a_blow_lands_from_where_a_push_has_put_its_striker_since_that_may_be_drawn_already():
    shove = '{ wind_up = 0, parts = [{ kind = "arc", damage = 1, push = 4 }] }'
    dojo, shover, target, striker = slow_duel(
        f"character.shover.attack = {shove}", shover=(-1, 0), master=(5.5, 0), striker=(0, 0)
    )
    dojo.attack(shover, 5, 0)
    dojo.wait(LONGEST_HIT_DELAY + 60)
    dojo.attack(striker, 9, 0)
    dojo.wait(600)
    assert not is_whole(target)


@pytest.mark.parametrize(("protected_for", "lands"), [(25, True), (60, False)])
def test_a_blow_lands_if_protection_ends_by_the_frame_that_shows_it(protected_for, lands):
    dojo, target, striker = slow_duel(master=(1, 0), striker=(0, 0))
    seen = dojo.now + 200 - REWIND
    dojo.match.record(facts.Affected(0, target.id, "protection", seen + protected_for))
    strike_rewound(dojo, striker, 5, 0)
    dojo.wait(600)
    assert is_whole(target) != lands


def test_a_grab_is_not_wasted_on_someone_who_has_spawned_since_what_its_player_saw():
    grab = '{ wind_up = 0.2, parts = [{ kind = "arc", range = 3, grab = true, damage = 10 }] }'
    dojo, newcomer, target, grabber = slow_duel(
        f"character.grabber.attack = {grab}", master=(9, 9), monk=(2, 0), grabber=(0, 0)
    )
    strike_rewound(dojo, grabber, 5, 0)
    dojo.wait(100)
    dojo.put(newcomer, 1, 0)
    dojo.wait(600)
    assert is_whole(newcomer) and not is_whole(target)


@pytest.mark.parametrize(("hidden_for", "lands"), [(6, True), (40, False)])
def test_a_blow_lands_on_a_target_who_rounds_a_corner_within_the_drift_of_the_clocks(hidden_for, lands):
    dojo, target, striker = slow_duel(arena=arena_with(wall=[(1, 0)]), monk=(2, 0), striker=(0, 0.5))
    speed = target.character.walk_speed / 1000
    dojo.walk(target, (2, 5))
    dojo.wait(round(0.5 / speed) - hidden_for + REWIND - 200)
    strike_rewound(dojo, striker, 5, 0.5)
    dojo.wait(600)
    assert is_whole(target) != lands
