"""The dojo and its showcase, played through the real Player with no window."""

import math

import pytest

from game.bots import Level
from game.client import events
from game.client.dojo import drills
from game.client.dojo.session import Conduct, Dojo
from game.client.dojo.showcase import Showcase
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Slot
from game.sim.rules_file import parse_rules

FRAME = 1 / 60
STRANGERS = """version = 2
teams = true
goal = "survival"
protection = 9
characters = ["刺客 \\"x\\"", "mute"]
[character."刺客 \\"x\\""]
about = "“Quoted”：\\\\ text"
attack = { parts = [{ kind = "area", art = "\\u007f?", radius = 2, damage = 500 }] }
special = { parts = [{ kind = "projectile", count = 8, spread = 20, damage = 3 }, { kind = "wall" }] }
[character.mute.attack]
parts = [{ kind = "arc", damage = 5 }]
"""


def play(dojo, seconds, act=lambda dojo: None, until=lambda: False):
    """Returns the events."""
    seen = []
    for _frame in range(round(seconds / FRAME)):
        act(dojo)
        dojo.step(FRAME * dojo.pace)
        dojo.player.update()
        seen += dojo.player.world.events
        if until():
            break
    return seen


def at_drill(kind, character="monk"):
    dojo = Dojo("Mei", character, 0)
    while type(dojo.drill) is not kind:
        dojo.skip_drill()
    return dojo


def incoming(player):
    """Seconds until the nearest of the partner's projectiles arrives."""
    me = player.me
    times = (
        math.hypot(shot.x - me.x, shot.y - me.y) / math.hypot(shot.vx, shot.vy)
        for shot in player.world.projectiles
        if (me.x - shot.x) * shot.vx + (me.y - shot.y) * shot.vy > 0
    )
    return min(times, default=math.inf)


def pupil(dojo):
    """Does as the coach says."""
    drill, player = dojo.drill, dojo.player
    me, (partner,) = player.me, player.others
    there = partner.x, partner.y
    if not drill or drill.passed:
        return
    if drill.mark:
        player.move_to(*drill.mark)
    elif ability := drill.ability:
        reach = min((part.range for part in ability.parts if part.is_harmful), default=20)
        is_clear = player.world.arena.walk(me.x, me.y, *there) == there
        if math.dist((me.x, me.y), there) > max(reach * 0.7, 1.2) or not is_clear:
            player.move_to(*there)
        elif not me.action:
            player.move_to(me.x, me.y)
            getattr(player, drill.move)(*there)
    elif drill.under_attack and incoming(player) < (0.5 if type(drill) is drills.Guarding else 0.15):
        getattr(player, drill.move)(*there)


@pytest.mark.parametrize("character", BUILT_IN)
def test_every_character_can_finish_the_course_within_two_minutes(character):
    dojo = Dojo("Mei", character, 0)
    seen = play(dojo, 120, pupil, lambda: dojo.graduated)
    assert dojo.graduated and not dojo.skipped and dojo.drill is None
    assert dojo.player.me.character == character
    assert {events.Dodged, events.Parried, events.Healed} <= set(map(type, seen))


@pytest.mark.parametrize("kind", drills.COURSE[:-1])
def test_doing_nothing_passes_nothing_and_earns_a_hint(kind):
    dojo = at_drill(kind)
    assert not dojo.drill.hint
    play(dojo, 14)
    assert type(dojo.drill) is kind and not dojo.drill.done
    assert dojo.drill.hint


def hold_guard(dojo):
    (partner,) = dojo.player.others
    if partner.action or incoming(dojo.player) < 1:
        dojo.player.guard(partner.x, partner.y)


WRONG_WAYS = {
    "attacking the air": (drills.Attacking, lambda dojo: dojo.player.attack(-14, 0)),
    "a skill for an attack": (drills.Attacking, lambda dojo: dojo.player.skill(3, 0)),
    "an attack for a skill": (drills.UsingSkill, lambda dojo: dojo.player.attack(3, 0)),
    "a special that misses": (drills.UsingSpecial, lambda dojo: dojo.player.special(-14, 0)),
    "a guard for a dash": (drills.Dashing, hold_guard),
    "a guard that faces away": (drills.Guarding, lambda dojo: dojo.player.guard(-14, 0)),
    "a held guard for a parry": (drills.Parrying, hold_guard),
    "fighting on while hurt": (drills.Resting, lambda dojo: dojo.player.attack(-14, 0)),
}


@pytest.mark.parametrize(("kind", "act"), WRONG_WAYS.values(), ids=WRONG_WAYS)
def test_the_wrong_move_does_not_pass(kind, act):
    dojo = at_drill(kind)
    play(dojo, 11, act)
    assert type(dojo.drill) is kind and not dojo.drill.done


def test_early_guards_do_not_wear_out_the_next_try():
    dojo = at_drill(drills.Parrying)
    seen = [type(event) for event in play(dojo, 15, hold_guard)]
    assert seen.count(events.Blocked) >= 4 and events.Stunned not in seen


def test_failures_bring_a_hint_and_then_slow_motion():
    dojo = at_drill(drills.Parrying)
    play(dojo, 11, until=lambda: dojo.drill.hint)
    assert dojo.drill.failures == 2 and dojo.pace == 1
    play(dojo, 11, until=lambda: dojo.pace < 1)
    assert dojo.pace < 1 and dojo.player.world.projectiles


@pytest.mark.parametrize("conduct", [Conduct.ATTACK, Conduct.SPAR])
def test_the_partner_fights_but_nobody_can_lose(conduct):
    dojo = Dojo("Mei", "ninja", 0, Level.HARD)
    dojo.practise(conduct)
    dojo.set_partner("panda")
    seen = play(dojo, 30)
    assert sum(event.damage for event in seen if type(event) is events.Hit) >= dojo.player.me.max_hp - 1
    assert not any(type(event) is events.KnockOut for event in seen)


def test_in_free_practice_the_partner_stands_falls_and_gets_up():
    dojo = Dojo("Mei", "panda", 0)
    dojo.practise(Conduct.STAND)
    dojo.become("master")
    (partner,) = dojo.player.others

    def pursue(dojo):
        dojo.player.move_to(partner.x - 3, partner.y)
        dojo.player.attack(partner.x, partner.y)

    play(dojo, 30, pursue, lambda: not partner.alive)
    me = dojo.player.me
    assert (partner.alive, me.character, me.hp, me.charge) == (False, "master", me.max_hp, 1)
    play(dojo, 3)
    assert partner.alive


def test_both_fighters_are_in_their_places_in_the_first_frame():
    dojo = Dojo("Mei", "monk", 0)
    for fighter in dojo.player.world.fighters.values():
        assert (fighter.x, fighter.y) == fighter.state.position(dojo.training.now)


def test_a_paused_dojo_stands_still():
    dojo = Dojo("Mei", "monk", 0)
    dojo.player.pause(True)
    before = dojo.player.world.time
    play(dojo, 1)
    assert dojo.player.world.time == before


@pytest.mark.parametrize("rules", [load_rules("deathmatch"), parse_rules(STRANGERS)], ids=["usual", "custom"])
def test_the_showcase_loops_through_every_ability_and_each_has_its_effect(rules):
    show = Showcase(rules.playable, rules.playable[0].name, "Mei", 0)
    for character in rules.playable:
        show.show(character.name)
        show.recolour(5)
        for slot in filter(character.ability, Slot):
            assert show.slot is slot
            worked = False
            while show.progress < 0.98:
                show.update(FRAME)
                me = show.world.me
                kinds = events.Hit | events.Healed
                worked |= any(isinstance(e, kinds) and e.by is me for e in show.world.events)
                worked |= bool(show.world.arena.raised)
            assert worked, (character.name, slot)
            assert (me.character, me.colour, me.max_hp) == (character.name, 5, character.health)
            while show.progress >= 0.98:
                show.update(FRAME)
        assert show.slot is Slot.ATTACK


def scene(character, slot):
    """The showcase near the end of a scene, where the partner began, and the events."""
    show = Showcase(load_rules("deathmatch").playable, character, "Mei", 0)
    show.play(slot)
    show.update(FRAME)
    (partner,) = show.player.others
    start, seen = partner.x, []
    while show.progress < 0.98:
        show.update(FRAME)
        seen += show.world.events
    return show, start, seen


@pytest.mark.parametrize("slot", Slot)
@pytest.mark.parametrize("character", BUILT_IN)
def test_a_scene_shows_all_that_its_ability_does_and_ends_with_both_in_sight(character, slot):
    show, start, seen = scene(character, slot)
    me, (partner,) = show.world.me, show.player.others
    parts = me.state.character.ability(slot).parts
    done = {type(event) for event in seen if getattr(event, "by", None) is me}
    assert events.Hit in done
    assert (events.Healed in done) == any(part.heal for part in parts)
    assert (partner.x > start + 0.5) == any(part.push for part in parts)
    assert (partner.x < start - 0.5) == any(part.pull for part in parts)
    assert me.hp == me.max_hp or events.Healed in done
    assert abs(me.x - partner.x) > 0.9
    assert all(abs(each.x - show.centre[0]) < 6.3 for each in (me, partner))
