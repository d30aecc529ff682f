"""Nothing hides the fight: neither scenery, nor labels, nor the health panel."""

import math
from itertools import combinations

import pygame
import pytest

from game.sim import facts, orders
from game.sim.arena.file import THEMES
from game.sim.arena.tiles import PITS
from game.sim.catalogue import ARENAS, load_arena
from game.sim.combat.characters import Slot
from game.sim.combat.effects import EFFECTS
from game.sim.units import to_path
from game.view import world_view
from game.view.art import floating_words, markers
from game.view.art.floating_words import lift_clear
from game.view.art.tags import BAR_LIFT, Tags
from game.view.palette import DANGER
from tests.support.view_harness import ViewHarness

SIZE = (640, 360)


def arena_file(folder, rows, theme="temple"):
    path, margin = folder / "arena.txt", ["." * len(rows[0])] * 2
    path.write_text(f"version: 2\nname: Test\ntheme: {theme}\n\n" + "\n".join(margin + rows + margin))
    return str(path)


def finished(harness):
    harness.settle()
    for _ in range(25):
        harness.frame(0)
    return harness.surface.copy()


def pixels_that_differ(one, other, box):
    return (
        box.w * box.h
        - pygame.mask.from_threshold(one.subsurface(box), 0, (9, 9, 9, 255), other.subsurface(box)).count()
    )


@pytest.mark.parametrize("theme", THEMES)
def test_a_fighter_shows_behind_every_kind_of_scenery(theme, tmp_path):
    rows = ["S" + "." * 14, *["." * 15] * 2, ".###..O..~~~...", "." * 15]
    harness = ViewHarness(arenas=[arena_file(tmp_path, rows, theme)], size=SIZE)
    harness.world_view.labels = harness.world_view.listening = False
    harness.put(harness.world.my_id, -7, -2)
    empty = finished(harness)
    places = [
        (3, -2),
        (-5, 0.09),
        (-1, 0.09),
        (3, 0.09),
        (6, 4.49),
    ]  # in the open first, and by the border last
    for x, y in places:
        harness.enter("Foe", x, y, character="monk")
    harness.run(4, dt=2)
    full, camera = finished(harness), harness.world_view.camera
    bodies = [pygame.Rect(camera.to_screen(x - 0.25, y - 0.5), (camera.scale // 2,) * 2) for x, y in places]
    in_the_open, *behind = (pixels_that_differ(empty, full, body) for body in bodies)
    assert min(behind) > 0.8 * in_the_open


@pytest.mark.parametrize("theme", THEMES)
def test_scenery_hides_no_pickup(theme, tmp_path):
    rows = ["S" + "." * 14, "." * 15, ".F...F...F...F.", "....###..O..~~~", "." * 15]
    harness = ViewHarness(arenas=[arena_file(tmp_path, rows, theme)], size=(960, 540))
    picture, camera = finished(harness), harness.world_view.camera
    boxes = [
        pygame.Rect(camera.to_screen(x - 0.5, y - 1.3), (camera.scale, camera.scale * 0.75))
        for x, y, _ in harness.world.pickups
    ]
    in_the_open, *behind = (
        pygame.mask.from_threshold(picture.subsurface(box), EFFECTS["haste"].colour, (4, 4, 4)).count()
        for box in boxes
    )
    assert min(behind) > 0.7 * in_the_open > 0


# The market's pickups must stay where version 1 rule sets know them.
@pytest.mark.parametrize("name", [name for name in ARENAS if name != "market"])
def test_no_built_in_pad_lies_just_behind_a_wall(name):
    arena = load_arena(name)
    in_front = [arena.tile_at(x, y + 1) for x, y, _ in arena.pickups]
    assert not [(column, row) for column, row in in_front if arena.rows[row][column] in "#O"]


def test_names_never_overprint_and_return_when_there_is_room(monkeypatch):
    shown, legible_names = [], world_view.legible_names

    def spy(*arguments):
        shown[:] = legible_names(*arguments)
        return shown

    monkeypatch.setattr(world_view, "legible_names", spy)
    harness = ViewHarness(arenas=["field"], size=SIZE)
    harness.put(harness.world.my_id, 0, 0)
    others = [harness.enter("Silent Turnip", 1.2 * n, 0) for n in range(1, 5)]
    for _ in range(10):  # the pictures are made on a budget of real time
        finished(harness)
        if len(shown) > 1:
            break
    assert 1 < len(shown) < 5
    assert not any(a.colliderect(b) for a, b in combinations([s.get_rect(topleft=at) for s, at in shown], 2))
    for n, other in enumerate(others):
        harness.put(other.id, 6 * n - 9, 5)
    finished(harness)
    assert len(shown) == 5


def test_a_pickup_says_what_it_does_to_a_player_who_is_near(monkeypatch, tmp_path):
    said, caption = [], Tags.caption
    monkeypatch.setattr(Tags, "caption", lambda *arguments: said.append(arguments[1]) or caption(*arguments))
    harness = ViewHarness(
        arenas=[arena_file(tmp_path, ["S" + "." * 14, "." * 15, ".......D.......", *["." * 15] * 2])],
        size=SIZE,
    )
    harness.put(harness.world.my_id, -6, 0)
    harness.settle()
    assert not said
    harness.put(harness.world.my_id, -2, 0)
    harness.frame()
    assert said == [EFFECTS["shield"].about]


@pytest.mark.parametrize("pit", PITS)
def test_the_mark_of_an_attack_stops_at_the_edge_of_the_ground(pit, tmp_path):
    rows = ["S" + "." * 10 + pit * 6, *["." * 11 + pit * 6] * 8]
    harness = ViewHarness(arenas=[arena_file(tmp_path, rows, "peak")], size=SIZE)
    harness.world_view.labels = harness.world_view.listening = False
    harness.put(harness.world.my_id, -5, 0)
    foe = harness.enter("Foe", 1.5, 0, character="panda")
    finished(harness)
    harness.run(2, dt=1)
    harness.use(foe, 2, 0, Slot.SPECIAL)
    harness.run(0.3, dt=0.1)
    marked = pygame.mask.from_threshold(harness.surface, DANGER, (3, 3, 3)).get_bounding_rects()
    edge, _ = harness.world_view.camera.to_screen(2.5, 0)
    assert edge - 8 <= max(box.right for box in marked) <= edge


def test_percentages_and_numbers_stand_clear_of_each_other_in_a_scrum(monkeypatch):
    harness = ViewHarness("sumo", ["pinnacle"], SIZE)
    others = [harness.enter("Foe", 0, 0) for _ in range(4)]
    finished(harness)
    for n, id in enumerate([harness.world.my_id, *(other.id for other in others)]):
        harness.put(id, n * 0.2, n * -0.1)
    harness.world_view.prepare(0.05)
    harness.run(1, dt=0.05)
    me, words = harness.world.me, harness.world_view._effects.words
    for percent in (5, 12, 20):
        harness.match.record(facts.Hurt(harness.match.now, me.id, others[0].id, me.hp, percent=percent))
        harness.run(0.1, dt=0.05)
    assert [number.label for number in words._numbers] == ["+20%"]

    harness.world_view._effects.call_out("Dash!", DANGER, me, 0.66, 1)
    harness.frame(0)
    harness.world_view.prepare(0.05)
    boxes = []
    monkeypatch.setattr(
        floating_words, "lift_clear", lambda box, taken: boxes.append(box) or lift_clear(box, taken)
    )
    harness.frame(0)
    plates = harness.world_view._context.label_boxes[:5]
    assert len(boxes) == 2
    assert not any(a.colliderect(b) for a, b in combinations([*plates, *boxes], 2))


def test_a_pickups_caption_keeps_clear_of_its_reader_and_their_name():
    harness = ViewHarness("sumo", ["pinnacle"])
    harness.settle()
    world, view = harness.world, harness.world_view
    x, y = min(world.pickups, key=lambda pickup: abs(pickup.y))[:2]
    for below in (-2, -0.5, 0, 0.1, 0.6, 1.2, 1.7, 2.1, 2.6):
        harness.put(world.my_id, x - math.copysign(1.3, x), y + below)
        harness.run(0.5, dt=0.25)
        view.prepare(0.02)
        harness.frame()
        ((caption, at),) = markers.pickup_caption(world, world.me, view.camera, view._context.art.tags)
        feet = view.camera.to_screen(world.me.x, world.me.y)[1]
        name_top = feet - (BAR_LIFT + 0.7) * view.camera.scale
        assert at[1] > feet or at[1] + caption.height < name_top, below


def test_a_fighter_who_crowds_onto_the_players_spot_does_not_bury_them():
    harness = ViewHarness(arenas=("field",), size=SIZE)
    harness.put(harness.world.my_id, 0, 0)
    harness.world_view.labels = False
    bo = harness.enter("Bo", 8, 0, character="panda")
    alone = finished(harness)
    harness.put(bo.id, 0, 0.3)
    crowded = finished(harness)
    chest = pygame.Rect(harness.world_view.camera.to_screen(0, -0.7), (0, 0)).inflate(6, 6)
    colours = [pygame.transform.average_color(picture, chest) for picture in (alone, crowded)]
    assert math.dist(*colours) < 30


def test_no_name_is_written_across_the_players_own_figure():
    harness = ViewHarness(arenas=("field",), size=SIZE)
    harness.put(harness.world.my_id, 0, 0)
    bo = harness.enter("Silent Turnip", 1.5, 1.6)
    finished(harness)
    assert bo.id in harness.world_view._context.names_hidden
    harness.put(bo.id, 1.5, 5)
    finished(harness)
    assert not harness.world_view._context.names_hidden


def pile(mode, size=SIZE):
    """The player and seven others, as on a contested shrine."""
    harness = ViewHarness(mode, ["field"], size)
    spots = (0.9, 0.1), (-0.8, 0.2), (0.3, -0.8), (-0.3, 0.9), (1.2, 0.9), (0.2, -0.2), (1.1, 0.7)
    harness.others = [harness.enter("Foe", *spot, character="monk") for spot in spots]
    harness.put(harness.world.my_id, 0, 0)
    shown(harness)
    return harness


def shown(harness):
    """Once every picture is made, however slow the machine."""
    harness.settle()
    for _ in range(4):
        harness.world_view.prepare(0.05)
        harness.frame(0.1)
    return harness.surface.copy()


@pytest.mark.parametrize("mode", ["hill", "classic"])
def test_health_bars_in_a_pile_glide_clear_of_each_other_and_come_down_after(mode):
    harness = pile(mode)
    context, scale = harness.world_view._context, harness.world_view.camera.scale
    assert not any(a.colliderect(b) for a, b in combinations(context.label_boxes, 2))
    assert harness.world.my_id not in context.rises and max(context.rises.values()) < 3.5 * scale
    before = context.rises
    for n, other in enumerate(harness.others):
        harness.put(other.id, 3 * n - 9, 4)
    for _ in range(22):
        harness.frame(1 / 60)
        assert all(0 <= rise - context.rises.get(id, 0) < scale / 3 for id, rise in before.items())
        before = context.rises
    harness.run(0.5, dt=0.1)
    assert not context.rises and not context.buried


def test_two_bars_keep_their_order_while_their_fighters_jostle():
    harness = ViewHarness(arenas=("field",), size=SIZE)
    harness.put(harness.world.my_id, -5, 0)
    _, bo = harness.enter("Ann", 0, 0), harness.enter("Bo", 0.6, -0.05)
    shown(harness)
    for y in (0.05, -0.05, 0.05):
        harness.match.order(bo, orders.Walk(harness.match.now, to_path([(0.6, y)])))
        harness.run(0.2, dt=0.05)
        assert harness.world.fighters[bo.id].y == pytest.approx(y, abs=0.02)
        assert harness.world_view._context.rises.keys() == {bo.id}


@pytest.mark.parametrize("mode", ["deathmatch", "teams", "sumo"])
def test_a_fighter_who_is_hidden_by_another_has_its_face_beside_its_bar(mode, monkeypatch):
    faces, face = set(), Tags.face
    monkeypatch.setattr(Tags, "face", lambda *given: faces.add(given[1].build) or face(*given))
    harness = ViewHarness(mode, ["field"], SIZE)
    harness.put(harness.world.my_id, -5, 0)
    harness.enter("Ann", 0, 0, character="panda")
    bo = harness.enter("Bo", 1.2, -0.1, character="ninja")
    shown(harness)
    assert not faces
    harness.put(bo.id, 0, -0.1)
    with_face = shown(harness)
    assert faces == {"ninja"}
    monkeypatch.setattr(Tags, "face", lambda *_: None)
    camera = harness.world_view.camera
    beside = pygame.Rect(camera.to_screen(-1.1, -3.4), (0.5 * camera.scale, 1.2 * camera.scale))
    assert pixels_that_differ(with_face, shown(harness), beside) > 0.06 * camera.scale**2


def beside_another(x):
    """Bo stands so far to the east of Ann, and just behind her."""
    harness = ViewHarness(arenas=("field",), size=(320, 180))
    harness.put(harness.world.my_id, -5, 0)
    _, harness.bo = harness.enter("Ann", 0, 0), harness.enter("Bo", x, -0.1)
    shown(harness)
    return harness, harness.world_view._context


def step_to(harness, x):
    harness.match.order(harness.bo, orders.Walk(harness.match.now, to_path([(x, -0.1)])))


def jostle(harness, places):
    """Bo steps from one to the other. It yields after each frame."""
    for x in places * 3:
        step_to(harness, x)
        for _ in range(7):
            yield harness.frame(1 / 60)


def test_a_bar_does_not_bob_as_its_fighter_steps_in_and_out_of_a_pile():
    harness, context = beside_another(0.8)
    assert all(context.rises for _ in jostle(harness, (1.5, 0.8)))


@pytest.mark.parametrize(("places", "hidden"), [((0.3, 0.9), False), ((0.9, 0.3), True)])
def test_a_face_does_not_blink_as_its_fighter_steps_in_and_out_of_a_pile(places, hidden):
    harness, context = beside_another(places[-1])
    assert {bool(context.buried) for _ in jostle(harness, places)} == {hidden}


def test_a_paused_picture_has_its_bars_and_faces_in_place_at_once():
    harness, context = beside_another(3)
    for x, hidden in (0, {harness.bo.id}), (3, set()):
        step_to(harness, x)
        harness.connection.time += 1000
        for _ in range(3):
            harness.frame(0)
        assert context.buried == context.rises.keys() == hidden
