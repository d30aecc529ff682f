"""Bots at the shrine and with the scrolls. docs/balance.md has the figures of longer runs."""

import math
from collections import Counter
from unittest.mock import ANY

import pytest

from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import Slot
from game.sim.modes.hill import SHRINE_RADIUS
from game.sim.units import to_steps
from game.tools.sandbox import Sandbox
from game.tools.simulate_stillness import Stillness
from tests.support.bouts import Gym, challenger_wins
from tests.support.dojo import arena_with

SETUPS = [(mode, arena) for mode in ("hill", "flag") for arena in load_rules(mode).arenas]
HILL_OF_MONKS = """version = 2
goal = "hill"
protection = 0
characters = ["monk", "dummy"]
[character.dummy]
health = 1000
attack = { parts = [{ kind = "wall" }] }"""


@pytest.mark.parametrize(("mode", "arena"), [*SETUPS, ("hill-solo", "temple"), ("flag", "market")])
def test_bots_score_and_none_is_stuck_for_three_seconds(mode, arena):
    box = Sandbox(mode, arena, bots=6, bot_level="hard", seed=5)
    world, stillness = box.match.world, Stillness(box.match)
    while not box.finished and (box.time < 40 or not any(world.mode.scores(world).values())):
        box.step(0.2)
        stillness.look()
    assert stillness.longest < 3
    assert any(world.mode.scores(world).values())


def test_a_melee_bot_walks_round_the_water_between_it_and_its_enemy():
    gym = Gym("version = 2\nprotection = 0", arena_with(water=[(1, y) for y in range(-3, 4)]), bots=0)
    bot = gym.crew.enter("swordsman", denied=("dash", "skill"))
    gym.put(bot, 0, 0)
    gym.enter_as(panda=(2, 0))
    assert any(bot.position(gym.now)[0] > 1.5 for _ in gym.playing(2.5))


def test_bots_steal_pass_stop_carriers_and_return_scrolls():
    box = Sandbox("flag", "bridges", bots=6, bot_level="hard", seed=2)
    box.step(90)
    feats = sum(box.match.impacts.tallies.values(), Counter())
    news = (fact for _, tick in box.match.tape for fact in tick if type(fact) is facts.Announced)
    assert feats["captures"] and feats["passes"] and feats["rescues"]
    assert any(fact.what == "scroll-returned" and fact.by for fact in news)


def test_a_team_of_three_leaves_one_at_home():
    box = Sandbox("flag", "canal", bots=6, bot_level="hard", seed=2)
    box.step(7)
    world = box.match.world
    gaps = [
        math.dist(f.position(box.match.now), world.mode.stand(world, f.team)) for f in world.fighters.values()
    ]
    assert sum(gap < 7 for gap in gaps) == 2


@pytest.mark.parametrize("mode", ["hill", "flag"])
def test_a_team_that_only_fights_loses(mode):
    assert challenger_wins(1, mode=mode, challenger="hard", denied=("objective",)) == 0


def test_a_bot_returns_a_scroll_that_a_nearer_person_ignores():
    gym = Gym("flag", arena_with(stand_1=[(-8, 0)], stand_2=[(8, 0)]), bots=1)
    thief, _ = gym.enter((-8, 0), (-5, 1.2))
    gym.put(gym.bots[0], -8, 7)
    gym.wait(1)
    gym.match.record(facts.Sprung(gym.now, thief.id, *to_steps(-5, 0)))
    gym.wait(600)
    gym.match.roster.leave(thief)
    gym.play(4)
    assert facts.Announced(ANY, "scroll-returned", gym.bots[0].id, 1) in gym.seen(facts.Announced)


def test_a_bot_at_the_shrine_fights_in_short_steps_and_does_not_charge_off():
    inside = []
    for seed in range(4):
        gym = Gym(HILL_OF_MONKS, arena_with(shrine=[(0, 0), (8, 8), (-8, -8)]), bots=0, seed=seed)
        gym.put(bot := gym.crew.enter("monk"), 0, 0)
        gym.enter_as(dummy=(5, 0))
        inside += [math.hypot(*bot.position(gym.now)) < SHRINE_RADIUS.default for _ in gym.playing(8)]
    assert sum(inside) > 0.95 * len(inside)


def test_a_bot_blinks_across_the_shrine_and_leaves_its_caltrops_there():
    gym = Gym(HILL_OF_MONKS.replace("monk", "ninja"), arena_with(shrine=[(0, 0), (8, 8), (-8, -8)]), bots=0)
    gym.put(bot := gym.crew.enter("ninja"), 0, 0)
    gym.enter_as(dummy=(1, 0))
    bot.charge = bot.character.special.charge
    assert all(math.hypot(*bot.position(gym.now)) < SHRINE_RADIUS.default for _ in gym.playing(2))
    assert any(used.slot is Slot.SPECIAL for used in gym.seen(facts.Used))
