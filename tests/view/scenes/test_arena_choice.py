import json

import pygame
import pytest

from game.client.editor.design import Design
from game.sim.catalogue import ARENAS, load_rules, own_folder
from game.view.scenes.gallery import Gallery
from game.view.scenes.setup import PlaySetup


def own(name, file=None):
    own_folder().mkdir(parents=True, exist_ok=True)
    path = own_folder() / (file or f"{name}.txt")
    path.write_text(Design(name).painted({(1, 1): "S"}).text, encoding="utf-8")
    return path


def open_setup(window):
    window.click(window.top.page.controls[1].rect.center)
    return window.reach(PlaySetup)


def test_the_modes_own_arenas_come_first_then_the_players_and_then_the_rest(window):
    yard = own("Yard")
    open_setup(window)
    window.choose("Mode", "sumo")
    offered = list(window.control("Arena").options)
    assert offered[:5] == ["", *load_rules("sumo").arenas, str(yard)] and len(offered) == len(ARENAS) + 2


def test_the_gallery_shows_pictures_and_turns_its_pages(window):
    paths = [own(f"Yard {number:02}") for number in range(12)]
    open_setup(window)
    window.press("Arena")
    gallery = window.reach(Gallery)
    window.key(*[pygame.K_DOWN] * 3, pygame.K_RIGHT)
    window.until(lambda: not gallery.waiting)
    tile = window.app.surface.subsurface(window.control("Arena").rects[str(paths[-1])])
    assert tile.get_at((tile.width // 3, tile.height // 3)).r > 150 and not window.layout_faults()
    window.key(pygame.K_RETURN)
    assert window.app.settings.arena == "Yard 11.txt" and window.control("Arena").value == str(paths[-1])


def test_an_arena_with_mistakes_is_not_chosen_and_can_be_stepped_past(window):
    own("A").write_text("no grid")
    good = own("B")
    open_setup(window)
    window.choose("Arena", str(good))
    assert window.app.settings.arena == "B.txt" and "A.txt, line 1" in " ".join(window.app.notices.showing)


def test_it_says_what_an_arena_lacks_for_the_mode(window):
    yard = own("Yard")
    open_setup(window)
    window.choose("Arena", str(yard))
    window.choose("Mode", "teams")
    assert "lacks: A spawn for each team" in window.words
    window.choose("Arena", "temple")
    window.choose("Mode", "hill")
    assert "not made for this mode" in window.words and "(Z)" not in window.words


@pytest.mark.parametrize(
    ("stored", "chosen", "notice"),
    [
        ("Lake", "lake", ""),
        ("我的 Yard.TXT", "我的 Yard.TXT", ""),
        ("deleted.txt", "", "deleted.txt is gone"),
        ("../custom/我的 Yard.TXT", "", "arena cannot be"),
    ],
)
def test_the_remembered_arena(open_window, home, stored, chosen, notice):
    own("Yard", "我的 Yard.TXT")
    (home / "settings.json").write_text(json.dumps({"version": 1, "arena": stored}))
    app = open_window().app
    said = " ".join(app.notices.showing)
    assert app.settings.arena == chosen and notice in said and bool(said) == bool(notice)


def test_a_hosted_party_opens_on_the_hosts_own_arena(window):
    window.app.settings.arena = own("Yard").name
    window.press("Host", "Start")
    player = window.reach_match().player
    window.until(lambda: player.world.arena.name == "Yard")
    assert player.party.settings.playlist[0].arena == "Yard.txt"
