"""Whatever orders arrive, however fast: nothing is gained, and every copy of the world agrees."""

import itertools
import math
import random
from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from game.sim import facts
from game.sim.arena.grid import CLEARANCE
from game.sim.catalogue import ARENAS_WITH_COVER
from game.sim.facts import KNOCK_TIME
from game.sim.motion import Gait, leg_at
from game.sim.moves import SLIDE
from game.sim.orders import Attack, Dash, Respawn, Walk
from game.sim.units import FAR, MOST_WAYPOINTS, RADIUS, STEPS, milliseconds, to_steps
from game.sim.world import World
from net.wires.schema import Registry
from tests.support.dojo import Dojo, arena_with, state

CODEC = Registry(facts.Fact)
ROUNDING = 2 / STEPS
BRISK = "countdown = 0.3\nresults_time = 0.5\nrespawn_time = 0.2\nprotection = 0.1\npickup_respawn = 1\n"
RULES = [
    "classic",
    BRISK + "score_limit = 2\nhealth = 50\nhaste_time = 1",
    BRISK + "teams = true\nwind_up = 0.2\nattack_on_the_move = 'continue'\ntime_limit = 5",
    BRISK + "goal = 'survival'\nring_delay = 0\nring_time = 4\nring_damage = 50\nscore_limit = 2",
    BRISK
    + "walk_speed = 20\nattack_time = 0.1\ndash_cooldown = 0.2\n"
    + "dash_distance = 10\nknock_back = 5\nhealth = 999",
]
CLUTTER = arena_with(
    wall=[(2, 0), (2, 1), (3, 2), (-2, -2), (-1, -3)],
    water=[(0, 3), (-1, 3)],
    ice=[(0, 0), (1, 0), (0, 1)],
    haste=[(-1, 0), (1, 2)],
    pierce=[(1, 1)],
    shield=[(0, -1)],
    health=[(1, -1)],
)

coordinates = st.integers(-5 * STEPS, 5 * STEPS) | st.integers(-2 * FAR * STEPS, 2 * FAR * STEPS)
instants = st.integers(0, 6000) | st.integers(0, 2**48)
any_order = st.one_of(
    st.builds(Walk, instants, st.lists(coordinates, max_size=2 * MOST_WAYPOINTS).map(tuple)),
    st.builds(Attack, instants, coordinates, coordinates, instants),
    st.builds(Dash, instants, coordinates, coordinates),
    st.builds(Respawn, instants),
)


def eager_order(dice, dojo):
    """On time and aimed at someone, since most arbitrary orders are refused or miss."""
    x, y = dojo.where(dice.choice(list(dojo.world.fighters.values())))
    beside = to_steps(x + dice.uniform(-3, 3), y + dice.uniform(-3, 3))
    now = dojo.now
    attack = Attack(now, *to_steps(x, y), now - dice.randrange(200))
    return dice.choice(
        [Walk(now, beside), Walk(now, beside), attack, attack, Dash(now, *beside), Respawn(now)]
    )


def riot(rules, arena, seed, absurd):
    """Three fighters send a hail of orders. Yields the dojo, the new facts and the orders given so far."""
    dojo, dice, given_by = Dojo(rules, arena), random.Random(seed), Counter()
    fighters = dojo.enter(*[(0, 0) if arena is CLUTTER else None] * 3)
    script = [None] * 150 + absurd
    dice.shuffle(script)
    for order in script:
        fighter = dice.choice(fighters)
        dojo.match.order(fighter, order or eager_order(dice, dojo), rewind=200)
        given_by[fighter.id] += 1
        yield dojo, dojo.match.advance(dojo.now + dice.choice([0, 0, 1, 7, 33, 33, 120])), given_by
    while any(map(dojo.match.orders_waiting, fighters)):
        yield dojo, dojo.match.advance(dojo.now + 100), given_by


riots = st.tuples(
    st.sampled_from(RULES),
    st.just(CLUTTER) | st.sampled_from(ARENAS_WITH_COVER),
    st.integers(0, 2**32),
    st.lists(any_order, max_size=12),
)


def depth_in_walls(arena, x, y):
    column, row = arena.tile_at(x, y)
    around = itertools.product(
        range(max(column - 1, 0), min(column + 2, arena.width)),
        range(max(row - 1, 0), min(row + 2, arena.height)),
    )
    centres = [arena.centre(tile) for tile in around if tile not in arena.floor]
    outside = max(abs(x) - arena.half_width, abs(y) - arena.half_height)
    return max([outside] + [0.5 + CLEARANCE - max(abs(x - cx), abs(y - cy)) for cx, cy in centres])


@settings(max_examples=30)
@given(riots)
def test_no_orders_gain_speed_or_pass_a_wall(setting):
    before, then = {}, 0
    for dojo, _, _ in riot(*setting):
        rules, now = dojo.rules, dojo.now
        bursts = {
            Gait.DASH: SLIDE * rules.dash_distance / milliseconds(rules.dash_time),
            Gait.KNOCKED: SLIDE * rules.knock_back / KNOCK_TIME,
        }
        for f in dojo.world.fighters.values():
            life, place = before.get(f.id, (None, None))
            before[f.id] = f.spawned_at, f.position(now)
            if life != f.spawned_at or life == then:
                continue
            for at in range(then, now, 10):
                later = min(at + 10, now)
                gaits = {leg_at(f.track, instant).gait for instant in range(at, later)}
                haste = rules.haste_factor if f.effects.get("haste", (0, 0))[1] > at else 1
                speed = max(bursts.get(gait, rules.walk_speed * haste / 1000) for gait in gaits)
                last, place = place, f.position(later)
                assert math.dist(last, place) <= speed * (later - at) + 2 * ROUNDING
                assert depth_in_walls(dojo.world.arena, *place) <= ROUNDING
        then = now


@given(st.integers(1, 40), st.floats(0, math.tau))
def test_a_hail_of_walks_gains_no_ground(interval, angle):
    dojo = Dojo()
    (fighter,) = dojo.enter((0, 0))
    for _ in range(100):
        dojo.walk(fighter, (99 * math.cos(angle), 99 * math.sin(angle)))
        dojo.wait(min(interval, 30))
    assert math.hypot(*dojo.where(fighter)) <= dojo.rules.walk_speed * dojo.now / 1000


@settings(max_examples=40)
@given(riots)
def test_no_orders_gain_range_or_cooldown_and_each_is_answered_once(setting):
    answers, ready = Counter(), {}
    for dojo, happened, given_by in riot(*setting):  # noqa: B007
        rules = dojo.rules
        cooldowns = {facts.Attacked: rules.attack_time, facts.Dashed: rules.dash_cooldown}
        for fact in happened:
            if isinstance(fact, facts.Answer):
                answers[fact.id] += 1
            if type(fact) is facts.Spawned:
                ready[fact.id] = {}
            if type(fact) in cooldowns:
                assert fact.at >= ready[fact.id].get(type(fact), 0)
                ready[fact.id][type(fact)] = fact.at + milliseconds(cooldowns[type(fact)])
            if isinstance(fact, facts.Hit) and fact.by:
                attacker, victim = dojo.world.fighters[fact.by], dojo.world.fighters[fact.id]
                assert attacker.side != victim.side
                if max(attacker.spawned_at, victim.spawned_at) < fact.at:
                    places = [victim.position(fact.at - rewind) for rewind in range(201)]
                    nearest = min(math.dist(attacker.position(fact.at), place) for place in places)
                    assert nearest <= rules.attack_range + RADIUS + 2 * ROUNDING
        assert all(0 <= fighter.hp <= rules.health for fighter in dojo.world.fighters.values())
    assert answers == given_by == {id: fighter.orders for id, fighter in dojo.world.fighters.items()}


def over_the_wire(sent):
    return [CODEC.decode(CODEC.encode(fact)) for fact in sent]


@settings(max_examples=40)
@given(riots, st.integers(0, 140))
def test_a_world_that_applies_the_facts_equals_the_referees(setting, joins_at):
    copies = [World()]
    for step, (dojo, happened, _) in enumerate(riot(*setting)):
        for copy, fact in itertools.product(copies, over_the_wire(happened)):
            copy.apply(fact)
        if step == joins_at:
            copies.append(World.from_facts(over_the_wire(dojo.world.describe(dojo.now))))
        if step % 30 == joins_at % 30:
            assert all(state(copy, dojo.now) == state(dojo.world, dojo.now) for copy in copies)
    assert [state(copy, dojo.now) for copy in copies] == [state(dojo.world, dojo.now)] * 2


def test_facts_about_what_a_world_does_not_have_are_ignored():
    dojo = Dojo()
    (fighter,) = dojo.enter(None)
    before = state(dojo.world, 0)
    for fact in (facts.Walked(0, 99, (1, 1)), facts.Left(0, 99), facts.PickedUp(0, fighter.id, 63)):
        dojo.world.apply(fact)
    assert state(dojo.world, 0) == before
