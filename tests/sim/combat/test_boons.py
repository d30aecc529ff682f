"""Each boon does what it says, for every character, and an area's copies strike once."""

import pytest

from game.sim.combat.boons import BOONS, blessed
from game.sim.combat.characters import BUILT_IN
from tests.support.waves import Siege, bless, strike_down


def damage_in_eight_seconds(character, *boons):
    siege = Siege()
    (hero,) = siege.enter_as(**{character: (0, 0)})
    bless(siege.match, hero, *boons)
    target = siege.summon("ox", 1.6, 0, health=5000)
    for _ in range(160):
        if siege.now >= hero.attack_ready:
            siege.attack(hero, 1.6, 0)
        siege.wait(50)
    return target.wounds


@pytest.mark.parametrize("character", BUILT_IN)
def test_the_boons_of_damage_give_every_character_more(character):
    plain = damage_in_eight_seconds(character)
    for boon in ("might", "fury", "echo", "tiger"):
        assert 1.08 < damage_in_eight_seconds(character, boon) / plain < 1.6, boon


def test_more_than_the_most_add_nothing():
    for character in Siege().rules.playable:
        most = tuple(boon.most for boon in BOONS.values())
        assert blessed(character, most) == blessed(character, (2**48,) * len(BOONS)) != character


def test_boons_quicken_the_walk_the_dash_and_the_skill_and_stay_with_another_character():
    siege = Siege()
    plain, quick = siege.enter_as(monk=(-9, -5), monk_2=(-9, 5))
    bless(siege.match, quick, "swift", "focus", "vigour")
    for fighter in (plain, quick):
        siege.walk(fighter, (9, siege.where(fighter)[1]))
    siege.wait(1000)
    assert siege.where(quick)[0] + 9 == pytest.approx((siege.where(plain)[0] + 9) * 1.08, abs=0.02)
    for fighter in (plain, quick):
        siege.dash(fighter, 0, 0)
    assert quick.dash_ready - siege.now == (plain.dash_ready - siege.now) * 0.75
    assert quick.character.skill.cooldown < plain.character.skill.cooldown
    siege.match.roster.choose(quick, "panda")
    siege.match.roster.revive(quick, (0, 0), 1)
    assert quick.hp == round(siege.rules.playable[BUILT_IN.index("panda")].health * 1.3)


def test_a_long_arm_pierces_and_frost_slows():
    siege = Siege()
    (monk,) = siege.enter_as(monk=(-5, 0))
    bless(siege.match, monk, "reach", "frost")
    row = [siege.summon("boar", x, 0) for x in (-3, monk.character.attack.range - 5)]
    siege.attack(monk, 5, 0)
    siege.wait(900)
    assert all(boar.wounds and boar.is_under("slow", siege.now) for boar in row)


def test_thunder_strikes_where_a_dash_ends_and_spares_friends():
    siege = Siege()
    ann, bo = siege.enter((0, 0), (4, 1))
    bless(siege.match, ann, "thunder")
    behind, ahead = siege.summon("boar", -1, 0), siege.summon("boar", 5, 0)
    siege.dash(ann, 9, 0)
    siege.wait(400)
    assert ahead.wounds and not behind.wounds and not bo.wounds


def test_firecrackers_run_down_a_row():
    siege = Siege()
    (ann,) = siege.enter((0, 3))
    bless(siege.match, ann, "firecracker")
    row = [siege.summon("imp", x, 0, health=10) for x in (0, 2, 4, 6)]
    strike_down(siege.match, row[0], by=ann.id)
    siege.wait(1000)
    assert ann.kills == 4


def test_a_lotus_heals_for_hits_and_a_jade_shield_returns():
    siege = Siege()
    (monk,) = siege.enter_as(monk=(0, 0))
    bless(siege.match, monk, "lotus", "lotus", "jade")
    siege.summon("ox", 2, 0)
    monk.hp = 10
    siege.wait(200)
    assert monk.effects.pop("shield")
    for _ in range(4):
        siege.attack(monk, 2, 0)
        siege.wait(1000)
    assert monk.hp > 14 and not monk.is_under("shield", siege.now)
    siege.wait(8300)
    assert monk.is_under("shield", siege.now)


def test_only_a_knock_out_at_close_quarters_heals():
    siege = Siege()
    (ann,) = siege.enter((0, 0))
    ann.hp = 10
    strike_down(siege.match, siege.summon("imp", 6, 0), by=ann.id)
    assert ann.hp == 10
    strike_down(siege.match, siege.summon("imp", 2, 0), by=ann.id)
    assert ann.hp > 10


def test_a_fan_of_areas_marks_each_way_and_strikes_once_where_they_overlap():
    siege = Siege()
    near, aside, between = siege.enter((0.5, 0), (4.6, 3.9), (5.6, 2))
    ox = siege.summon("ox", 0, 0)
    siege.attack(ox, 5, 0)
    siege.wait(1000)
    assert near.wounds == aside.wounds == ox.character.attack.parts[0].damage and not between.wounds
