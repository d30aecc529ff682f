"""On a fast display, pictures are chosen in turns, and yet everything is in its place in every frame."""

from itertools import pairwise

import pygame
import pytest

from game.view import palette
from game.view.hazards import projectiles
from game.view.input.bindings import Action
from game.view.turns import Turns
from tests.support.hud_harness import HudHarness
from tests.support.table import Table
from tests.support.view_harness import ViewHarness

FAST = 1 / 144


def turns_taken(dt, busy=False, eventful=False):
    """Those of twelve things that are up, in each of twelve frames."""
    turns, frames = Turns(), []
    for _ in range(72):
        turns.advance(dt, busy, eventful)
        frames.append({number for number in range(12) if turns.is_up(number)})
    return frames[-12:]


@pytest.mark.parametrize(
    ("dt", "busy", "each"), [(0, True, 12), (1 / 60, True, 12), (FAST, False, 6), (FAST, True, 4)]
)
def test_turns_are_spread_evenly_and_only_over_fast_frames(dt, busy, each):
    frames = turns_taken(dt, busy)
    assert all(abs(len(frame) - each) <= 1 for frame in frames)
    assert all(abs(sum(number in frame for frame in frames) - each) <= 1 for number in range(12))


def test_endless_news_holds_up_nobody_for_long():
    frames = turns_taken(FAST, eventful=True)
    assert set() in frames
    assert set().union(*frames[:6]) == set(range(12))
    assert all(turns_taken(1 / 90, busy=True, eventful=True))


def test_a_projectile_moves_in_every_frame_though_it_is_worked_out_in_few(monkeypatch):
    harness = ViewHarness(arenas=["field"], size=(640, 360))
    harness.world_view.labels = harness.world_view.listening = False
    harness.put(harness.world.my_id, 0, -4)
    foe = harness.enter("Foe", -5, 0, character="monk")
    harness.settle()
    harness.run(2, dt=1)
    harness.use(foe, 5, 0)
    harness.run(0.3, dt=FAST)
    harness.world_view.prepare(0.05)
    drawn, draw, fronts = [], projectiles.draw, []
    monkeypatch.setattr(projectiles, "draw", lambda *arguments: drawn.append(draw(*arguments)))
    for _ in range(8):
        harness.frame(FAST)
        mask = pygame.mask.from_threshold(harness.surface, palette.DANGER, (3, 3, 3))
        fronts.append(max(box.right for box in mask.get_bounding_rects()))
    assert len(drawn) <= 5
    assert all(after > before for before, after in pairwise(fronts))


def test_fixtures_keep_their_places_on_the_ground_while_the_camera_moves(tmp_path):
    path = tmp_path / "arena.txt"
    path.write_text(
        "version: 2\nname: Long\ntheme: temple\n\n" + "\n".join(["S" + ".H" * 8 + "." * 43, *["." * 60] * 7])
    )
    harness = ViewHarness(arenas=[str(path)], size=(640, 360))
    view, offsets = harness.world_view, set()
    harness.put(harness.world.my_id, -12, 0)
    harness.settle()
    harness.player.move_to(20, 0)
    harness.run(0.4, dt=FAST)
    start, heart = view.camera.left, view._context.art.sprites.item("health", zoom=0.9).surface
    for _ in range(12):
        harness.frame(FAST)
        lefts = [x for picture, (x, _) in view._paint_layers([]).upright() if picture is heart]
        offsets.add(max(lefts) - view.camera.left)
    assert view.camera.left < start - 5
    assert len(offsets) == 1


def test_the_hud_loses_nothing_between_turns_and_answers_a_key_in_its_frame():
    table = Table("deathmatch", arenas=("field",))
    harness = HudHarness(table)
    table.join("Bo")
    table.run(6)
    table.each_frame.clear()

    def picture():
        harness.hud.update(FAST)
        harness.surface.fill(0)
        harness.hud.draw(harness.surface)
        return pygame.image.tobytes(harness.surface, "RGB")

    for _ in range(60):
        harness.hud.update(FAST)
    pictures = {picture() for _ in range(6)}
    assert len(pictures) == 1
    for key in "xyz":  # in each frame of a round
        harness.settings.bindings.inputs[Action.SKILL] = key
        harness.hold(pygame.K_F9)
        pictures.add(picture())
    assert len(pictures) == 4
