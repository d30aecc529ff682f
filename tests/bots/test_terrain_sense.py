"""Bots keep out of the arena's dangers, and use them."""

from game.bots.perception import Perception
from game.sim import facts
from game.sim.facts import Cause
from tests.support.bouts import Gym
from tests.support.dojo import arena_with

MONKS = 'version = 2\nprotection = 0\nscore_limit = 99\ncharacters = ["monk"]'


def test_a_bot_crosses_a_field_of_vents_for_a_minute_and_is_seldom_burnt():
    vents = [(x, y) for x in range(-7, 8) for y in range(-7, 8) if (x // 2 + y // 2) % 2]
    gym = Gym(MONKS, arena_with(vent=vents))
    gym.play(60)
    assert len(gym.seen(facts.Walked)) > 10
    assert len(gym.seen(facts.Hurt)) <= 4  # one that takes no care has 10 or more


def test_a_bot_runs_from_a_lit_keg():
    gym = Gym(MONKS, arena_with(keg=[(1, 0)]))
    gym.put(gym.bots[0], 0, 0)
    gym.match.props.strike_at((1, 0), 0)
    gym.play(2)
    assert gym.world.arena.changed and not gym.seen(facts.Hurt)


def test_a_bot_lights_the_keg_that_an_enemy_stands_beside():
    gym = Gym(MONKS, arena_with(keg=[(3, 1)], water=[(0, y) for y in range(-10, 10)]))
    (victim,) = gym.enter((4, 2))
    gym.put(gym.bots[0], -3, 1)
    gym.play(5)
    assert [hit.id for hit in gym.facts if getattr(hit, "cause", None) is Cause.BLAST] == [victim.id]


def test_a_bot_takes_a_spring_that_shortens_its_way():
    gym = Gym(MONKS, arena_with(spring=[(-2, 0)], wall=[(0, y) for y in range(-9, 10)]))
    assert Perception(gym.world).route((-4, 0), (6, 0)) == [(-2, 0)]
    assert len(Perception(gym.world).route((6, 0), (-4, 0))) > 1
