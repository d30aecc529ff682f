import pygame
import pytest

from game.client.editor.design import Design
from game.client.editor.document import Document
from game.client.editor.tools import Symmetry, Tool
from game.sim.catalogue import RULE_SETS, load_arena, own_folder
from game.view.editor.art import stamps
from game.view.editor.playtest import Playtest
from game.view.editor.renderer import ArenaRenderer
from game.view.editor.scene import Editor
from game.view.scenes.gallery import Gallery
from game.view.scenes.title import Title
from tests.support.editor import Painter

CTRL = pygame.KMOD_CTRL


@pytest.fixture
def painter(window):
    return Painter(window)


def pixels(surface):
    return pygame.image.tobytes(surface, "RGB")


def test_an_arena_is_made_tried_and_saved_where_play_finds_it(window, painter):
    painter.paint("1", (1, 4), (1, 6))
    painter.paint("#", (5, 2), (7, 3), tool=Tool.BOX)
    painter.paint(">", (10, 8), tool=Tool.BRUSH)
    assert [row[:11] for row in painter.rows[2:5]] == [".....###...", ".....###...", ".1........."]
    assert (painter.rows[-5][-2], painter.rows[-9][-11]) == ("2", "<")

    window.pick("Mode", "teams")
    window.key(pygame.K_F5)
    world = window.reach(Playtest).player.world
    window.until(lambda: window.top.world_view.ready)
    assert (world.rules.name, world.arena.rows, len(world.fighters)) == ("teams", painter.rows, 6)
    window.key(pygame.K_F5)
    assert window.top is painter.editor

    window.key(pygame.K_s, mod=CTRL)
    window.type("鲤鱼池")
    window.key(pygame.K_RETURN)
    assert load_arena("鲤鱼池").rows == painter.rows
    window.press("Back")
    assert isinstance(window.top, Title) and "鲤鱼池" in window.words
    window.press("Play")
    assert window.reach_match().player.world.arena.rows == painter.rows


@pytest.mark.parametrize("mode", RULE_SETS)
def test_any_mode_can_be_tried_on_an_arena_with_one_spawn(window, mode):
    window.app.settings.mode = mode
    Painter(window, Document.new(Design(rows=("S.......",) + ("........",) * 7)))
    window.key(pygame.K_F5)
    window.play(0.3)
    assert window.top.player.world.rules.name == mode and window.top.player.me
    window.key(pygame.K_ESCAPE)
    assert isinstance(window.top, Editor)


def test_bots_are_drawn_at_their_spawns_from_the_start_of_a_trial(window):
    world = Playtest(window.app, "teams", load_arena("temple")).player.world
    drawn = [(fighter.x, fighter.y) for fighter in world.fighters.values()]
    assert drawn == [fighter.position(world.time) for fighter in world.sim.fighters.values()]


def test_a_drag_is_undone_as_one_and_escape_cancels_it(window, painter):
    blank = painter.rows
    painter.paint("O", (0, 0), (9, 0), (4, 0), tool=Tool.LINE)
    assert painter.rows[0].startswith("OOOOO.....")
    window.key(pygame.K_z, mod=CTRL)
    assert painter.rows == blank
    window.press("Redo")
    lined = painter.rows
    window.post(pygame.MOUSEBUTTONDOWN, pos=painter.place((3, 3)), button=1)
    window.update()
    assert painter.rows != lined
    window.key(pygame.K_ESCAPE)
    assert painter.rows == lined != blank and window.top is painter.editor


def test_the_eyedropper_picks_and_the_right_button_erases(window, painter):
    painter.paint("1", (2, 2))
    window.key(pygame.K_i)
    painter.drag((25, 15))
    assert (window.control("Tile").value, window.control("Tool").value) == ("2", Tool.BRUSH)
    painter.drag((2, 2), button=pygame.BUTTON_RIGHT)
    assert painter.rows == Design().rows


def test_picking_a_spawn_after_a_fill_paints_one_spawn(window, painter):
    painter.paint(",", (2, 2), tool=Tool.FILL)
    painter.paint("_", (2, 2))
    painter.paint("1", (2, 2))
    assert ["".join(painter.rows).count(mark) for mark in "12_"] == [1, 1, 28 * 18 - 2]


def test_painting_a_scroll_moves_it_and_leaves_what_it_is_dragged_over(window, painter):
    painter.paint("#", (4, 5))
    painter.paint("A", (2, 2))
    painter.paint("A", (3, 5), (4, 5), (6, 5), tool=Tool.BOX)
    arena = painter.editor.design.arena
    assert [arena.find(mark) for mark in "AB#"] == [[(6, 5)], [(21, 12)], [(4, 5), (23, 12)]]
    window.pick("Symmetry", Symmetry.NONE)
    painter.paint("B", (20, 1), tool=Tool.BRUSH)
    assert painter.editor.design.arena.find("AB") == [(20, 1), (6, 5)]
    window.press("Undo", "Undo")
    assert painter.editor.design.arena.find("AB") == [(2, 2), (25, 15)]


def test_the_keyboard_alone_draws_a_line(window, painter):
    window.key(pygame.K_l, pygame.K_m, pygame.K_m, pygame.K_m, pygame.K_UP, pygame.K_RETURN)
    window.key(pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_RETURN, pygame.K_RIGHT)
    assert [row.strip(".") for row in painter.rows if "#" in row] == ["###"]


def test_zooming_keeps_the_tile_under_the_pointer_and_panning_paints_nothing(window, painter):
    painter.hover((20, 4))
    place, size = painter.place((20, 4)), painter.editor.canvas.rect_of((0, 0)).width
    window.post(pygame.MOUSEWHEEL, x=0, y=3)
    window.update()
    tile = painter.editor.canvas.rect_of((20, 4))
    assert tile.collidepoint(place) and tile.width > size
    target = painter.place((18, 5))
    painter.drag((20, 4), (18, 5), button=pygame.BUTTON_MIDDLE)
    assert painter.place((20, 4)) == target and painter.rows == Design().rows


def test_growing_brings_back_what_shrinking_cut_and_undo_restores_the_controls(window, painter):
    painter.paint("1", (0, 0))
    before = painter.rows
    painter.resize(24, 17)
    assert "1" not in "".join(painter.rows)
    painter.resize(28, 18)
    assert painter.rows == before
    painter.resize(30, 18)
    window.choose("Theme", "lake")
    window.press("Undo", "Undo")
    assert (painter.rows, window.control("Width").value, window.control("Theme").value) == (
        before,
        28,
        "temple",
    )


@pytest.mark.parametrize("mark", "#,~XKH1")
def test_a_fill_of_the_largest_arena_shows_in_the_next_frame(window, mark):
    painter = Painter(window, Document.new(Design(rows=("." * 64,) * 64)))
    painter.editor.canvas.renderer.paint(99)
    window.update()
    corners = [painter.editor.canvas.rect_of(tile) for tile in ((0, 0), (63, 0), (20, 40), (63, 63))]
    before = [pixels(window.app.surface.subsurface(rect)) for rect in corners]
    painter.paint(mark, (9, 9), tool=Tool.FILL)
    assert all(
        pixels(window.app.surface.subsurface(rect)) != old for rect, old in zip(corners, before, strict=True)
    )


def test_the_picture_ends_as_if_it_had_been_painted_afresh(window, painter):
    for mark, *tiles in (
        ("#", (6, 6), (7, 7)),
        ("X", (0, 0), (0, 6)),
        ("~", (14, 3), (15, 4)),
        (".", (7, 7)),
    ):
        painter.finish()
        painter.paint(mark, *tiles, tool=Tool.BOX)
    painter.finish()
    canvas = painter.editor.canvas
    fresh = ArenaRenderer(painter.editor.design.arena, canvas.viewport)
    fresh.paint(99)
    assert pixels(canvas.renderer.picture) == pixels(fresh.picture)


def test_every_problem_is_marked_and_keeps_the_arena_from_being_tried(window, painter):
    assert "There is no spawn" in window.words
    painter.paint("1", (5, 5))
    painter.paint("#", (1, 0), (0, 1), tool=Tool.LINE)
    clean = pixels(window.app.surface.subsurface(painter.editor.canvas.rect_of((27, 17))))
    painter.paint("H", (0, 0))
    painter.finish()
    assert [problem.tiles for problem in painter.editor.state.problems] == [((0, 0),), ((27, 17),)]
    assert "2 problems. This pickup is walled off" in window.words
    assert pixels(window.app.surface.subsurface(painter.editor.canvas.rect_of((27, 17)))) != clean
    window.key(pygame.K_F5)
    assert window.top is painter.editor and not any(painter.editor.modes.suits.values())


def test_it_says_which_modes_the_arena_suits(window, painter):
    painter.paint("S", (5, 5))
    window.pick("Mode", "teams")
    suits = painter.editor.modes.suits
    assert (suits["deathmatch"], suits["teams"], suits["sumo"]) == (True, False, False)
    assert "spawn for each team" in window.words
    painter.paint("1", (5, 6))
    painter.paint("X", (9, 9))
    painter.finish()
    assert painter.editor.modes.suits["teams"] and not painter.editor.modes.suits["sumo"]
    painter.paint("X", (0, 0), (27, 0), tool=Tool.LINE)
    painter.paint("X", (0, 0), (0, 17))
    painter.finish()
    assert painter.editor.modes.suits["sumo"]


@pytest.mark.parametrize(
    ("mode", "marks"), [("deathmatch", ""), ("flag", "AB"), ("sumo", "XW"), ("waves", "E")]
)
def test_the_tiles_that_a_mode_lacks_are_pointed_out_in_the_palette(window, painter, mode, marks):
    def swatches():
        rects = window.control("Tile").rects
        return {mark: pixels(window.app.surface.subsurface(rects[mark].inflate(-8, -8))) for mark in rects}

    window.pick("Mode", "classic")
    plain = swatches()
    window.pick("Mode", mode)
    assert {mark for mark, picture in swatches().items() if picture != plain[mark]} == set(marks)


def test_a_spring_pad_shows_where_it_lands(window, painter):
    def changed():
        painter.finish()
        window.update()
        return [pixels(window.app.surface.subsurface(painter.editor.canvas.rect_of((x, 3)))) for x in (8, 9)]

    painter.paint("S", (5, 9))
    before = changed()
    painter.paint(">", (2, 3))
    assert [old != new for old, new in zip(before, changed(), strict=True)] == [True, False]


def test_the_grid_shows_over_a_pit(window):
    painter = Painter(window, Document.new(Design(rows=("X" * 12,) * 8)))
    painter.finish()
    window.update()
    tile, surface = painter.editor.canvas.rect_of((0, 2)), window.app.surface
    assert surface.get_at(tile.midleft).g > surface.get_at(tile.center).g + 10


def test_the_gallery_has_a_picture_of_unfinished_work(window, painter):
    painter.editor.document.history.change(Design("No spawn yet"), object())
    painter.editor.document.save()
    window.key(pygame.K_o, mod=CTRL)
    gallery = window.reach(Gallery)
    assert "Has mistakes" in window.words and gallery.exhibits[0].unfinished() == painter.editor.design
    assert len(gallery._thumbnails) == len(window.control("Arena").options)


def test_closing_the_window_asks_about_unsaved_work(window, painter):
    painter.paint("1", (5, 5))
    window.key(pygame.K_F5)
    window.post(pygame.QUIT)
    window.update()
    assert window.app.running and "Save your changes?" in window.words
    window.key(pygame.K_RETURN)
    window.type("Yard")
    window.key(pygame.K_RETURN)
    assert not window.app.running and load_arena("yard").rows == painter.rows


@pytest.mark.parametrize("discard", [False, True])
def test_unsaved_work_comes_back_unless_it_was_discarded(window, painter, discard):
    painter.paint("1", (5, 5))
    if discard:
        window.press("Back", "Discard")
    else:
        window.app.pop()  # as when the program is told to end
        window.update()
    window.press("Editor")
    assert window.top.design.rows == (Design().rows if discard else painter.rows)


def test_a_file_that_changed_meanwhile_is_not_replaced_unasked(window, tmp_path):
    path = tmp_path / "yard.txt"
    painter = Painter(window, Document.open(str(path)))
    painter.paint("1", (5, 5))
    path.write_text("someone else's")
    window.press("Save")
    assert "The file has changed" in window.words
    window.press("Save a copy")
    assert path.read_text() == "someone else's" and load_arena("yard").rows == painter.rows


def test_a_name_that_is_taken_is_shown_with_its_number(window, painter):
    window.fill("Name", "Frozen Lake")
    window.press("Save")
    assert window.control("Name").value == "Frozen Lake 2"
    assert "That name is taken" in " ".join(window.app.notices.showing)


def test_work_that_cannot_be_saved_stays_open(window, painter):
    own_folder().parent.mkdir(exist_ok=True)
    own_folder().write_text("a file is in the folder's way")
    painter.paint("1", (5, 5))
    window.fill("Name", "Yard")
    window.press("Back", "Save")
    assert "cannot be written" in window.words
    window.press("Copy as text")
    assert window.top is painter.editor and pygame.scrap.get_text() == painter.editor.design.text


def test_a_file_with_mistakes_opens_with_them_marked(window, tmp_path):
    path = tmp_path / "yard.txt"
    path.write_text("theme: lakes\nS..q....\n.......\n" + "........\n" * 6)
    painter = Painter(window, Document.open(str(path)))
    assert "unknown theme 'lakes'" in window.words
    window.press("Continue")
    assert [problem.tiles for problem in painter.editor.state.problems] == [((3, 0), (7, 1))]


def test_a_built_in_arena_opens_as_a_copy_with_its_symmetry(window, painter):
    window.press("Open")
    window.reach(Gallery)
    window.pick("Arena", "lake")
    assert painter.rows == load_arena("lake").rows and painter.editor.document.path is None
    assert window.control("Symmetry").value is Symmetry.HALF_TURN


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("size", [(800, 600), (640, 360)])
def test_everything_fits(open_window, size, language):
    window = open_window(size, language)
    painter = Painter(window)
    for name in ("Tool", "Symmetry", "Tile", "Mode"):
        for value in window.control(name).options:
            window.pick(name, value)
            assert not window.layout_faults()
    painter.paint("1", (5, 5))
    for button in ("Open", "Back"):
        window.press(button)
        assert not window.layout_faults()
        window.key(pygame.K_ESCAPE)


def test_notices_lie_on_the_canvas_and_leave_the_modes_in_sight(window, painter):
    painter.finish()
    strip = painter.editor.modes.rect
    before = pixels(window.app.surface.subsurface(strip))
    window.app.notices.add("Your unsaved work is back.")
    window.update()
    assert pixels(window.app.surface.subsurface(strip)) == before


def test_a_stroke_that_opens_a_shaft_to_the_sky_repaints_all_of_it(window):
    rows = ("." * 24,) * 4 + (".XXXXXXXXXXXXXXXXXXXXX..",) * 3 + ("." * 24,) * 5
    painter = Painter(window, Document.new(Design("", "peak", rows)))
    painter.finish()
    dark = window.app.surface.get_at(painter.place((12, 6)))
    painter.paint("X", (0, 5))
    painter.finish()
    assert dark.b < 70 < window.app.surface.get_at(painter.place((12, 6))).b


def test_a_new_hole_in_a_peak_is_dark_from_the_first_frame(window):
    stamp = stamps("peak", (20, 16))["X"]
    assert max(pygame.transform.average_color(stamp)[:3]) < 70
