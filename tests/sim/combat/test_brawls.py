"""Whatever six characters do to each other: every copy of the world agrees, and no rule is bent."""

import random
from collections import Counter

import pytest

from game.sim import facts, motion
from game.sim.arena.file import parse_arena
from game.sim.combat.characters import BUILT_IN, Slot
from game.sim.orders import Attack, Choose, Dash, Guard, Walk
from game.sim.units import to_steps
from game.sim.world import World
from net.wires.schema import Registry
from tests.support.dojo import Dojo, state

CODEC = Registry(facts.Fact)
ARENA = parse_arena(
    "\n".join(
        [
            "S........S",
            "..#....P..",
            "....~~....",
            ".H..__..O.",
            "..........",
            "...##...D.",
            ".F........",
            "1........2",
        ]
    )
)
RULES = """version = 2
respawn_time = 0.5
protection = 0.2
time_limit = 20
results_time = 0.5
countdown = 0.5
"""


def brawl(seed, step=33):
    """Yields the dojo and the new facts. The orders are the same at any step."""
    dojo, dice = Dojo(RULES + "teams = true" * (seed % 2), ARENA, seed=seed), random.Random(seed)
    fighters = dojo.enter_as(**dict.fromkeys(BUILT_IN, (0, 0)))
    dojo.match.roster.start_round()
    for start in range(0, 30_000, 200):
        for fighter in fighters:
            at, (x, y) = start + dice.randrange(200), dojo.where(dice.choice(fighters))
            aim = to_steps(x + dice.uniform(-1, 1), y + dice.uniform(-1, 1))
            attacks = [Attack(at, *aim, at - 100, slot) for slot in Slot]
            others = [Dash(at, *aim), Guard(at, *aim, dice.random() < 0.3), Choose(at, dice.choice(BUILT_IN))]
            dojo.match.order(fighter, dice.choice([*attacks, *attacks, *[Walk(at, aim)] * 4, *others]), 100)
        for now in [*range(start + step, start + 200, step), start + 200]:
            yield dojo, dojo.match.advance(now)


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_agrees_from_whenever_it_joins(seed):
    copies, kinds = [World()], Counter()
    for number, (dojo, news) in enumerate(brawl(seed)):
        kinds.update(map(type, news))
        for fact in news:
            received = CODEC.decode(CODEC.encode(fact))
            for copy in copies:
                copy.apply(received)
        if number % 40 == 0:
            assert all(state(copy, dojo.now) == state(dojo.world, dojo.now) for copy in copies)
            keyframe = [CODEC.decode(CODEC.encode(fact)) for fact in dojo.world.describe(dojo.now)]
            copies[1:] = [World.from_facts(keyframe)]
    assert {facts.Used, facts.Hurt, facts.KnockedOut, facts.Affected, facts.Tallied} <= kinds.keys()


@pytest.mark.parametrize("seed", range(4, 8))
def test_nobody_ends_up_in_a_wall_or_above_full_health(seed):
    for dojo, _ in brawl(seed):
        for fighter in dojo.world.fighters.values():
            assert 0 <= fighter.hp <= fighter.character.health
            if fighter.hp and motion.leg_at(fighter.track, dojo.now).gait is not motion.Gait.LEAP:
                assert dojo.world.arena.tile_at(*dojo.where(fighter)) in dojo.world.arena.base.floor


def test_any_step_plays_the_same():
    fine, coarse = ([fact for _, news in brawl(1, step) for fact in news] for step in (7, 200))
    assert fine == coarse
