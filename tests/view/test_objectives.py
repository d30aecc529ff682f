"""The shrine and the scrolls on the screen, and throwing by key and by gamepad."""

import random
import re
from pathlib import Path

import pygame
import pytest

from game.client import events
from game.sim import facts, modes
from game.sim.modes.flag import Status
from game.view.input.bindings import Action
from game.view.world_view import WorldView
from tests.support.dojo import arena_with
from tests.support.gamepads import VirtualGamepad
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.table import Table, hotel


class Screen(HudHarness):
    """Ann's, with the world drawn too. Cy is her ally."""

    def __init__(self, mode, folder, **options):
        marks = {"stand_1": [(-8, 0)], "stand_2": [(8, 0)], "shrine": [(0, 0), (7, 7), (-7, -7)]}
        (folder / "arena.txt").write_text(arena_with(**marks).text)
        super().__init__(Table(mode, arenas=(str(folder / "arena.txt"),)), **options)
        self.bo, self.cy = self.table.join("Bo"), self.table.join("Cy")
        self.view = WorldView(self.world, (320, 180))
        self.view.control(self.player, self.settings.bindings)
        self.table.each_frame.append(lambda: self.view.update(1 / 60))
        self.opening = self.words()
        self.table.run(4.5)

    def place(self, ann, bo=(0, -9), cy=(0, 9)):
        self.table.place((self.player, *ann), (self.bo, *bo), (self.cy, *cy))

    def send(self, kind, **details):
        return super().send(kind, **details) or self.view.handle(pygame.Event(kind, **details))

    def says(self, words):
        return any(words in line for line in self.words())

    def picture(self):
        surface = pygame.Surface((320, 180))
        while not self.view.ready:
            self.view.draw(surface)
            self.view.update(0)
        self.view.draw(surface)
        return pygame.image.tobytes(surface, "RGB")


def test_the_hud_follows_a_scroll_from_the_countdown_to_the_awards(tmp_path):
    screen = Screen("flag", tmp_path)
    assert "Steal the other team's scroll, and bring it to your own" in screen.opening
    screen.place((8, 0))
    assert screen.says("You have stolen the red scroll!") and screen.says("Run it home!  ·  Q throws it")
    assert_tidy(screen)
    screen.table.place((screen.bo, -8, 0))
    assert screen.says("Win your own scroll back to score  ·  Q throws it")
    assert_tidy(screen)
    screen.hurt(screen.bo.me.id, screen.player.me.id)
    screen.player.move_to(-8, 0)
    screen.table.run_until(lambda: screen.says("You score!"))
    screen.table.room.match.end_match()
    screen.table.run(1.5)
    assert {"Your team wins!", "Scrolls", "Most scrolls won", "Best defence"} <= set(screen.words())


def test_a_stand_off_counts_down_beside_the_scores_and_at_last_in_words(tmp_path):
    screen = Screen("flag", tmp_path)
    screen.place((8, 0), bo=(-8, 0))
    assert screen.words().count("14") == 2 and not screen.says("fly home")
    screen.table.run(10)
    assert screen.says("Both scrolls fly home in 4 s")


def test_news_that_comes_together_takes_turns_but_a_score_is_told_at_once(tmp_path):
    screen = Screen("flag", tmp_path)
    match, bo, cy = screen.table.room.match, screen.bo.me.id, screen.cy.me.id
    match.announce("scroll-stolen", cy, 2)
    match.announce("scroll-stolen", bo, 1)
    screen.table.run(0.5)
    assert screen.says("Cy has stolen the red scroll!")
    screen.table.run(0.8)
    assert screen.says("Bo has stolen the blue scroll!")
    match.announce("scroll-won", cy, 2)
    match.announce("scroll-stolen", cy, 2)
    screen.table.run(0.3)
    assert screen.says("Cy scores for the Blue team!")
    assert_tidy(screen)
    screen.table.run(5)
    assert not screen.says("Cy ")


def test_someone_with_empty_hands_is_told_what_to_do(tmp_path):
    screen = Screen("flag", tmp_path)
    screen.place((0, 0), cy=(8, 0))
    assert screen.says("Guard your carrier")
    screen.table.place((screen.bo, -8, 0))
    assert screen.says("Knock out the thief!")
    screen.bo.move_to(-8, 5)
    screen.table.run(1.5)
    screen.hurt(screen.bo.me.id, screen.player.me.id)
    screen.table.run(0.3)
    assert screen.says("Touch your scroll to send it home")


def test_someone_who_missed_the_countdown_is_told_the_goal():
    table = Table("hill")
    table.join("Bo")
    table.run(4)
    late = HudHarness(table)
    goal = "Stand at the shrine, and keep the other team out. It moves!"
    assert goal in late.words()
    table.run(6.1)
    assert goal not in late.words()


@pytest.mark.parametrize("size", [(960, 540), (800, 600)])
def test_the_countdown_never_covers_your_fighter(size):
    table = Table("flag")
    screen = HudHarness(table, size=size)
    table.run(0.5)
    me, camera = screen.world.me, screen.camera
    for feet in range(120, size[1] - 100, 20):
        camera.left, camera.top = size[0] // 2 - me.x * camera.scale, feet - me.y * camera.scale_y
        figure = pygame.Rect(size[0] // 2 - 10, feet - 2 * camera.scale, 20, 2 * camera.scale)
        countdown = [
            card.picture.get_bounding_rect().move(rect.topleft)
            for card, rect in screen.cards()
            if card.words
            and card.words[0].startswith(("3", "Steal", "You fight"))
            and max(card.width, card.height) > 60
        ]
        assert len(countdown) == 3 and figure.collidelist(countdown) == -1, feet
        assert_tidy(screen)


def test_the_hud_follows_the_shrine(tmp_path):
    screen = Screen("hill-solo", tmp_path)
    assert "Stand at the shrine alone to score. It moves!" in screen.opening
    screen.place((0, 0), bo=(1, 0))
    screen.table.run(1)
    assert screen.says("Contested! Drive them out")
    screen.table.place((screen.player, 0, 6))
    screen.table.run(11)
    assert screen.says("The shrine is about to move") and screen.says("Catching up")
    assert_tidy(screen)
    screen.table.room.match.end_match()
    screen.table.run(1.5)
    assert {"Points", "Longest at the shrine"} <= set(screen.words())


def test_the_skills_key_throws_and_the_scroll_leaves_before_the_server_has_heard(tmp_path):
    screen = Screen("flag", tmp_path, weather=hotel())
    screen.place((8, 0), cy=(3, 0))
    screen.send(pygame.MOUSEMOTION, pos=screen.view.camera.to_screen(3, 0))
    screen.press(pygame.K_q)
    screen.table.run(0.05)
    shown = screen.view._mode._shown(2)
    assert screen.table.world.mode.scroll(2).status == Status.CARRIED
    assert shown.status == Status.THROWN and shown.place[0] < 8
    screen.table.run(1.5)
    assert screen.view._mode._shown(2).carrier.name == "Cy"


def test_a_gamepad_passes_to_the_ally_that_its_stick_points_toward(tmp_path, window):
    screen = Screen("flag", tmp_path)
    screen.place((8, 0), bo=(4, 0), cy=(3, 4))

    def frame():
        for event in window.app.gamepads.translate(pygame.event.get(), 1 / 60, screen.settings.dead_zone):
            screen.send(event.type, **event.dict)
        screen.table.run(1 / 60)

    pad = VirtualGamepad(frame)
    pad.tilt("right", -1, 0)
    assert screen.says(f"{screen.settings.bindings.label(Action.SKILL)} throws it") and not screen.says(
        "Q throws"
    )
    pad.press("rb")
    pad.unplug()
    assert [event.receiver.name for event in screen.player.events if type(event) is events.Threw] == ["Cy"]


@pytest.mark.parametrize("mode", ["hill", "hill-solo", "flag"])
def test_nonsense_from_a_server_is_drawn_without_harm(mode, tmp_path):
    screen, dice = Screen(mode, tmp_path), random.Random(1)
    screen.place((0, 0))
    match, pictures = screen.table.room.match, set()
    length, what = len(match.world.mode.state), announcements(match.world.rules.goal)
    match.abandon()
    for _ in range(60):
        values = [0, 1, 2, 3, 4, 10] * 3 + [-1, 900, 2**48, -(2**48)]
        state = tuple(dice.choices(values, k=dice.choice([length] * 5 + [0, 3, 64])))
        news = facts.Announced(match.now, dice.choice(what), dice.randrange(5), abs(dice.choice(values)))
        match._facts += [facts.ModeSet(match.now, (0, 2**48), state), news]
        screen.table.run(0.1)
        screen.cards()
        pictures.add(screen.picture())
    assert len(pictures) > 10 and not screen.player.failure


def announcements(goal):
    source = (Path(modes.__file__).parent / f"{goal}.py").read_text(encoding="utf-8")
    calls = re.findall(r"announce\((.*)", source)
    return sorted({name for call in calls for name in re.findall(r'"([a-z]+-[a-z]+)"', call)})


def test_every_announcement_but_each_single_point_has_a_sound(tmp_path):
    names = HudHarness(Table()).sound.names
    assert [name for goal in ("hill", "flag") for name in announcements(goal) if name not in names] == [
        "shrine-point"
    ]


@pytest.mark.parametrize("looking_at", [(8, 0), (19, 2), (-3, 2)])
def test_the_knock_out_card_hides_neither_a_dropped_scroll_nor_an_arrow(tmp_path, looking_at):
    screen = Screen("flag", tmp_path)
    screen.place((8, 0))
    screen.hurt(screen.world.my_id, screen.bo.me.id)
    screen.table.run(1)
    screen.camera.within_bounds = lambda x, y: (x, y)
    screen.camera.jump_to(*looking_at)
    (card,) = [rect for card, rect in screen.cards() if "Knocked out by" in card.words]
    scroll = pygame.Rect(screen.camera.to_screen(8, 0), (0, 0)).inflate(50, 50)
    assert card.collidelist([scroll, pygame.Rect(340, 100, 280, 300)]) == -1
    assert_tidy(screen)
