"""What a newcomer meets, in the real window: a character, the dojo, the briefing, the countdown and help."""

import pygame
import pytest

from game import connect
from game.client.dojo import drills
from game.client.dojo.session import Conduct
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Slot
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Phase
from game.sim.modes.sumo import weight
from game.view.hud.character_picker import CharacterPicker
from game.view.input.bindings import Action
from game.view.profile import Profile
from game.view.scenes.characters import screen_in_match
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination, OwnServer
from game.view.scenes.dojo import DojoScene
from game.view.scenes.help import Briefing, Help
from game.view.scenes.match import MatchScene
from game.view.scenes.outcomes import Outcome
from game.view.scenes.title import Title
from game.view.settings import SettingsFile
from tests.support.view_harness import ViewHarness

SEVENTH = """version = 2
countdown = 30
characters = ["monk", "archer"]
[character.archer]
about = "Shoots far."
look = "ninja"
[character.archer.attack]
name = "Long arrow"
parts = [{ kind = "projectile", range = 14, damage = 9 }]
"""


def start(window, *arguments, hosted=False, **destination):
    own = OwnServer(("--bots=0", *arguments), hosted)
    window.app.push(ClientScene(window.app, Destination(own=own, **destination)))


def test_a_newcomers_character_is_random_and_then_stays(home):
    def launch():
        file = SettingsFile()
        file.dress_newcomer()
        file.save()
        return file.settings.look

    looks = set()
    for _newcomer in range(40):
        (home / "settings.json").unlink(missing_ok=True)
        looks.add(look := launch())
        assert launch() == look
    assert len(looks) > 3


@pytest.mark.parametrize(("stored", "look"), [('{"Look": 4}', 4), ('{"seen_controls": true}', 0), ("{", 0)])
def test_someone_who_has_chosen_or_played_keeps_their_character(home, stored, look):
    home.mkdir()
    (home / "settings.json").write_text(stored)
    for _launch in range(10):
        file = SettingsFile()
        file.dress_newcomer()
        assert file.settings.look == look


def test_a_character_is_chosen_by_mouse_or_keyboard_and_is_who_you_play(window):
    window.app.settings.bindings.bind(Action.SKILL, "r")
    window.press("Characters")
    window.pick("Character", "swordsman")
    window.key(pygame.K_RIGHT)
    screen = window.top
    panda = screen.showcase.world.me.state.character
    assert panda.name == "panda"
    for words in (str(panda.health), panda.about, panda.skill.name, panda.special.about, " R "):
        assert words in window.words
    window.until(lambda: not screen.waiting)
    window.key(pygame.K_DOWN, pygame.K_RIGHT)
    window.play(0.9)
    assert screen.showcase.world.me.action.slot is Slot.SKILL
    window.pick("Colour", 6)
    window.key(pygame.K_RETURN)
    assert isinstance(window.top, Title) and "Panda" in window.words
    saved = SettingsFile().settings
    assert (BUILT_IN[saved.look], saved.colour) == ("panda", 6)
    window.press("Play")
    me = window.reach_match().player.me
    assert (me.character, me.colour) == ("panda", 6)


def test_the_matchs_menu_offers_the_rule_sets_own_characters(window, tmp_path):
    (rules := tmp_path / "seventh.toml").write_text(SEVENTH)
    start(window, f"--mode={rules}", character="archer")
    match = window.reach_match()
    player = match.player
    assert player.me.character == "archer"
    window.key(pygame.K_ESCAPE)
    window.press("Change character")
    assert list(window.control("Character").options) == ["monk", "archer"]
    assert "Long arrow" in window.words and window.layout_faults() == []
    window.pick("Character", "monk")
    assert match.hud.picker.chosen == "monk"
    window.press("Done")
    window.until(lambda: player.me.character == "monk")


@pytest.mark.parametrize(("mode", "caption"), [("teams", "Health"), ("sumo", "Weight")])
def test_the_character_screen_gives_the_modes_own_figures(window, mode, caption):
    match = ViewHarness(mode, ["field"], character="master")
    master = match.world.me.state.character
    picker = CharacterPicker(match.player, window.app.settings, lambda: None)
    window.app.push(screen_in_match(window.app, match.world, picker))
    window.update()
    figure = master.health if mode == "teams" else round(100 * weight(master))
    assert f"{caption} {figure} " in window.words


def test_classic_offers_no_characters_and_its_help_has_only_its_moves(window):
    start(window, "--mode=classic")
    window.reach_match()
    window.key(pygame.K_ESCAPE)
    assert "character" not in window.words
    window.press("Help")
    assert "Attack" in window.words
    assert not any(word in window.words for word in ("Dash", "Guard", "Skill", "What beats what"))


def test_the_help_tells_of_the_terrain_with_the_rules_figures(window):
    window.press("Help", "Terrain")
    assert all(part in window.words for part in ("Pit", "Deep water", "after 25 s", "does 35 damage"))
    assert not any(label.cut for label in window.top.page.labels)


def test_the_help_opens_the_rules_of_the_mode_being_played(window):
    window.app.push(Help(window.app, rules := load_rules("flag"), rules.playable[0]))
    window.update()
    window.press("Modes")
    assert "your own stand" in window.words
    window.press("Waves")
    assert "second winds" in window.words and "sudden death" not in window.words


def test_the_help_tells_of_every_pickup(window):
    window.press("Help", "Pickups")
    assert all(effect.about in window.words for effect in EFFECTS.values() if effect.tile)


def test_the_first_play_offers_the_dojo_which_names_your_keys_and_records_nothing(open_window, home):
    window = open_window(newcomer=True)
    settings = window.app.settings
    settings.look = BUILT_IN.index("dancer")
    settings.bindings.bind(Action.SKILL, "r")
    window.key(pygame.K_RETURN, pygame.K_ESCAPE, pygame.K_RETURN, pygame.K_RETURN)
    scene = window.reach(DojoScene)
    window.until(lambda: not scene.waiting)
    dojo, camera = scene.dojo, scene.world_view.camera
    for _ring in range(dojo.drill.needed):
        window.click(camera.to_screen(*dojo.drill.mark))
        window.play(1.4)
    window.play(1.5)
    assert type(dojo.drill) is drills.Attacking

    while type(dojo.drill) is not drills.UsingSkill:
        window.key(pygame.K_ESCAPE)
        window.press("Skip this step")
    skill = scene.player.me.state.character.skill
    assert scene.coach.instruction.task.startswith(f"R: hit your partner with {skill.name}.")
    (partner,) = scene.player.others
    window.click(camera.to_screen(partner.x - 2, partner.y))
    window.play(1.2)
    window.post(pygame.MOUSEMOTION, pos=camera.to_screen(partner.x, partner.y), rel=(0, 0), buttons=(0, 0, 0))
    window.key(pygame.K_r)
    window.play(0.8)
    assert scene.coach.instruction.title == "Well done!"

    window.key(pygame.K_ESCAPE)
    window.press("Free practice")
    window.key(pygame.K_ESCAPE)
    window.choose("Your partner", Conduct.SPAR)
    window.press("Change character")
    window.pick("Character", "ninja")
    window.press("Done")
    assert (scene.player.me.character, dojo.conduct, dojo.drill) == ("ninja", Conduct.SPAR, None)
    window.key(pygame.K_ESCAPE)
    window.press("Leave the dojo")
    assert {path.name for path in home.iterdir()} <= {"settings.json", ".settings.json.lock"}
    window.press("Play")
    window.reach(Briefing)


def test_a_newcomers_match_waits_for_them_and_then_counts_down(open_window):
    window = open_window(newcomer=True)
    window.press("Play", "Skip")
    window.reach(Briefing)
    player = window.app.scenes[-2].player
    window.until(lambda: player.connection.paused)
    window.update()
    left, asked = player.world.time_left, player.connection.net.clock()
    window.until(lambda: player.connection.net.clock() > asked + 0.5)
    assert (player.world.phase, player.world.time_left) == (Phase.COUNTDOWN, left)
    assert SettingsFile().settings.dojo == "offered"
    window.key(pygame.K_q)
    assert isinstance(window.top, MatchScene)
    window.until(lambda: player.world.time_left < left)


def test_a_newcomer_reads_the_controls_before_joining_or_hosting(open_window):
    window = open_window(newcomer=True)
    window.press("Host", "Start")
    assert isinstance(window.top, Briefing)
    window.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
    window.connect("127.0.0.1:9")
    assert isinstance(window.top, Briefing)
    assert not any(isinstance(scene, ClientScene) for scene in window.app.scenes)
    window.press("Fight")
    window.reach(Outcome)


def test_the_character_screen_shows_your_record_with_each(window):
    Profile().add({"ninja": {"matches": 731, "wins": 412}})
    window.press("Characters")
    window.pick("Character", "panda")
    assert "731" not in window.words
    window.pick("Character", "ninja")
    assert "731 Matches 412 Wins" in window.words


def test_loading_does_not_use_up_the_countdown(window, monkeypatch):
    with monkeypatch.context() as slow_machine:
        slow_machine.setattr("game.view.art.scenery.Scenery.load", lambda scenery: False)
        window.press("Play")
        match = window.reach(MatchScene)
        window.until(lambda: match.player.connection.paused)
    assert match.waiting and match.player.world.phase is Phase.COUNTDOWN
    window.until(lambda: not match.player.connection.paused)
    assert not match.waiting


def test_a_watcher_is_told_why_and_can_play_again_even_as_the_host(window):
    start(window, "--mode=classic", "--room-size=1", hosted=True, watch=True)
    match = window.reach_match()
    with connect(match.hosting.line, "Guest") as guest:
        window.company = [guest]
        window.key(pygame.K_ESCAPE)
        window.press("Take a seat")
        window.until(lambda: any("no free seat" in line.text for line in match.player.connection.lines))
        assert match.player.me is None and not guest.failure
    window.company = []
    window.until(lambda: not match.player.others)
    window.press("Take a seat")
    assert window.until(lambda: match.player.me).name == "Mei"


def test_a_player_whose_seat_went_to_a_newcomer_is_told_why(window):
    start(window, "--mode=classic")
    match = window.reach_match()
    match.player.world.give_up_fighter()  # as the server's word that a newcomer has the seat does
    window.play(1)
    assert "idle" in match.seat_offer.reason and match.seat_offer.button
