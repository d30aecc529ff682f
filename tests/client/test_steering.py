"""Walking in a held direction: the slide along walls, and the orders that it costs."""

import itertools
import math
import random
from collections import defaultdict

import pytest

from game.client import events
from game.client.steering import slide
from game.server.rooms.room import ORDERS_PER_SECOND
from game.sim import facts
from game.sim.arena.grid import Arena
from game.sim.catalogue import ARENAS, load_arena
from game.sim.facts import Phase
from game.sim.units import MOST_WAYPOINTS, to_steps
from tests.support import sparring
from tests.support.book import BookTable, StandIn
from tests.support.held_directions import walk_with
from tests.support.network import Weather
from tests.support.screen import figures_of
from tests.support.table import Table, hotel

ROOT = math.sqrt(0.5)
YARD = Arena(
    "yard",
    "temple",
    (
        "#########",
        "#.......#",
        "#.......#",
        "#####.###",
        "#.......#",
        "#.S.....#",
        "#########",
    ),
)


def end_tile(start, way):
    return YARD.tile_at(*[start, *slide(YARD, start, way)][-1])


@pytest.mark.parametrize(
    ("start", "way", "tile"),
    [
        ((-2, 2), (0, -1), (2, 4)),  # straight at a wall
        ((-2, 2), (0.17, -0.98), (2, 4)),  # so nearly straight that it does not creep along it
        ((-2, 2), (-ROOT, -ROOT), (1, 4)),  # into a corner
        ((-2, 2), (ROOT, -ROOT), (7, 1)),  # along the wall, through its gap, and on
        ((0.5, 2), (0, -1), (5, 1)),  # half a unit beside the gap
        ((1.6, 2), (0, -1), (5, 1)),
        ((0, 2), (0, -1), (4, 4)),  # too far from it
    ],
)
def test_a_walk_slides_along_walls_and_into_gaps(start, way, tile):
    assert end_tile(start, way) == tile


@pytest.mark.parametrize("name", ARENAS)
def test_a_slide_is_walkable_never_goes_back_and_ends_only_where_it_is_stuck(name):
    arena, dice = load_arena(name), random.Random(1)
    for _ in range(150 if name in ("anvil", "temple", "market") else 30):
        x, y = arena.centre(dice.choice(sorted(arena.main_floor)))
        start = arena.walk(x, y, x + dice.uniform(-2, 2), y + dice.uniform(-2, 2))
        angle = dice.choice((dice.uniform(0, math.tau), dice.randrange(8) * math.tau / 8))
        way = round(math.cos(angle), 9), round(math.sin(angle), 9)
        route = [start, *slide(arena, start, way)]
        assert len(route) <= MOST_WAYPOINTS
        for here, there in itertools.pairwise(route):
            assert arena.can_walk(here, there)
            assert (there[0] - here[0]) * way[0] + (there[1] - here[1]) * way[1] > -0.3
        x, y = route[-1]
        for dx, dy in (way, (way[0], 0), (0, way[1])):
            assert math.hypot(dx, dy) < 0.35 or not arena.can_walk((x, y), (x + dx * 0.8, y + dy * 0.8))


def seated(mode="deathmatch", arena="field", weather=Weather, character=None):
    table = Table(mode, arenas=(arena,))
    ann, _bo = table.join("Ann", weather(), character=character), table.join("Bo")
    table.run_until(lambda: ann.world.phase is Phase.FIGHT)
    if arena == "field":
        table.place((ann, 0, 0), (_bo, -15, -15))
    return table, ann, table.world.fighters[ann.me.id]


def velocity(table, fighter):
    before = fighter.position(table.room.match.now)
    table.run(0.2)
    return tuple(
        round((b - a) * 5) for a, b in zip(before, fighter.position(table.room.match.now), strict=True)
    )


def walks_east(table, fighter):
    dx, dy = velocity(table, fighter)
    return dx > 0 and dy == 0


@pytest.mark.parametrize("weather", [Weather, hotel])
@pytest.mark.parametrize(
    ("mode", "arena"), [("classic", "field"), ("deathmatch", "temple"), ("teams", "market")]
)
def test_a_held_direction_is_one_order_however_far_it_slides(mode, arena, weather):
    table, ann, fighter = seated(mode, arena, weather)
    table.run(1)
    for count, way in enumerate([(1, 1), (-1, -1), (1, -1)], 1):
        table.each_frame[:] = [lambda way=way: ann.steer(*way)]
        table.run(20 if mode == "classic" else 9)
        assert fighter.orders == count
        assert not ann.me.walking and table.disagreements() == []


def test_letting_go_stops_with_one_order_and_does_not_stop_a_click():
    table, ann, fighter = seated()
    ann.steer(1, 0)
    table.run(0.5)
    for _ in range(9):
        ann.steer(0, 0)
        table.run(0.1)
    assert (velocity(table, fighter), fighter.orders) == ((0, 0), 2)
    ann.steer(0, 1)
    ann.move_to(-3, 0)
    ann.steer(0, 0)
    table.run(3)
    assert (ann.me.x, ann.me.y) == pytest.approx((-3, 0), abs=0.01)


@pytest.mark.parametrize("cause", ["dash", "attack", "skill", "guard", "shove", "stun", "respawn", "cut"])
def test_the_direction_resumes_after(cause):
    table, ann, fighter = seated(weather=hotel, character="ninja")
    match = table.room.match
    table.place((ann, -15, 0))
    ann.steer(1, 0)
    table.run(0.5)
    x, y = fighter.position(match.now)
    if cause == "shove":
        match.record(facts.KnockedBack(match.now, fighter.id, *to_steps(x, y + 4), to_steps(20, 0), 200))
    elif cause == "stun":
        match.record(facts.Affected(match.now, fighter.id, "stun", match.now + 600))
    elif cause == "respawn":
        table.place((ann, -15, 9))
    elif cause == "cut":
        ann.steer(0, 1)
        ann.host.cut()
        ann.steer(1, 0)
    else:
        getattr(ann, cause)(x, y + 5)
    table.run(2)
    orders = fighter.orders
    assert walks_east(table, fighter) and fighter.position(math.inf)[0] > 19
    assert fighter.position(math.inf)[1] == pytest.approx(fighter.position(match.now)[1], abs=0.3)
    table.run(1)
    assert fighter.orders == orders <= 4


def test_a_direction_held_through_the_countdown_starts_with_the_fight():
    table = Table("last-standing", arenas=("field",))
    ann, _bo = table.join("Ann"), table.join("Bo")
    table.run_until(lambda: ann.world.phase is Phase.COUNTDOWN)
    ann.steer(1, 0)
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    table.run(0.2)
    assert walks_east(table, table.world.fighters[ann.me.id])
    assert not any(isinstance(event, events.Refused) for event in ann.events)


def test_a_wall_that_rises_stops_the_walk_until_it_falls():
    table, ann, fighter = seated()
    match, (column, row) = table.room.match, table.world.arena.tile_at(4.5, 0)
    ann.steer(1, 0)
    match.record(facts.WallsSet(match.now, tuple((column, row + n) for n in range(-3, 4))))
    table.run(2)
    assert 3 < ann.me.x < 4 and not ann.me.walking
    match.record(facts.WallsSet(match.now, ()))
    table.run(0.5)
    assert walks_east(table, fighter) and fighter.orders <= 3


@pytest.mark.parametrize(("turns_a_second", "most"), [(0.5, 11), (1, 11), (9, ORDERS_PER_SECOND * 0.55)])
def test_a_stick_that_circles_stays_far_under_the_order_limit(turns_a_second, most):
    table, ann, fighter = seated()
    angles = itertools.count(0, math.tau * turns_a_second / 60)
    table.each_frame.append(lambda: ann.steer(math.cos(angle := next(angles)), math.sin(angle)))
    table.run(5)
    assert 5 < fighter.orders / 5 <= most


def test_an_unsteady_thumb_sends_nothing_and_bad_numbers_are_ignored():
    table, ann, fighter = seated()
    dice = random.Random(1)
    table.each_frame.append(lambda: ann.steer(1, 0.5 + dice.uniform(-0.03, 0.03)))
    table.each_frame.append(lambda: ann.steer(dice.choice((math.nan, math.inf)), 0))
    table.run(2)
    assert fighter.orders == 1


def test_on_the_books_server_a_slide_goes_leg_by_leg():
    table = BookTable(StandIn("plain"))
    ann, bo = table.join(), table.join()
    ann.move_to(17, 0)
    table.run(9)
    ann.steer(1, 1)
    gaps = []
    for _ in range(20):
        table.run(0.2)
        gaps.append(math.dist((ann.me.x, ann.me.y), (bo.others[0].x, bo.others[0].y)))
    assert ann.me.x > 19.4 and ann.me.y > 8 and max(gaps) < 0.7
    ann.steer(0, 0)
    table.run(1)
    assert (bo.others[0].x, bo.others[0].y) == pytest.approx((ann.me.x, ann.me.y), abs=0.05)


@pytest.mark.parametrize("device", ["keys", "stick"])
def test_in_a_brawl_on_a_bad_link_corrections_stay_small_and_orders_few(device):
    table, samples = Table(sparring.RULES), defaultdict(list)
    players = [
        walk_with(device, table.join(name, hotel(), character=name)) for name in sparring.cast_of(0, 4)
    ]
    table.run(2)
    table.updated_elsewhere = True
    table.each_frame += [sparrer.frame for sparrer in sparring.sparrers(players, 0, samples)]
    table.run(12)
    figures = figures_of(samples)
    assert figures["own step p99"] < 0.02 and figures["other step p99"] < 0.05
    assert max(figures["own step max"], figures["other step max"]) < 0.25
    assert all(1 < fighter.orders / 12 < ORDERS_PER_SECOND / 2 for fighter in table.world.fighters.values())


def test_the_end_of_the_fight_stops_a_held_direction():
    table, ann, fighter = seated()
    ann.steer(1, 0)
    table.run(0.3)
    table.room.match.end_match()
    assert velocity(table, fighter) == (0, 0)
