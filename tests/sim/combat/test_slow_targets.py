"""A hit waits until a target on a slow link has been shown the attack."""

import pytest

from game.sim import facts
from game.sim.combat.lag_compensation import LONGEST_HIT_DELAY
from game.sim.units import milliseconds
from tests.support.dojo import Dojo

RULES = """version = 2
protection = 0
character.thrower.attack = { wind_up = 0.2, parts = [{ kind = "projectile", damage = 10 }] }
character.striker.attack = { wind_up = 0.2, parts = [{ kind = "arc", damage = 10 }] }
"""
ATTACKERS = pytest.mark.parametrize("character", ["thrower", "striker"])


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
    dojo, target = stunned_unseen("striker", LONGEST_HIT_DELAY)
    target.dash_ready = dojo.now + 900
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
