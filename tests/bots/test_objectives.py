"""Bots at the shrine and with the scrolls. docs/balance.md has the figures of longer runs."""

import math
from collections import Counter
from unittest.mock import ANY

import pytest

from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.facts import Phase
from game.sim.units import to_steps
from game.tools.sandbox import Sandbox
from tests.support.bouts import Gym, challenger_wins
from tests.support.dojo import arena_with

SETUPS = [(mode, arena) for mode in ("hill", "flag") for arena in load_rules(mode).arenas]


@pytest.mark.parametrize(("mode", "arena"), [*SETUPS, ("hill-solo", "temple"), ("flag", "market")])
def test_bots_score_and_none_is_stuck_for_three_seconds(mode, arena):
    box = Sandbox(mode, arena, bots=6, bot_level="hard", seed=5)
    world, rested = box.match.world, {}
    while box.time < 50 and not box.finished:
        box.step(0.25)
        for fighter in world.fighters.values():
            here = fighter.position(box.match.now)
            place, since = rested.get(fighter.id, (here, box.time))
            moved = math.dist(here, place) > 0.5 or not fighter.hp or world.phase is not Phase.FIGHT
            rested[fighter.id] = (here, box.time) if moved else (place, since)
            assert moved or box.time - since < 3
    assert any(world.mode.scores(world).values())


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
