"""Bots in sumo keep their footing, recover, and finish a match."""

import math

import pytest

from game.bots import BotManager, Level
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import Arc
from game.sim.facts import Phase
from tests.support.dojo import TICK, Dojo


def play(dojo, bots, time):
    end = dojo.now + time
    while dojo.now < end and dojo.world.phase is Phase.FIGHT:
        bots.act(dojo.now)
        dojo.wait(TICK)


@pytest.mark.parametrize("arena", [*load_rules("sumo").arenas, "temple", "market", "bamboo"])
@pytest.mark.parametrize("seed", [1, 21, 24])
def test_a_bot_keeps_off_the_cracks_until_the_last_ground(arena, seed):
    dojo = Dojo("sumo", arena)
    bots = BotManager(dojo.match, Level.NORMAL, seed)
    bot = bots.enter()
    play(dojo, bots, 44_000)
    assert bot.hp and dojo.now >= 44_000


@pytest.mark.parametrize(("denied", "survives"), [((), True), (("objective",), False)])
def test_a_bot_that_is_thrown_off_dashes_back_and_takes_the_inside(denied, survives):
    dojo = Dojo("sumo", "pinnacle")
    bots = BotManager(dojo.match, Level.HARD, 1)
    bot, (_,) = bots.enter("dancer", denied=denied), dojo.enter((-5, 0))
    dojo.put(bot, 9, 0)
    dojo.match.impacts.land(bot, 0, Arc(damage=50), facts.Cause.OTHER, (1, 0))
    play(dojo, bots, 3000)
    assert bool(bot.hp) == survives
    assert not survives or math.hypot(*dojo.where(bot)) < 6


@pytest.mark.parametrize("arena", load_rules("sumo").arenas)
def test_bots_win_a_round_by_throwing_each_other_off(arena):
    dojo = Dojo("sumo", arena)
    bots = BotManager(dojo.match, Level.HARD, 1)
    bots.fill(4)
    play(dojo, bots, 46_000)
    assert dojo.world.winner and sum(bool(fall.by) for fall in dojo.seen(facts.KnockedOut)) >= 3
