"""What a figure does on the screen while real abilities are used."""

from itertools import groupby

import pytest

from game.sim import orders
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Slot
from game.sim.units import to_steps
from game.view.art.poses import PLAIN, Move
from game.view.art.skeleton import Part, layout
from game.view.humans.animation import Animator, layout_jobs
from game.view.humans.choreography import style_of
from game.view.humans.context import Layers
from tests.support.view_harness import ViewHarness

STRANGER = """
version = 2
characters = ["stranger"]
[character.stranger]
look = "master"
attack = { parts = [{ kind = "arc", art = "unheard-of", count = 5, damage = 1 }] }
skill = { wind_up = 0, recovery = 0, parts = [{ kind = "movement", leap = true, time = 0.5 }] }
special = { parts = [{ kind = "wall" }, { kind = "projectile", damage = 1 }] }
"""


class Stage(ViewHarness):
    def __init__(self, character, foe=None, mode="deathmatch"):
        super().__init__(mode, ["field"], (480, 270), character=character)
        self.put(self.world.my_id, 0, 0)
        self.foe = foe and self.enter("Foe", 1.8, 0, character=foe)
        self.settle()
        self.hero, self.me = self.world_view.local, self.match.world.fighters[self.world.my_id]

    def watch(self, seconds, look):
        seen = []
        for _ in range(round(seconds * 60)):
            self.connection.time += 1000 / 60
            self.player.update()
            self.world_view.update(1 / 60)
            seen.append(look())
        return seen

    def clips(self, seconds):
        return [clip for clip, _ in groupby(self.watch(seconds, lambda: self.hero.animator.clip))]

    def moves(self, seconds):
        return [clip.move for clip in self.clips(seconds)]

    def painted(self):
        layers = Layers()
        self.hero._context.art.sprites.set_budget(60)
        self.hero.paint(layers, labelled=False)
        return layers

    def parts(self):
        return [cutout.part for cutout, _, _ in self.hero._pose()]

    def act(self, slot, x=3, y=0):
        for world in (self.match.world, self.world.sim, self.world.latest):
            world.fighters[self.me.id].gain_charge(9999)
        self.world.me.state.gain_charge(9999)
        (self.player.attack, self.player.skill, self.player.special)[slot](x, y)


@pytest.mark.parametrize("character", BUILT_IN)
def test_every_ability_winds_up_until_it_strikes_and_then_recovers(character):
    stage = Stage(character)
    for slot in Slot:
        stage.act(slot, 0, 3 - slot * 3 or 2)
        moves = stage.watch(1.8, lambda: stage.hero.animator.move)
        assert [move for move, _ in groupby(moves)] == [Move.WIND_UP, Move.ATTACK, Move.RECOVER, Move.IDLE]
        wind_up = stage.me.character.ability(slot).wind_up
        assert moves.count(Move.WIND_UP) / 60 == pytest.approx(wind_up - 0.02, abs=0.05)


def test_no_two_built_in_abilities_share_an_animation():
    abilities = [each.ability(slot) for each in load_rules("deathmatch").playable for slot in Slot]
    assert len(set(map(style_of, abilities))) == len(abilities)


def test_each_cut_is_a_swing_of_its_own():
    stage = Stage("swordsman")
    stage.act(Slot.ATTACK)
    swings = [clip for clip in stage.clips(1) if clip.move is Move.ATTACK]
    assert len(set(swings)) == stage.me.character.attack.parts[0].count > 1


def test_a_leap_rises_and_leaves_its_shadow_on_the_ground():
    stage = Stage("panda")

    def shadow_to_feet():
        layers = stage.painted()
        return layers.ground[0][1][1] - max(y + picture.get_height() for picture, (_, y) in layers.upright())

    standing = shadow_to_feet()
    stage.act(Slot.SPECIAL, 5)
    gaps = stage.watch(1.5, shadow_to_feet)
    assert max(gaps) > standing + stage.world_view.camera.scale
    assert gaps[-1] == pytest.approx(standing, abs=2)


def test_a_blink_vanishes_and_comes_back():
    stage = Stage("ninja")
    stage.act(Slot.SPECIAL)
    seen = stage.watch(0.6, lambda: bool(stage.painted().standing))
    assert [visible for visible, _ in groupby(seen)] == [True, False, True]


def test_the_fan_is_in_the_hand_or_in_the_air_and_never_both():
    stage = Stage("dancer")
    stage.act(Slot.ATTACK)
    seen = stage.watch(2, lambda: (Part.RIGHT_WEAPON in stage.parts(), bool(stage.world.projectiles)))
    assert [state for state, _ in groupby(seen)] == [(True, False), (False, True), (True, False)]


def test_a_dash_is_see_through():
    stage = Stage("monk")

    def opacity():
        return max(p.get_at(p.get_rect().center).a for p, _ in stage.painted().upright())

    stage.player.dash(4, 0)
    seen = stage.watch(0.6, opacity)
    assert seen[1] < 200 and seen[-1] == 255


def test_a_late_guard_parries_and_an_early_one_blocks():
    stage = Stage("monk", foe="panda")
    stage.use(stage.foe, 0, 0)
    stage.run(stage.foe.character.attack.wind_up - 0.08)
    stage.player.guard(2, 0)
    assert stage.moves(0.2) == [Move.GUARD, Move.PARRY]

    stage = Stage("monk", foe="panda")
    stage.player.guard(2, 0)
    stage.use(stage.foe, 0, 0)
    assert stage.moves(stage.foe.character.attack.wind_up + 0.1) == [Move.GUARD, Move.BLOCK]


def test_a_throw_interrupts_a_wind_up_and_ends_in_a_daze():
    stage = Stage("swordsman", foe="panda")
    stage.use(stage.foe, 0, 0, Slot.SKILL)
    stage.act(Slot.SPECIAL)
    assert stage.moves(2) == [Move.WIND_UP, Move.THROWN, Move.STUNNED, Move.IDLE]


def test_a_hit_that_does_not_interrupt_does_not_hide_a_wind_up():
    stage = Stage("swordsman", foe="swordsman")
    stage.use(stage.foe, 0, 0)
    stage.act(Slot.SPECIAL, 0, 5)
    assert stage.moves(stage.me.character.special.wind_up)[:2] == [Move.WIND_UP, Move.ATTACK]
    assert stage.me.hp < stage.me.character.health


def test_the_slowed_trudge_until_it_wears_off():
    stage = Stage("monk", foe="swordsman")
    stage.use(stage.foe, 0, 0, Slot.SKILL)
    stage.run(0.5)
    stage.player.move_to(0, 9)
    assert stage.moves(1.9)[-2:] == [Move.SLOWED, Move.WALK]


def test_a_character_that_nobody_has_seen_moves_by_the_kind_of_its_parts(tmp_path, later_server):
    rules = tmp_path / "stranger.toml"
    rules.write_text(STRANGER)
    stage = Stage("stranger", mode=str(rules))
    for slot, style in zip(Slot, ("sword", "leap", "stone"), strict=True):
        stage.act(slot)
        seen = stage.watch(1.3, lambda: stage.painted().standing and stage.hero.animator.clip.style)
        assert set(seen) == {style, ""}


def test_a_crowd_s_figures_need_fewer_sprites_and_still_show_an_attack():
    stage = Stage("swordsman")

    def low_detail():
        layers = Layers()
        stage.hero._context.art.sprites.set_budget(60)
        stage.hero.paint_low_detail(layers, labelled=False)
        return tuple(picture for picture, _ in layers.upright())

    assert 3 < len(low_detail()) < len(stage.painted().upright())
    stage.act(Slot.ATTACK)
    assert len(set(stage.watch(0.7, low_detail))) > 4


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_ability_s_poses_are_laid_out_before_they_are_needed(name):
    stage = Stage(name)
    layout.cache_clear()
    for job in layout_jobs(stage.world.rules, stage.world_view.camera.scale):
        if job.args[0] == name:
            job()
    misses = layout.cache_info().misses
    stage.act(Slot.ATTACK)
    assert len(set(stage.watch(0.7, stage.hero._pose))) > 4
    assert layout.cache_info().misses == misses


def test_a_fighter_on_a_busy_screen_moves_in_every_frame_though_its_pose_waits():
    stage = Stage("monk")
    others = [stage.enter(f"Other {n}", n - 5, 3) for n in range(10)]
    stage.settle()
    stage.world_view._context.art.sprites.set_budget(10)  # however busy the machine is, it has a figure
    stage.world_view._by_id[others[0].id].paint(Layers(), labelled=False)
    stage.match.order(others[0], orders.Walk(stage.match.now, (*to_steps(5, -3),)))
    human, camera = stage.world_view._by_id[others[0].id], stage.world_view.camera
    offsets, places = set(), set()
    for _ in range(40):
        stage.frame(1 / 144)
        human.paint(layers := Layers(), labelled=False)
        (_shadow, (left, top)), (x, y) = layers.ground[0], camera.to_screen(human.fighter.x, human.fighter.y)
        offsets.add((left - x, top - y))
        places.add((x, y))
    assert len(offsets) == 1 and len(places) > 15


def test_slow_frames_do_not_make_a_whole_crowd_step_at_once(monkeypatch):
    stage = Stage("monk")
    for n in range(60):
        stage.enter(f"Other {n}", 6 + n % 6, n // 6 - 5)
    stage.settle()
    stage.run(0.3, dt=1 / 40)
    steps, update = [], Animator.update
    monkeypatch.setattr(Animator, "update", lambda *arguments: steps.append(update(*arguments)))
    stage.run(0.5, dt=1 / 40)
    assert 2 * 60 < len(steps) < 5 * 60


def test_a_rule_set_without_characters_keeps_the_plain_body():
    stage = Stage("swordsman", mode="classic")
    assert stage.hero._skin.build == PLAIN
    assert Part.RIGHT_WEAPON not in stage.parts()
