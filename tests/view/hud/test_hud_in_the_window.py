import pygame

from game.client import events
from game.tools.lesson import Lesson
from game.tools.link_simulator import LinkConditions
from game.view.profile import Profile
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination, OwnServer


def play(window, tmp_path, **options):
    """Alone, as a character who is soon fighting."""
    (rules := tmp_path / "quick.toml").write_text("version = 2\ncountdown = 0\n")
    window.app.settings.seen_controls = True
    own = OwnServer(("--bots=0", f"--mode={rules}"))
    window.app.push(ClientScene(window.app, Destination(own=own, **options)))
    return window.reach_match()


def test_the_menu_lowers_the_guard_for_good_and_leaving_saves_the_record(window, tmp_path):
    match = play(window, tmp_path)
    me = match.player.me
    window.until(lambda: me.alive)
    window.post(pygame.KEYDOWN, key=pygame.K_f, mod=0, unicode="")
    window.until(lambda: me.guarding)
    window.key(pygame.K_ESCAPE)
    assert window.top is not match
    window.key(pygame.K_ESCAPE)
    window.until(lambda: not me.guarding)
    assert me.guard_stamina > 0.5  # it was lowered, and did not wear out

    match.player.world.announce(events.Parried(me, None))
    window.update()
    window.app.pop()
    assert Profile().record(me.character).parries == 1


def test_the_lesson_keeps_the_number_keys(window, tmp_path):
    assert not play(window, tmp_path, lesson=Lesson(LinkConditions())).hud.picker.number_keys
