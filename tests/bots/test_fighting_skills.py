"""What a bot does about one attack or one opening. The kits are this file's own, which no bot has seen."""

import itertools
import math
import random
from collections import Counter

import pytest

from game.bots import Level
from game.sim import facts, orders
from game.sim.combat.characters import Slot
from game.sim.units import to_path, to_steps
from tests.support.bouts import Gym
from tests.support.hostile import rules_of_three

BOLT = 'kind = "projectile", speed = 12, range = 9, radius = 0.5, damage = 10'
BLOW = 'kind = "arc", range = 2.5, angle = 120, damage = 10'
MARK = 'kind = "area", range = 9, radius = 2, delay = 0.5, damage = 10'
HARMLESS = 'kind = "wall"'
SEEDS = range(20)


def spar(mine, theirs=BOLT, at=(6, 0), skill="", seed=1, level=Level.HARD, rules="", speed=5, denied=()):
    """A bot at (0, 0) whose attack is `mine`, and a person whose attack is `theirs`."""
    gym = Gym(
        f"""version = 2
        protection = 0
        {rules}
        [character.mine]
        walk_speed = {speed}
        attack = {{ cooldown = {60 if mine == HARMLESS else 0.7}, parts = [{{ {mine} }}] }}
        {f"skill = {{ cooldown = 3, parts = [{{ {skill} }}] }}" if skill else ""}
        [character.theirs]
        health = 1000
        attack = {{ wind_up = 0.4, parts = [{{ {theirs} }}] }}""",
        "field",
        0,
        level,
        seed,
    )
    bot = gym.crew.enter("mine", denied=denied)
    gym.put(bot, 0, 0)
    return gym, bot, *gym.enter_as(theirs=at)


def answers(theirs, level=Level.HARD, at=(6, 0), **options):
    """In how many of the seeds each kind of fact befalls a bot that is attacked once, and can barely walk."""
    counts = Counter()
    for seed in SEEDS:
        gym, bot, person = spar(HARMLESS, theirs, at, seed=seed, level=level, **{"speed": 0.5} | options)
        gym.attack(person, 0, 0)
        gym.play(1.3)
        counts.update({type(fact) for fact in gym.facts if getattr(fact, "id", 0) == bot.id})
    return counts


def test_a_hard_bot_parries_a_projectile_often_but_not_always():
    assert 8 <= answers(BOLT)[facts.Parried] < len(SEEDS)


def test_a_bot_dashes_through_what_no_guard_stops():
    for theirs, at in ((MARK, (6, 0)), (BLOW + ", grab = true", (2, 0))):
        counts = answers(theirs, at=at)
        assert counts[facts.Dashed] >= 12 and counts[facts.Hurt] <= 8 and not counts[facts.Guarded]


def test_a_bot_walks_out_of_marked_ground_when_there_is_time():
    assert answers(MARK, speed=6, denied=["dash"])[facts.Hurt] <= 4


def test_a_bot_turns_a_projectile_with_a_skill_that_deflects():
    gust = 'kind = "projectile", range = 3, radius = 1, push = 1, deflects = true'
    assert answers(BOLT, at=(8, 0), skill=gust, denied=["dash", "guard"])[facts.Hurt] <= 6


def test_lower_levels_defend_less():
    easy, normal, hard = (answers(BOLT, level)[facts.Hurt] for level in Level)
    assert easy > normal > hard


def test_no_bot_answers_sooner_than_a_person_could():
    soonest = math.inf
    for seed in SEEDS:
        gym, _, person = spar(HARMLESS, BLOW, (1, 0), seed=seed, speed=0.5)
        gym.attack(person, 0, 0)
        gym.play(0.6)
        soonest = min([soonest, *(fact.at for fact in gym.seen(facts.Guarded) + gym.seen(facts.Dashed))])
    assert 200 <= soonest < 400


def test_an_attack_from_off_screen_is_not_answered():
    far = 'kind = "projectile", speed = 30, range = 20, radius = 1, damage = 10'
    assert answers(far, at=(18, 0))[facts.Hurt] == len(SEEDS)


def test_a_bot_does_not_know_where_an_enemy_off_screen_is():
    def orders_given(enemy_at):
        gym, _, _ = spar(BOLT, at=enemy_at, speed=1)
        gym.play(3)
        return gym.seen(facts.Walked)

    assert orders_given((19, 19)) == orders_given((-19, -19)) != []


def test_a_bot_does_not_read_an_enemys_plans_or_cooldowns():
    def bots_facts(turn, cooling):
        gym, bot, person = spar(BOLT, at=(4, -5), skill=MARK)
        person.dash_ready = person.attack_ready = cooling
        gym.give(person, orders.Walk(0, to_path([(4, 1), turn])))
        gym.play(1)
        return [fact for fact in gym.facts if isinstance(fact, facts.Answer) and fact.id == bot.id]

    seen = bots_facts((4, 15), 0)
    assert seen == bots_facts((15, -9), 9000) and any(type(fact) is facts.Used for fact in seen)


@pytest.mark.parametrize("mine", [BOLT, MARK.replace("radius = 2", "radius = 1.5")])
def test_a_bot_leads_a_target_that_keeps_its_course(mine):
    hits = shots = 0
    for seed in SEEDS:
        gym, _, person = spar(mine, at=(3, -6), seed=seed, speed=0.5)
        gym.walk(person, (3, 19))
        counts = gym.play(3)
        hits, shots = hits + counts[facts.Hurt], shots + counts[facts.Used]
    assert hits > 0.5 * shots > 5


def test_a_bot_grabs_someone_who_guards_and_wastes_few_blows_on_them():
    first = Counter()
    for seed in SEEDS:
        gym, bot, person = spar(BLOW, at=(2, 0), skill=BLOW + ", grab = true", seed=seed)
        for _ in gym.playing(1):
            gym.give(person, orders.Guard(gym.now, *to_steps(*gym.where(bot))))
        first[gym.seen(facts.Used)[0].slot] += 1
    assert first[Slot.SKILL] >= 16


def test_a_bot_saves_its_skill_for_a_stunned_enemy():
    def skills(stunned):
        used = 0
        for seed in SEEDS:
            gym, _, person = spar(HARMLESS, at=(8, 0), skill=MARK, seed=seed, speed=0.5)
            if stunned:
                gym.match.impacts.stun(person, 1500)
            gym.play(1.2)
            used += any(fact.slot is Slot.SKILL for fact in gym.seen(facts.Used))
        return used

    assert skills(stunned=True) >= 16 and skills(stunned=False) <= 4


def test_a_bot_that_lobs_puts_its_wall_between_itself_and_an_archer():
    gym, bot, person = spar(MARK, skill='kind = "wall", length = 5', speed=0.5)
    gym.play(1.5)
    (x, y), (to_x, to_y) = gym.where(person), gym.where(bot)
    assert gym.world.arena.raised and gym.world.arena.sight(x, y, to_x - x, to_y - y) < 1


def test_a_hurt_bot_heals_itself_and_stays_on_the_healing_ground():
    spring = 'kind = "area", range = 4, radius = 2.5, duration = 2, heal = 10'
    gym, bot, _ = spar(BOLT, skill=spring, rules="regeneration = 0")
    gym.match.record(facts.Hurt(0, bot.id, 0, 40))
    gym.play(3.2)
    assert bot.hp >= 80


@pytest.mark.parametrize(("crowd", "is_laid"), [(1, False), (2, True)])
def test_healing_ground_that_hurts_is_laid_under_a_crowd_of_enemies(crowd, is_laid):
    spring = 'kind = "area", range = 7, radius = 2, duration = 2, heal = 5, damage = 5'
    gym, _, _ = spar(HARMLESS, skill=spring, speed=0.5)
    for _ in range(crowd - 1):
        gym.enter_as(theirs=(6, 1.5))
    gym.play(1.5)
    assert any(fact.slot is Slot.SKILL for fact in gym.seen(facts.Used)) == is_laid


def test_a_bot_that_is_dragged_back_after_every_step_dashes_out():
    gym, bot, _ = spar(BOLT, speed=1)
    while gym.now < 2800 and not gym.seen(facts.Dashed):
        gym.match.record(facts.KnockedBack(gym.now, bot.id, 0, 0, (), 100, False))
        gym.play(0.3)
    assert [fact.id for fact in gym.seen(facts.Dashed)] == [bot.id]


def test_a_bot_keeps_moving_on_healing_ground():
    spring = 'kind = "area", radius = 3, duration = 6, heal = 1'
    gym, bot, _ = spar(BOLT, at=(18, 18), skill=spring, rules="regeneration = 0")
    gym.match.record(facts.Hurt(0, bot.id, 0, 40))
    places = [bot.position(gym.now) for _ in gym.playing(5)][30::15]
    assert all(math.hypot(*place) < 3 for place in places)
    assert sum(math.dist(*step) < 0.1 for step in itertools.pairwise(places)) <= 1


def test_a_losing_bot_sometimes_retreats_gets_its_health_back_and_returns():
    returned = 0
    for seed in range(8):
        gym, bot, _ = spar(BOLT, seed=seed)
        gym.match.record(facts.Hurt(0, bot.id, 0, 20))
        gym.play(25)
        healed = gym.seen(facts.Healed)
        returned += bot.hp >= 70 and any(used.at > healed[0].at for used in gym.seen(facts.Used))
    assert 2 <= returned < 8


def random_part(dice):
    spread = f"count = {dice.randint(1, 8)}, spread = {dice.choice([0, 40, 360])}"
    impact = dice.choice(
        ["damage = 15", "damage = 9, push = 3", "damage = 9, pull = 4", "damage = 5, stun = 1"]
    )
    return dice.choice(
        [
            f'kind = "projectile", {spread}, {impact}',
            f'kind = "projectile", returns = true, through_walls = true, deflects = true, {impact}',
            f'kind = "arc", range = {dice.uniform(0.5, 6)}, count = {dice.randint(1, 4)}, {impact}',
            f'kind = "area", range = {dice.choice([0, 3, 20])}, duration = {dice.choice([0, 10])}, {impact}',
            f'kind = "area", line = true, range = {dice.choice([0, 9])}, delay = 0, {impact}',
            f'kind = "movement", leap = {dice.choice(["true", "false"])}, {impact}',
            'kind = "movement"',
            'kind = "area", heal = 10',
            'kind = "area"',
            'kind = "wall"',
        ][: dice.choice([6, 10])]
    )


@pytest.mark.parametrize("seed", range(12))
def test_bots_fight_with_any_mix_of_parts_and_give_no_order_in_vain(seed):
    dice = random.Random(seed)

    def ability(_slot):
        parts = {part.split('"')[1]: part for part in (random_part(dice) for _ in range(2))}
        return f"{{ parts = [{', '.join(f'{{ {part} }}' for part in parts.values())}] }}"

    gym = Gym(rules_of_three(ability), bots=4, seed=seed)
    counts = gym.play(30)  # one whose attack is a mere wall waits long for a use
    assert counts[facts.Hurt] > 5 and counts[facts.Acknowledged] < 0.1 * counts[facts.Used]
    assert {fact.id for fact in gym.seen(facts.Used)} == {bot.id for bot in gym.bots}
