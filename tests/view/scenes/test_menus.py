import re

import pygame
import pytest

from game import connect
from game.client.dojo.drills import COURSE
from game.common.choices import LANGUAGES
from game.sim.combat.characters import BUILT_IN
from game.view.input.bindings import Action
from game.view.scenes.destination import Destination, OwnServer
from game.view.scenes.help import Briefing
from game.view.scenes.invitation import Invitation
from game.view.scenes.match import MatchScene
from game.view.scenes.match_menu import MatchMenu
from game.view.scenes.outcomes import AskPassword, Outcome, Review, outcome_screen
from game.view.scenes.rooms import Rooms
from game.view.scenes.title import Title
from game.view.settings import SettingsFile
from game.view.text.language import _
from net import Failure, FingerprintChanged, Reason
from tests.support.live import brawl_server

# All the Latin that a Chinese screen may show: names of keys and protocols, and what the tour typed.
LATIN = re.compile(r"brawl://\S+|Tab|Esc|UPnP|NAT|TCP|UDP|Brawl|Mei|main|[0-9a-f]{8}|\S*[/\\]\S*")


def tour(window, monkeypatch):
    """Opens every screen with the mouse, and yields its name."""
    app = window.app
    yield "title"
    window.click(window.top.page.controls[1].rect.center)
    yield "play"
    window.press("Back", "Characters")
    for character in BUILT_IN:
        window.pick("Character", character)
        yield character
    window.press("Done", "Help")
    for tab in ("Moves", "What beats what", "Pickups", "Modes", "Steal the scroll", "Sumo", "Waves"):
        window.press(tab)
        yield tab
    app.settings.dojo, app.settings.seen_controls = "", False
    window.press("Back", "Play")
    yield "offer"
    window.press("Enter the dojo")
    for _drill in COURSE:
        window.key(pygame.K_ESCAPE)
        yield "course-menu"
        window.press("Skip this step")
    yield "graduation"
    window.press("Keep practising")
    window.key(pygame.K_ESCAPE)
    yield "practice-menu"
    app.settings.seen_controls = False
    window.press("Start a match")
    window.reach(Briefing)
    yield "briefing"
    app.settings.seen_controls = True
    window.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
    window.press("Change character")
    yield "characters-in-match"
    window.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
    window.press("Leave match", "Replays")
    yield "replays"
    window.press("Back", "Settings")
    for tab in ("Fighter", "Sound and picture", "Controls"):
        window.press(tab)
        yield tab
    window.press("Space")
    yield "binding"
    window.key(pygame.K_ESCAPE, pygame.K_ESCAPE)
    window.press("Join")
    window.choose("Protocol", "book")
    yield "join-empty"
    window.press("Back", "Host")
    window.fill("Port", "")
    yield "host"
    app.settings.name = ""
    window.press("Start")
    yield "name"
    window.type("Mei")
    window.press("Continue")
    yield "starting"
    window.reach_match().hosting.invite()
    window.reach(Invitation)
    yield "invitation"
    server = app.scenes[-3].server
    window.press("Back")
    with connect(str(server.address), "客人", "main", fingerprint=server.fingerprint) as guest:
        window.company = [guest]
        window.until(lambda: window.top.hosting.guests)
        window.key(pygame.K_ESCAPE)
        yield "menu"
        window.press("Leave party")
        yield "guests"
        window.press("End the game")
    window.company = []
    window.key(pygame.K_ESCAPE)

    with brawl_server(env={"BRAWL_PASSWORD": "sesame"}) as server, connect(server.address, password="sesame"):
        monkeypatch.setenv("BRAWL_DISCOVERY", server.address)
        app.settings.remember_server("127.0.0.1:9", "book")
        window.press("Join")
        window.until(lambda: len(window.control("Servers").rows) == 2)
        yield "join"
        window.press("Join")
        yield "connecting"
        window.reach(AskPassword)
        window.type("sesame")
        yield "password"
        window.press("Continue")
        window.reach(Rooms)
        yield "rooms"
        window.press("New room")
        yield "new-room"
        window.press("Back", "Back", "Back")

    for reason in Reason:
        failure = Failure(reason, "127.0.0.1")
        if reason is Reason.FINGERPRINT_CHANGED:
            failure = FingerprintChanged("192.168.100.200:8888", "d0" * 32, "0b" * 32, "")
        own = OwnServer((), True, 8888) if reason is Reason.PORT_IN_USE else None
        app.push(
            outcome_screen(app, failure, Destination("192.168.100.200:8888", own, password="x"), None, None)
        )
        window.update()
        yield str(reason)
        if reason is Reason.FINGERPRINT_CHANGED:
            window.press("Review")
            yield "review"
            window.press("Back")
        window.press("Back")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_opens_fits_and_is_translated(open_window, monkeypatch, language):
    window, seen = open_window((960, 540), language), set()
    for name in tour(window, monkeypatch):
        assert window.layout_faults() == [], name
        if language == "zh":
            assert re.findall(r"[A-Za-z]{2,}", LATIN.sub("", window.words)) == [], name
        seen.add(type(window.top))
    assert {Title, Invitation, MatchMenu, Rooms, Outcome, Review} <= seen
    assert isinstance(window.top, Title)


@pytest.mark.parametrize("size", [(1920, 1080), (480, 270), (1500, 400), (600, 900)])
def test_buttons_are_where_they_are_drawn_at_any_size(window, size):
    window.press("Settings")
    window.resize(size)
    assert window.layout_faults() == []
    back = window.control("Back").rect
    window.click((back.left - 2, back.centery))
    assert not isinstance(window.top, Title)
    window.click((back.left + 1, back.centery))
    assert isinstance(window.top, Title)


def test_the_keyboard_alone_reaches_every_control_and_starts_a_match(window):
    for place in (1, 2, 3, 5, 6, 7, 8):  # all but Play, the dojo and Quit
        while window.top.page.focused is not window.top.page.controls[place]:
            window.key(pygame.K_DOWN)
        window.key(pygame.K_RETURN)
        page, reached = window.top.page, set()
        for _control in page.controls:
            reached.add(page.focused)
            window.key(pygame.K_TAB)
        assert not isinstance(window.top, Title)
        assert reached == set(page.controls)
        window.key(pygame.K_ESCAPE)
    window.key(*[pygame.K_TAB] * 7, mod=pygame.KMOD_SHIFT)
    window.key(pygame.K_RETURN, pygame.K_RIGHT, pygame.K_UP, pygame.K_UP, pygame.K_RETURN)
    assert window.reach(MatchScene).player.world.rules.name == "teams"


def test_settings_take_effect_and_are_saved_at_once(window):
    window.press("Settings")
    window.choose("Colour", 3)
    window.choose("Language", "zh")
    assert "设置" in window.words
    window.press("Sound and picture", "Music volume", "Camera shake", "Effects volume")
    window.key(pygame.K_LEFT)
    window.press("Controls", "Space")
    window.key(pygame.K_LSHIFT)
    window.press("Left click")
    window.click((1, 1), pygame.BUTTON_RIGHT)

    saved = SettingsFile().settings
    assert (saved.colour, saved.language, saved.shake) == (3, "zh", False)
    assert saved.effects_volume == pytest.approx(0.4, abs=0.02)
    inputs = saved.bindings.inputs
    assert (inputs[Action.DASH], inputs[Action.WALK], inputs[Action.ATTACK]) == (
        "left shift",
        "mouse 3",
        "mouse 1",
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_damaged_settings_file_gets_a_notice(home, open_window, language):
    home.mkdir()
    (home / "settings.json").write_text("{")
    (notice,) = open_window(language=language).app.notices.showing
    assert "settings.damaged-1.json" in notice


def test_settings_that_cannot_be_saved_get_a_notice(home, window):
    (home / "settings.json").unlink()
    (home / "settings.json").mkdir()
    window.press("Settings", "Colour")
    assert any("could not be saved" in notice for notice in window.app.notices.showing)


@pytest.fixture
def asked_for_a_name(open_window):
    window = open_window(name="")
    window.connect("127.0.0.1:9")
    assert _("What is your name?") in window.words
    return window


@pytest.mark.parametrize("order", ["key first", "text first"])
def test_enter_during_a_composition_commits_once_and_submits_nothing(asked_for_a_name, order):
    window = asked_for_a_name
    field = window.control("Your name")
    window.type("李")
    plain = window.app.surface.subsurface(field.rect).copy()
    window.post(pygame.TEXTEDITING, text="xiaolong", start=8, length=0)
    window.key(pygame.K_BACKSPACE, pygame.K_ESCAPE)
    shown = window.app.surface.subsurface(field.rect)
    assert pygame.transform.average_color(shown)[0] > pygame.transform.average_color(plain)[0] + 2

    events = [
        (pygame.KEYDOWN, {"key": pygame.K_RETURN, "mod": 0}),
        (pygame.TEXTEDITING, {"text": "", "start": 0, "length": 0}),
        (pygame.TEXTINPUT, {"text": "小龙"}),
    ]
    for kind, fields in events if order == "key first" else events[1:] + events[:1]:
        window.post(kind, **fields)
    window.update()
    assert (field.value, window.app.settings.name) == ("李小龙", "")
    window.key(pygame.K_RETURN)
    assert window.app.settings.name == "李小龙"


HOSTILE = {
    "a\0b": "ab",
    "\u200b": "",
    "\u0301": "",
    "a\nb": "a b",
    "<b>x</b>": "<b>x</b>",
    "<img src=x>": "<img src=x>",
    "pygame-gui.OK": "pygame-gui.OK",
    "%{x} {name}": "%{x} {name}",
    "W" * 100: "W" * 16,
}


def test_hostile_text_is_plain_or_dropped_whether_typed_or_pasted(window, monkeypatch):
    window.press("Settings")
    for text, kept in HOSTILE.items():
        window.fill("Name", text)
        assert window.app.settings.name.replace(" ", "") == kept.replace(" ", "")
        window.fill("Name", "")
        monkeypatch.setattr(pygame.scrap, "get_text", lambda text=text: text)
        window.key(pygame.K_v, mod=pygame.KMOD_CTRL)
        window.press("Colour")  # which builds the page again, from the kept text
        assert window.control("Name").value == window.app.settings.name == kept
    window.fill("Name", "a😀b")
    assert window.app.settings.name in ("ab", "a😀b")


def test_a_blank_name_is_not_taken(asked_for_a_name):
    asked_for_a_name.type(" \u200b ")
    asked_for_a_name.key(pygame.K_RETURN)
    assert _("What is your name?") in asked_for_a_name.words
