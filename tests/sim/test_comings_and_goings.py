"""Whatever is under way, anyone may leave, come back or change character, and the match goes on."""

import math
import random

import pytest

from game.bots import BotManager
from game.common.choices import Level
from game.sim import facts
from game.sim.arena.file import parse_arena
from game.sim.catalogue import RULE_SETS, Rotation, load_rules
from game.sim.match import Match
from game.sim.orders import Walk
from game.sim.units import to_steps
from game.sim.world import World
from tests.support.dojo import Dojo


def churn(mode, seed, seconds):
    """Returns the server's world, and a client's that has followed its facts."""
    match, dice = Match(Rotation([mode]), seed, running=True), random.Random(seed)
    bots, copy, away = BotManager(match, Level.HARD, seed), World(), []
    for now in range(50, seconds * 1000, 50):
        if dice.random() < 0.1:
            bots.fill(dice.randrange(2, 9))
        people = [fighter for fighter in match.world.contestants if not fighter.bot]
        if (luck := dice.random()) < 0.03 and len(people) < 4:
            match.roster.enter(f"P{now}", look=dice.randrange(6)).lag = dice.choice((0, 350))
        elif luck < 0.05 and people:
            away.append(dice.choice(people))
            match.roster.leave(away[-1], may_return=True)
        elif luck < 0.06 and away:
            match.roster.come_back(away.pop())
        bots.act(now)
        for fact in match.advance(now):
            copy.apply(fact)
    return match.world, copy


@pytest.mark.parametrize("mode", RULE_SETS)
def test_a_match_survives_comings_and_goings(mode):
    world, copy = churn(mode, 1, 20)
    assert world.fighters
    assert {f.id: f.hp for f in copy.fighters.values()} == {f.id: f.hp for f in world.fighters.values()}


def test_a_projectile_goes_with_a_thrower_who_leaves_as_it_arrives():
    rules = (
        'version = 2\nprotection = 0\ncharacter.thrower.attack.parts = [{ kind = "projectile", damage = 10 }]'
    )
    outcomes = set()
    for leaves_after in range(0, 700, 5):
        dojo = Dojo(rules)
        thrower, _ = dojo.enter_as(thrower=(0, 0), master=(3, 0))
        dojo.attack(thrower, 5, 0)
        dojo.wait(leaves_after)
        dojo.match.roster.leave(thrower)
        hurt_before = bool(dojo.seen(facts.Hurt))
        dojo.wait(700)
        assert bool(dojo.seen(facts.Hurt)) == hurt_before
        outcomes.add(hurt_before)
    assert outcomes == {False, True}


def test_a_friend_who_leaves_waves_on_the_way_to_a_pickup_takes_nothing():
    arena = parse_arena("SS..D...\n" + "........\n" * 7)
    match = Match([(load_rules("waves"), arena)], 1, running=True)
    pickup = arena.pickups[0][:2]
    friends = match.roster.enter("Ann"), match.roster.enter("Bo")
    nearer, further = sorted(friends, key=lambda fighter: math.dist(fighter.position(0), pickup))
    for fighter in friends:
        match.order(fighter, Walk(0, to_steps(*pickup)))
    match.advance(1)
    match.roster.leave(further)
    assert [fact.id for fact in match.advance(2000) if type(fact) is facts.PickedUp] == [nearer.id]
