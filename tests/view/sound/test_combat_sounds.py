import array
import itertools
import math

import pygame
import pytest

from game.client import events
from game.common.folders import ASSETS
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import Arc, Area, Movement, Projectile, Slot
from game.sim.moves import Refusal
from game.view.camera import Camera
from game.view.settings import Settings
from game.view.sound import Sound
from tests.support.table import Table

CHARACTERS = {character.name: character for character in load_rules("deathmatch").playable}
STRANGER = """
version = 2
protection = 0
characters = ["stranger"]
[character.stranger.attack]
wind_up = 0.5
parts = [{{ kind = "{kind}", art = "../never-seen", damage = {damage} }}]
"""


class Fight:
    """Ann listens. She stands at the origin, and Bo stands to her right."""

    def __init__(self, mine="monk", his="monk", gap=2, mode="deathmatch"):
        self.table = table = Table(mode, arenas=("field",), bots=0)
        self.ann, self.bo = table.join("Ann", character=mine), table.join("Bo", character=his)
        self.world, self.match, self.run = self.ann.world, table.room.match, table.run
        table.run_until(lambda: self.world.phase is facts.Phase.FIGHT)
        table.place((self.ann, 0, 0), (self.bo, gap, 0))
        table.run(self.world.rules.protection)
        self.sound, self.played = Sound(Settings()), []
        self.sound.play = lambda name, pan=0, loudness=1: self.played.append((name, pan, loudness))
        self.camera = Camera((960, 540), (self.world.arena.width, self.world.arena.height), 8)
        self.camera.jump_to(0, 0)
        table.each_frame.append(lambda: self.sound.hear(self.world, self.camera))

    @property
    def heard(self):
        assert {name for name, *_ in self.played} <= self.sound.names
        return [name for name, *_ in self.played]

    def charge(self, player):
        for world in (self.table.world, player.world.sim, player.world.latest):
            world.fighters[player.me.id].gain_charge(9999)
        player.me.state.gain_charge(9999)

    def hold_guard(self):
        self.table.each_frame.append(lambda: self.ann.guard(5, 0))


@pytest.mark.parametrize("slot", Slot, ids=lambda slot: slot.name)
@pytest.mark.parametrize("name", CHARACTERS)
def test_each_built_in_ability_has_sounds_of_its_own(name, slot):
    fight, ability = Fight(name), CHARACTERS[name].ability(slot)
    fight.charge(fight.ann)
    getattr(fight.ann, slot.name.lower())(2, 0)
    fight.run(2)
    first = ability.parts[0]
    expected = [f"{first.art}-wind-up"] * (slot != Slot.ATTACK or type(first) is Arc) + [
        f"{first.art}-release"
    ]
    for part in ability.parts:
        if isinstance(part, Projectile | Arc | Area) or (type(part) is Movement and part.is_harmful):
            expected.append(f"{part.art}-strike")
    assert [name for name in dict.fromkeys(fight.heard) if name in expected] == expected


@pytest.mark.parametrize("kind", ["projectile", "arc", "area", "movement", "wall"])
def test_an_unknown_character_sounds_like_its_kind_of_part(kind, tmp_path, later_server):
    (tmp_path / "strange.toml").write_text(STRANGER.format(kind=kind, damage=5 * (kind != "wall")))
    fight = Fight("stranger", "stranger", gap=1.2, mode=str(tmp_path / "strange.toml"))
    fight.ann.attack(-3 if kind == "wall" else 1.2, 0)
    fight.run(2)
    last = {"wall-rise"} if kind == "wall" else {f"{kind}-strike", "hit"}
    assert {f"{kind}-wind-up", f"{kind}-release", *last} <= set(fight.heard)


def test_each_cut_is_heard_and_hurts_like_a_blade():
    fight = Fight(his="swordsman", gap=1.5)
    fight.bo.attack(0, 0)
    fight.run(1.5)
    cuts = CHARACTERS["swordsman"].attack.parts[0].count
    assert [fight.heard.count(name) for name in ("sword-strike", "sword-hit", "hurt")] == [cuts] * 3


def test_a_held_guard_rises_once_and_blocks():
    fight = Fight()
    fight.hold_guard()
    fight.run(0.4)
    fight.bo.attack(0, 0)
    fight.run(0.6)
    assert [name for name in fight.heard if name.startswith("guard")] == ["guard-up", "guard-block"]


def test_a_worn_out_guard_breaks():
    fight = Fight()
    fight.hold_guard()
    fight.run(0.4)
    fight.bo.attack(0, 0)
    fight.run(0.2)
    fight.match.record(facts.Blocked(fight.match.now, fight.ann.me.id, 0, fight.world.rules.guard_strength))
    fight.run(0.6)
    assert {"guard-break", "stun"} <= set(fight.heard)


@pytest.mark.parametrize(("defence", "name"), [("guard", "parry"), ("dash", "dodge")])
def test_a_defence_in_time_is_heard_at_full_volume(defence, name):
    fight = Fight(his="panda", gap=1.5)
    fight.bo.attack(0, 0)
    fight.run(CHARACTERS["panda"].attack.wind_up - 0.08)
    getattr(fight.ann, defence)(5, 0)
    fight.run(0.6)
    assert (name, 0, 1) in fight.played


def test_a_wall_slam_waits_until_the_fighter_reaches_the_wall():
    fight = Fight()
    fight.world.announce(events.Slammed(fight.world.me, 4, 0, 0.3))
    fight.run(0.25)
    assert fight.heard == []
    fight.run(1)
    assert fight.heard == ["wall-slam"]


def test_a_wall_is_heard_rising_and_sinking_on_its_side():
    fight = Fight("master")
    fight.ann.skill(-4, 0)
    fight.run(CHARACTERS["master"].skill.parts[0].duration + 1)
    walls = [(name, pan < 0) for name, pan, _ in fight.played if name.startswith("wall")]
    assert walls == [("wall-rise", True), ("wall-sink", True)]


def test_healing_is_heard_and_resting_is_not():
    fight = Fight("master", gap=9)
    fight.match.record(facts.Hurt(fight.match.now, fight.ann.me.id, 0, 10))
    fight.run(0.3)
    fight.played.clear()
    fight.table.run_until(lambda: fight.ann.me.hp > 15, 20)
    assert fight.heard == []
    fight.charge(fight.ann)
    fight.ann.special(0, 0)
    fight.run(2)
    assert "healed" in fight.heard
    assert fight.heard.count("spring-strike") == 1


def test_the_special_chimes_once_when_it_becomes_ready():
    fight = Fight(his="panda")
    while fight.ann.me.charge < 1 and fight.bo.me.alive:
        assert "special-ready" not in fight.heard
        fight.ann.attack(9, 0)
        fight.run(1)
    fight.run(1)
    assert fight.heard.count("special-ready") == 1


def test_an_attack_that_is_aimed_at_the_player_is_louder():
    fight = Fight(gap=7)
    for aim in ((14, 0), (0, 0)):
        fight.bo.attack(*aim)
        fight.run(1.5)
    away, toward = (loudness for name, _, loudness in fight.played if name == "palm-release")
    assert toward > 1.3 * away


def test_a_crowd_is_thinned_and_never_hides_a_threat():
    fight = Fight(gap=5)
    bo, attack = fight.world.fighters[fight.bo.me.id], CHARACTERS["monk"].attack
    others = [c.ability(slot) for c in CHARACTERS.values() for slot in (Slot.ATTACK, Slot.SKILL)]

    def din():
        for ability in others:
            fight.world.announce(events.Attack(bo, 0, 1, False, ability))

    fight.table.each_frame.append(din)
    fight.run(3)
    assert 10 < len(fight.played) < 25
    fight.played.clear()
    for _ in range(10):
        fight.world.announce(events.Attack(bo, math.pi, 1, False, attack))
        fight.run(0.1)
    loud = [name for name, _, loudness in fight.played if loudness > 0.5]
    assert loud == ["palm-release"] * 10


def test_a_held_key_that_is_refused_buzzes_once():
    fight = Fight()
    for _press in range(2):
        for _frame in range(30):
            fight.world.announce(events.Refused(Refusal.DOWN))
            fight.run(1 / 60)
        fight.run(0.3)
    assert fight.heard == ["refused"] * 2


def test_version_1_has_only_its_old_sounds():
    fight = Fight(None, None, mode="classic")
    fight.ann.attack(2, 0)
    fight.run(1)
    assert sorted(fight.played) == [("attack", 0, 1), ("hit", 2 / fight.camera.reach, 0.7), ("landed", 0, 1)]


def test_the_six_attacks_differ_in_pitch():
    Sound(Settings())
    pitches = []
    for character in CHARACTERS.values():
        part = character.attack.parts[0]
        name = f"{part.art}-{'strike' if type(part) is Arc else 'release'}.1.ogg"
        wave = array.array("h", pygame.Sound(ASSETS / "sounds" / "combat" / name).get_raw())[::2]
        # The higher a sound is, the more of its energy is in the steps from sample to sample.
        steps = sum((a - b) ** 2 for a, b in itertools.pairwise(wave))
        pitches.append(math.sqrt(steps / sum(sample**2 for sample in wave)))
    assert all(higher > 1.25 * lower for lower, higher in itertools.pairwise(sorted(pitches)))


def test_files_are_decoded_one_in_each_frame_and_none_twice(monkeypatch):
    decoded, decode = [], pygame.Sound
    monkeypatch.setattr(pygame, "Sound", lambda path: decoded.append(path) or decode(path))
    sound = Sound(Settings())
    assert len(decoded) == 1
    sound.play("parry")
    assert decoded[-1].name == "parry.ogg"
    files = {path for path in (ASSETS / "sounds").rglob("*.ogg") if path.stem != "music"}
    for _ in files:
        before = len(decoded)
        sound.update()
        assert len(decoded) <= before + 1
    for name in sound.names:
        sound.play(name)
    assert sorted(decoded) == sorted(files)
