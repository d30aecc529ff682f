import pygame
import pytest

from game.client import events
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Ability, Arc, Area, Movement, Projectile, Wall
from game.sim.facts import Cause, Phase
from game.sim.moves import Refusal
from game.view.art.ability_icons import ability_icon, icon_name
from game.view.hud import move_buttons
from game.view.hud.cards import Card
from game.view.input.bindings import Action
from game.view.notices import Notices
from game.view.profile import Profile, Record
from game.view.scenes.watching import watching_help
from game.view.text.language import set_language
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.table import Table


def fight(mode="deathmatch", **options):
    table = Table(mode, room_size=32, arenas=("field",))
    harness = HudHarness(table, **options)
    harness.bo = table.join("Bo", character="panda")
    table.run(4.5)
    return table, harness, table.room.match


def knock_out(harness, by, cause):
    match = harness.table.room.match
    match.record(facts.KnockedOut(match.now, harness.world.my_id, by, cause))
    match.knocked_out(match.world.fighters[harness.world.my_id])
    harness.table.run(0.5)


def buttons(harness):
    found = move_buttons.buttons(harness.player.me, harness.world.rules, harness.settings.bindings)
    return dict(zip(["attack", "dash", "guard", "skill", "special"], found, strict=True))


def test_every_ability_and_every_kind_of_part_has_an_icon_of_its_own():
    pygame.display.init()
    abilities = [each.ability(slot) for each in load_rules("deathmatch").playable for slot in range(3)]
    abilities += [
        Ability(parts=(kind(art="unheard-of"),)) for kind in (Projectile, Arc, Area, Movement, Wall)
    ]
    assert len({pygame.image.tobytes(ability_icon(ability, 32), "RGBA") for ability in abilities}) == 18 + 5


def test_the_panel_shows_the_characters_health_moves_and_keys():
    table, harness, match = fight(character="panda")
    character = harness.player.me.state.character
    harness.settings.bindings.bind(Action.SKILL, "r")
    assert {str(character.health), "Space", "F", "R", "E"} <= set(harness.words())
    assert buttons(harness)["skill"].icon == icon_name(character.skill)
    assert buttons(harness)["special"].shine is None
    harness.player.skill(0, 0)
    table.run(1)
    harness.player.guard(0, 0)
    table.run(0.4)
    assert buttons(harness)["skill"].seconds and buttons(harness)["guard"].gauge < move_buttons.STEPS
    fighter = match.world.fighters[harness.world.my_id]
    fighter.gain_charge(9999)
    match.record(fighter.describe_body(match.now, match.world.rules))
    table.run(0.3)
    assert buttons(harness)["special"].shine is not None
    assert "Your special is ready!" in harness.words()
    harness.player.special(0, 0)
    table.run(0.1)
    assert "Your special is ready!" not in harness.words()


def test_a_quiet_frame_paints_nothing(monkeypatch):
    table, harness, _match = fight()
    table.run(6)
    harness.cards()  # the scoreboard's two faces are drawn in advance, one a frame
    before = harness.words()
    monkeypatch.setattr(Card, "__init__", None)
    assert harness.words() == before


def test_every_refusal_has_its_words_but_an_eager_click():
    table, harness, _match = fight()
    quiet = set(harness.words())
    for reason in Refusal:
        harness.world.announce(events.Refused(reason))
        table.run(0.05)
        told = [words for words in set(harness.words()) - quiet if words[0].isalpha()]
        assert len(told) == (reason not in (Refusal.ATTACKING, Refusal.EMPTY_HANDED)), reason
        table.run(1.2)


def test_the_knock_out_card_names_the_move():
    table, harness, _match = fight()
    knock_out(harness, harness.bo.me.id, Cause.SKILL)
    assert {"Bo", harness.bo.me.state.character.skill.name} <= set(harness.words())
    table.run_until(lambda: harness.player.me.alive)
    knock_out(harness, harness.bo.me.id, Cause.DEFLECTION)
    assert "A projectile sent back" in harness.words()


@pytest.mark.parametrize(
    ("mode", "cause", "ring"),
    [
        ("deathmatch", Cause.OTHER, False),
        ("last-standing", Cause.ATTACK, False),
        ("last-standing", Cause.OTHER, True),
    ],
)
def test_the_ring_is_blamed_only_for_what_it_did(mode, cause, ring):
    _table, harness, _match = fight(mode)
    knock_out(harness, 0, cause)
    assert ("The ring" in harness.words(), "Ann is down" in harness.words()) == (ring, not ring)


def test_changing_character_while_down():
    table, harness, _match = fight()
    harness.cards()
    assert not harness.press(pygame.K_4)
    harness.hurt(harness.world.my_id, harness.bo.me.id)
    table.run(0.15)
    harness.cards()
    assert not harness.click(harness.hud.picker.tiles["ninja"].center)  # still clicking to get away
    table.run(0.5)
    assert harness.click(harness.hud.picker.tiles["ninja"].center)
    table.run_until(lambda: harness.player.me.alive)
    assert (harness.player.me.character, BUILT_IN[harness.settings.look]) == ("ninja", "ninja")
    assert "Change character" not in harness.words()


def test_a_tile_can_be_clicked_while_its_new_picture_waits(monkeypatch):
    table, harness, _match = fight()
    harness.hurt(harness.world.my_id, harness.bo.me.id)
    table.run(0.7)
    harness.cards()
    place = harness.hud.picker.tiles["ninja"].center
    monkeypatch.setattr("game.view.hud._BUDGET", 1e-9)  # one card at a time
    harness.send(pygame.MOUSEMOTION, pos=place, rel=(0, 0), buttons=(0, 0, 0))
    for _ in range(3):
        harness.hud.prepare(0)
        assert harness.hud.picker.hovered == "ninja"
        harness.hud.draw(harness.surface)
    assert harness.click(place)


def test_changing_character_by_number_in_the_results_and_the_countdown():
    table, harness, match = fight()
    match.end_match()
    table.run(1)
    harness.cards()
    harness.press(pygame.K_6)
    table.run_until(lambda: harness.world.phase is Phase.COUNTDOWN)
    table.run(0.2)
    assert harness.player.me.character == "master"
    harness.settings.bindings.bind(Action.SKILL, "3")
    for key in (pygame.K_KP2, pygame.K_3, pygame.K_9):
        harness.press(key)
    table.run(0.3)
    assert harness.player.me.character == "dancer"


def test_classic_offers_no_characters_and_keeps_no_record():
    _table, harness, _match = fight("classic")
    knock_out(harness, harness.bo.me.id, Cause.OTHER)
    assert "Change character" not in harness.words()
    harness.hud.close()
    assert not Profile().path.exists()


@pytest.mark.parametrize(
    ("mode", "language", "size"),
    [("teams", "en", (800, 600)), ("last-standing", "en", (960, 540)), ("deathmatch", "zh", (1280, 720))],
)
def test_sixteen_fighters_all_have_a_row(mode, language, size, request):
    request.addfinalizer(lambda: set_language("en"))
    table, harness, match = fight(mode, size=size)
    names = {"Ann", "Bo", *(match.roster.enter(f"F{number}", bot=True).name for number in range(14))}
    table.run(0.3)
    harness.hold(pygame.K_TAB)
    assert names | {"Monk", "Panda"} <= set(harness.words())
    set_language(language)
    harness.hud._language = language
    assert_tidy(harness)
    match.impacts.tallies[harness.bo.me.id].update(damage=1234, attacks=40, hits=29, parries=77, dodges=1)
    match.end_match()
    table.run(1.5)
    assert names <= set(words := harness.words())
    assert [words.count(figure) for figure in ("1234", "72%", "77")] == [2, 2, 2]  # in the row and an award
    assert_tidy(harness)


def test_results_without_tallies_keep_their_old_columns():
    table, harness, match = fight()
    match.record(facts.PhaseChanged(match.now, Phase.RESULTS, match.now + 8000, 0, 1))
    table.run(1.5)
    assert {"Ping", "Damage", "Most damage"} & set(harness.words()) == {"Ping"}


@pytest.mark.parametrize("mode", ["classic", "deathmatch"])
@pytest.mark.parametrize("size", [(800, 600), (960, 540), (1280, 720)])
def test_the_watchers_hint_is_clear_of_the_panel(mode, size):
    _table, harness, _match = fight(mode, watch=True, size=size)
    harness.hud.following = harness.bo.me.id
    notices, picture = Notices(), pygame.Surface(size, pygame.SRCALPHA)
    notices.add(watching_help())
    notices.draw(picture)
    assert picture.get_bounding_rect().collidelist([rect for _card, rect in harness.cards()]) == -1


def test_the_record_credits_each_character_with_what_it_did():
    table, harness, match = fight()
    me, bo = harness.player, harness.bo
    table.place((me, 0, 0), (bo, 3, 0))
    table.run(3)  # the protection of a spawn
    me.attack(3, 0)
    table.run(1)
    damage = bo.me.max_hp - bo.me.hp
    me.choose("ninja")
    knock_out(harness, bo.me.id, Cause.ATTACK)
    table.run(12)
    match.record(facts.Parried(match.now, me.me.id, bo.me.id))
    harness.hurt(bo.me.id, me.me.id)
    table.run(4)
    harness.hurt(bo.me.id, me.me.id)
    table.run(0.3)
    harness.hud.close()  # a menu opens
    match.end_match()
    table.run(2)
    harness.hud.close()
    assert damage and Profile().record("monk") == Record(falls=1, damage=damage)
    assert Profile().record("ninja") == Record(matches=1, wins=1, knock_outs=2, parries=1)


def test_the_servers_totals_make_up_for_what_was_not_seen():
    table, harness, match = fight()
    match.end_match()
    table.run(12)
    match.impacts.tallies[harness.world.my_id].update(damage=50)
    match.end_match()
    table.run(0.5)
    assert Profile().record("monk") == Record(matches=2, damage=50)


def test_watching_leaves_no_record():
    table, harness, match = fight(watch=True)
    harness.hud.following = harness.bo.me.id
    match.end_match()
    table.run(1)
    harness.hud.close()
    assert not Profile().path.exists()


def test_sixteen_unknown_characters_with_few_moves_and_respawning_by_hand(tmp_path, later_server):
    characters = "".join(
        f'[character.stranger{n}.attack]\nparts = [{{ kind = "arc", art = "new", damage = 5 }}]\n'
        for n in range(10)
    )
    (rules := tmp_path / "strangers.toml").write_text(f"version = 2\nautomatic_respawn = false\n{characters}")
    table, harness, match = fight(str(rules), character="stranger0")
    assert "Space" in harness.words() and not {"Q", "E"} & set(harness.words())
    stranger = match.roster.enter("Cy", character="stranger1")
    table.run(0.3)
    knock_out(harness, stranger.id, Cause.ATTACK)
    assert {"Game over", "Cy", "Attack", "Stranger0"} <= set(harness.words())
    assert_tidy(harness)
    look = harness.settings.look
    harness.click(harness.hud.picker.tiles["stranger9"].center)
    table.run(3)
    harness.cards()
    harness.press(pygame.K_SPACE)
    table.run(0.3)
    assert (harness.player.me.character, harness.settings.look) == ("stranger9", look)
    match.impacts.tallies[stranger.id].update(damage=9, attacks=9, hits=9, parries=9, dodges=9, healed=9)
    match.end_match()
    table.run(1.5)
    assert_tidy(harness)
    assert len(harness.hud.picker.tiles) == 16
