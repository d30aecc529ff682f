import math
import random
import statistics
from collections import Counter

import pytest

from game.bots import Level
from game.bots.manager import DECISIONS_PER_TICK
from game.bots.names import invent_name
from game.client.local_match import LocalMatch
from game.common.text import NAME_LIMIT
from game.sim import facts
from game.sim.catalogue import ARENAS
from game.sim.combat.characters import BUILT_IN
from game.sim.facts import Phase
from game.sim.match import Match
from game.sim.rules_file import parse_rules
from game.sim.units import COLOURS, LOOKS, MOST_FIGHTERS
from tests.support.bouts import Gym, maze, walled
from tests.support.dojo import arena_with


def test_a_crew_grows_and_shrinks_and_leaves_people_alone():
    gym = Gym(bots=0)
    (person,) = gym.enter(None)
    for count in (5, 8, 2, 0):
        gym.crew.fill(count)
        gym.play(1)
        assert len(gym.crew) == sum(fighter.bot for fighter in gym.world.fighters.values()) == count
    gym.crew.fill(-1)
    assert list(gym.world.fighters.values()) == [person]


def test_bots_that_give_way_leave_the_teams_even():
    gym = Gym("teams", bots=10)
    gym.enter(None, None)
    for count in range(9, -1, -1):
        gym.crew.fill(count)
        sizes = Counter(fighter.team for fighter in gym.world.fighters.values())
        assert abs(sizes[1] - sizes[2]) <= 1


def test_bots_look_different():
    bots = Gym(bots=COLOURS).bots
    assert (len({bot.look for bot in bots}), len({bot.colour for bot in bots})) == (LOOKS, COLOURS)


def test_a_rooms_bots_are_a_mix_of_characters_and_take_up_those_of_the_next_rule_set():
    own = "version = 2\n[character.imp]\nattack.parts = [{ kind = 'arc', damage = 9 }]"
    setups = [(parse_rules(text), arena_with()) for text in ("version = 2\ntime_limit = 5", own)]
    local = LocalMatch(Match(setups, 1), Level.EASY, 1)
    local.bots.fill(14)
    world = local.match.world
    assert set(Counter(bot.character.name for bot in world.fighters.values()).values()) == {2, 3}
    while world.rules.text != own:
        local.step(1 / 30)
    local.step(1 / 30)
    assert Counter(bot.character.name for bot in world.fighters.values()) == dict.fromkeys(
        [*BUILT_IN, "imp"], 2
    )


def test_there_are_names_that_fit_for_a_full_room():
    dice, names = random.Random(1), set()
    for _ in range(MOST_FIGHTERS):
        names.add(invent_name(dice, names))
    assert len(names) == MOST_FIGHTERS and max(map(len, names)) <= NAME_LIMIT


def test_a_seed_fixes_the_match():
    first, again, other = (list(Gym(bots=4, seed=seed).playing(10)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("mode", "arena"),
    list(zip(["deathmatch", "teams", "last-standing", "classic", "teams"], ARENAS, strict=False)),
)
@pytest.mark.parametrize("level", Level)
def test_bots_fight_in_every_mode_and_never_stick(mode, arena, level):
    gym, moved = Gym(mode, arena, 6, level), {}
    for _ in gym.playing(40):
        for bot in gym.bots:
            place, since = moved.get(bot, ((math.inf, 0), 0))
            if not bot.hp or gym.world.phase is not Phase.FIGHT or math.dist(place, gym.where(bot)) > 0.5:
                moved[bot] = gym.where(bot), gym.now
            else:
                assert gym.now - max(since, bot.used_at) < 5000
    assert {fact.id for fact in gym.seen(facts.Attacked) + gym.seen(facts.Used)} == {
        bot.id for bot in gym.bots
    }
    assert any(fact.by for fact in gym.seen(facts.KnockedOut))


def test_in_classic_bots_stand_to_attack_and_ask_to_play_again():
    gym = Gym("classic", "field", 4)
    counts = gym.play(40)
    assert counts[facts.Attacked] > 40
    respawns = counts[facts.Spawned] - 4
    assert respawns > 4
    assert counts[facts.Acknowledged] - respawns <= 3  # refused: only orders overtaken by a knock-out


@pytest.mark.parametrize(
    "rules",
    [
        "attack_range = 1\nknock_back = 5",
        "attack_range = 100\nwalk_speed = 20\nattack_time = 0.1\ndash_distance = 10",
        "wind_up = 0.5\nattack_on_the_move = 'continue'\nautomatic_respawn = false",
        "walk_speed = 0.5\nhealth = 1\npickups = false\nspawn_spread = 5",
        "goal = 'survival'\nteams = true\nattack_on_the_move = 'refuse'\ncountdown = 0",
    ],
)
def test_bots_fight_by_odd_rules(rules):
    gym = Gym(rules, bots=4)
    gym.play(30)
    assert any(fact.by for fact in gym.seen(facts.KnockedOut))


@pytest.mark.parametrize("arena", [maze(2, 32), walled(32)], ids=["maze", "walled"])
def test_a_bot_finds_an_enemy_across_a_hard_arena(arena):
    gym = Gym("walk_speed = 15", arena)
    (person,) = gym.enter((14.5, 14.5))
    assert any(person.deaths for _ in gym.playing(60))


def test_bots_dash_and_take_pickups():
    counts = Gym(bots=6).play(30)
    assert counts[facts.Dashed] > 5 and counts[facts.PickedUp] > 5


def test_a_wounded_bot_goes_for_health():
    gym = Gym(arena=arena_with(health=[(-8, 0)]))
    (bot,) = gym.bots
    gym.enter((7, 0))
    gym.put(bot, 0, 0)
    gym.match.record(facts.Hurt(0, bot.id, 0, 25))
    gym.play(3)
    assert gym.seen(facts.PickedUp) and bot.hp > 50


def test_hard_bots_spend_more_of_a_slow_reload_behind_cover_than_easy_ones():
    pillars = arena_with(wall=[(x, y) for x in range(-9, 10, 3) for y in range(-9, 10, 3) if x or y])

    def hidden(level):
        gym = Gym("attack_time = 3\ndamage = 0\nknock_back = 0", pillars, level=level)
        gym.enter((0, 0))
        return statistics.mean(pillars.sight(0, 0, *gym.where(gym.bots[0])) < 1 for _ in gym.playing(90))

    assert hidden(Level.HARD) > hidden(Level.EASY) + 0.15


@pytest.mark.parametrize("level", Level)
def test_bots_keep_inside_the_ring(level):
    gym = Gym("goal = 'survival'\ndamage = 0\nring_delay = 3\nring_time = 20", "market", 4, level)
    gym.play(18)
    assert min(bot.hp for bot in gym.bots) >= 90


@pytest.mark.parametrize(("level", "soonest"), [(Level.EASY, 590), (Level.NORMAL, 310), (Level.HARD, 180)])
def test_bots_take_time_to_react_and_sometimes_miss(level, soonest):
    gym = Gym("protection = 0\ndamage = 0", "field", level=level)
    gym.put(gym.bots[0], 0, 0)
    gym.enter((6, 0))
    counts = gym.play(60)
    assert gym.seen(facts.Attacked)[0].at >= soonest
    assert 0 < counts[facts.Hurt] < counts[facts.Attacked]


def test_someone_who_only_stands_there_lasts_a_while_among_easy_bots():
    gym = Gym("goal = 'endless'", bots=7, level=Level.EASY)
    (person,) = gym.enter(None)
    gym.play(120)
    assert 1 <= person.deaths <= 6


def test_in_a_full_room_every_bot_gets_its_turn_and_no_tick_takes_them_all():
    gym = Gym(bots=MOST_FIGHTERS - 1)
    for happened in gym.playing(1):
        assert len({fact.id for fact in happened if isinstance(fact, facts.Answer)}) <= DECISIONS_PER_TICK
    assert all(bot.orders for bot in gym.bots)


def test_a_bot_joins_its_ally_rather_than_meet_the_enemy_alone():
    gym = Gym("teams = true\nattack_range = 5", "field")
    (bot,) = gym.bots
    gym.put(bot, -15, 0)
    _, ally = gym.enter((-1, 0), (-8, 8))
    assert min(math.dist(gym.where(bot), gym.where(ally)) for _ in gym.playing(1.5)) < 6


def test_neither_side_has_the_better_of_it():
    scores = []
    for arena in ARENAS:
        gym = Gym("teams = true\nscore_limit = 999", arena, 8)
        gym.play(90)
        scores.append(gym.world.mode.team_scores)
    first, second = map(sum, zip(*scores, strict=True))
    assert 0.4 < first / (first + second) < 0.6
