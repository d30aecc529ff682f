import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.client.editor.design import Design, History
from game.client.editor.document import Document
from game.client.editor.tools import Stroke, Symmetry, Tool, box, edge, line, oval, region
from game.common.files import FileError
from game.common.folders import ASSETS
from game.sim.arena.file import parse_arena, read_arena
from game.sim.arena.tiles import TILES
from game.sim.catalogue import ARENAS, RULE_SETS, lacks, load_arena, load_rules, usual_arenas

SYMMETRIES = st.sampled_from([each for each in Symmetry if each is not Symmetry.NONE])
TILE = st.tuples(st.integers(0, 9), st.integers(0, 7))
STROKES = st.lists(
    st.tuples(st.sampled_from(list(Tool)[:-1]), st.sampled_from(TILES), TILE, TILE), max_size=8
)
BLANK = Design("Yard", rows=("." * 10,) * 8)


def drawn(strokes, symmetry):
    history = History(BLANK)
    for tool, mark, start, end in strokes:
        Stroke(history, tool, mark, symmetry, start).extend(end)
    return history


def is_symmetric(design, symmetry):
    """Worked out on the text, apart from the tools. A tile that is its own twin may be anything."""
    across, down = symmetry.value
    swap = str.maketrans("12AB" + "<>" * across + "^V" * down, "21BA" + "><" * across + "V^" * down)
    twin = [row[:: -1 if across else 1].translate(swap) for row in design.rows[:: -1 if down else 1]]
    wrong = [(c, r) for (c, r), mark in design.arena.tiles() if twin[r][c] != mark]
    return wrong == symmetry.twins(design, wrong)


@given(STROKES, SYMMETRIES, st.integers(8, 15), st.integers(8, 15))
def test_strokes_and_resizing_keep_the_symmetry(strokes, symmetry, width, height):
    design = drawn(strokes, symmetry).design
    resized = design.resized(width, height, keep_symmetry=True)
    assert is_symmetric(design, symmetry) and is_symmetric(resized, symmetry)
    assert (resized.width, resized.height) == (width, height)


@given(STROKES)
def test_undo_goes_back_to_the_start_and_redo_to_the_end(strokes):
    history = drawn(strokes, Symmetry.NONE)
    end, steps = history.design, 0
    while history.undo():
        steps += 1
    assert history.design == BLANK and steps <= len(strokes)
    while history.redo():
        pass
    assert history.design == end


@given(STROKES)
def test_the_editor_and_the_loader_agree_and_the_text_holds_everything(strokes):
    design = drawn(strokes, Symmetry.NONE).design
    assert Design.read(read_arena(design.text, "yard.txt")) == design
    if design.is_playable:
        assert parse_arena(design.text).rows == design.rows
    else:
        with pytest.raises(FileError, match=design.problems[0].cause):
            parse_arena(design.text)


@given(st.text(TILES + "q\n\n：name", max_size=300))
def test_any_text_opens_as_a_design_that_can_be_written_and_read_again(text):
    design = Design.read(read_arena(text, "yard.txt"))
    assert 8 <= design.width <= 64 and 8 <= design.height <= 64
    assert Design.read(read_arena(design.text, "yard.txt")).rows == design.rows


def test_the_shapes():
    assert line((4, 2), (0, 0))[::2] == [(4, 2), (2, 1), (0, 0)]
    assert set(box((2, 2), (0, 0))) - set(edge(box((2, 2), (0, 0)))) == {(1, 1)}
    assert BLANK.painted(dict.fromkeys(edge(oval((6, 4), (0, 0))), "#")).rows[:3] == (
        ".#####....",
        "#.....#...",
        "#.....#...",
    )
    walled = BLANK.painted(dict.fromkeys(line((2, 0), (0, 2)), "#"))
    assert sorted(region(walled, (0, 0))) == [(0, 0), (0, 1), (1, 0)]
    assert len(region(walled, (9, 7))) == 80 - 6


def test_every_problem_is_found_with_its_tiles():
    marks = {(0, 0): "1", (9, 7): "2", (9, 0): "Z", (9, 6): "#", (8, 7): "#", (8, 0): "X", (9, 1): "~"}
    design = BLANK.painted(marks | dict.fromkeys(box((1, 2), (6, 4)), "E"))
    assert [(problem.cause, problem.tiles) for problem in design.problems] == [
        ("there are 18 gates; the limit is 16", ((5, 4), (6, 4))),
        ("this place is walled off from the spawns", ((9, 0),)),
        ("this spawn is walled off from the spawns", ((9, 7),)),
    ]


def test_uneven_teams_and_a_useless_spring_are_only_warned_of():
    design = BLANK.painted({(0, 0): "1", (0, 1): "1", (9, 7): "2", (5, 0): "^"})
    assert design.is_playable and [problem.tiles for problem in design.problems] == [((0, 1),), ((5, 0),)]


def test_warnings_are_marked_beside_the_problems_that_stop_play():
    design = BLANK.painted({(0, 0): "H", (1, 0): "#", (0, 1): "#", (5, 5): "S", (5, 0): "^"})
    assert [(each.fatal, each.tiles) for each in design.problems] == [(True, ((0, 0),)), (False, ((5, 0),))]


def test_a_scroll_that_no_match_would_use_is_warned_of():
    design = BLANK.painted({(5, 5): "S", (0, 1): "A", (0, 2): "A", (9, 5): "B", (9, 6): "B"})
    assert design.is_playable and [problem.tiles for problem in design.problems] == [((0, 2), (9, 5))]


def test_a_platform_grows_more_pit_round_it():
    design = BLANK.painted(dict.fromkeys(edge(box((0, 0), (9, 7))), "X"))
    grown = design.resized(14, 12, keep_symmetry=True)
    assert "".join(grown.rows).count(".") == "".join(design.rows).count(".")


@pytest.mark.parametrize("name", ARENAS)
def test_a_built_in_arena_suits_its_modes_and_is_saved_as_the_same_text(name):
    design = Document.open(name).design
    assert design.text == (ASSETS / "arenas" / f"{name}.txt").read_text(encoding="utf-8")
    assert not any(
        lacks(mode, design.arena) for mode in map(load_rules, RULE_SETS) if name in usual_arenas(mode)
    )


@pytest.mark.parametrize("name", ARENAS)
def test_a_built_in_arena_has_nothing_to_warn_of(name):
    assert Design.of(load_arena(name)).problems == []


@pytest.mark.parametrize("row", ["s……v《》×＋——～", "Ｓ＾ｖ＜＞＊+＿〜", "sˆV〈〉*+_~"])
def test_tiles_are_read_as_an_input_method_types_them(row):
    assert parse_arena("\n".join([row, *["。" * 9] * 7])).rows[0] == "S^V<>*+_~"
    with pytest.raises(FileError, match=f"line 1, column {len(row) + 1}: 'q' is no tile"):
        parse_arena("\n".join([row + "q", *["。" * 10] * 7]))
