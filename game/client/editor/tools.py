"""Which tiles a stroke covers, and what symmetry adds to it."""

from collections.abc import Sequence
from enum import Enum, auto
from itertools import product
from math import hypot

from game.client.editor.design import Design, History
from game.sim.arena.tiles import FLOOR, STANDS, Tile


class Tool(Enum):
    BRUSH = auto()
    LINE = auto()
    BOX = auto()
    OVAL = auto()
    FILL = auto()
    EYEDROPPER = auto()


class Symmetry(Enum):
    """Whether it flips the columns, and whether the rows. A twin belongs to the other team."""

    HALF_TURN = True, True
    LEFT_RIGHT = True, False
    TOP_BOTTOM = False, True
    NONE = False, False

    def twin_mark(self, mark: str) -> str:
        across, down = self.value
        pairs = ["12", "AB"] * (across or down) + ["<>"] * across + ["^V"] * down
        return next((pair.replace(mark, "") for pair in pairs if mark in pair), mark)

    def twins(self, design: Design, tiles: Sequence[Tile]) -> list[Tile]:
        across, down = self.value
        right, bottom = design.width - 1, design.height - 1
        return [
            (right - column if across else column, bottom - row if down else row) for column, row in tiles
        ]

    def paint(self, design: Design, tiles: Sequence[Tile], mark: str) -> Design:
        """Where a stroke covers a tile and its twin, the one that comes first gets `mark`."""
        marks, twin_mark = {}, self.twin_mark(mark)
        for tile, twin in zip(reversed(tiles), reversed(self.twins(design, tiles)), strict=True):
            marks[twin] = twin_mark
            marks[tile] = mark
        return design.painted(marks)

    @classmethod
    def of(cls, design: Design) -> "Symmetry":
        """The first that the design has."""
        tiles, marks = zip(*design.arena.tiles(), strict=True)

        def holds(symmetry: Symmetry) -> bool:
            pairs = zip(tiles, symmetry.twins(design, tiles), marks, strict=True)
            swapped = {mark: symmetry.twin_mark(mark) for mark in set(marks)}
            return all(tile == twin or design.arena.mark(twin) == swapped[mark] for tile, twin, mark in pairs)

        return next(filter(holds, cls))


class Stroke:
    """From pressing a button to letting it go. The design shows it all along, and it is undone as one."""

    def __init__(self, history: History, tool: Tool, mark: str, symmetry: Symmetry, start: Tile) -> None:
        self._history, self._mark, self._symmetry = history, mark, symmetry
        self.tool, self.start, self.end = Tool.BRUSH if mark in STANDS else tool, start, start
        if mark in STANDS:
            self._move_scroll(start)
        else:
            self._paint(history.design, region(history.design, start) if tool is Tool.FILL else [start])

    @property
    def has_two_ends(self) -> bool:
        return self.tool in (Tool.LINE, Tool.BOX, Tool.OVAL)

    def extend(self, end: Tile, hollow: bool = False) -> None:
        if self._mark in STANDS:
            self._move_scroll(end)
        elif self.tool is Tool.BRUSH:  # a quick hand skips tiles
            self._paint(self._history.design, line(end, self.end))
        elif self.has_two_ends:
            tiles = {Tool.LINE: line, Tool.BOX: box, Tool.OVAL: oval}[self.tool](self.start, end)
            tiles = edge(tiles) if hollow else tiles
            self._paint(self._history.before(self), tiles)
        self.end = end

    def cancel(self) -> None:
        self._history.change(self._history.before(self), self)

    def _move_scroll(self, tile: Tile) -> None:
        """A team has only one, so it leaves its old place, and whatever it is dragged over stays."""
        design = self._history.before(self)
        if design.arena.has_tile(tile):
            old = design.arena.find(self._mark + self._symmetry.twin_mark(self._mark))
            self._paint(design.painted(dict.fromkeys(old, FLOOR)), [tile])

    def _paint(self, design: Design, tiles: Sequence[Tile]) -> None:
        self._history.change(self._symmetry.paint(design, tiles, self._mark), self)


def line(start: Tile, end: Tile) -> list[Tile]:
    across, down = end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down))
    return [start] + [
        (start[0] + round(across * step / steps), start[1] + round(down * step / steps))
        for step in range(1, steps + 1)
    ]


def box(start: Tile, end: Tile) -> list[Tile]:
    sides = (range(a, b + 1) if a <= b else range(a, b - 1, -1) for a, b in zip(start, end, strict=True))
    columns, rows = sides
    return list(product(columns, rows))


def oval(start: Tile, end: Tile) -> list[Tile]:
    """The tiles whose centres lie in the ellipse that fits the box."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    across, down = abs(start[0] - x) + 0.5, abs(start[1] - y) + 0.5
    return [tile for tile in box(start, end) if hypot((tile[0] - x) / across, (tile[1] - y) / down) <= 1]


def edge(shape: Sequence[Tile]) -> list[Tile]:
    inside = set(shape)
    return [(x, y) for x, y in shape if not inside >= {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}]


def region(design: Design, start: Tile) -> list[Tile]:
    """The tiles like `start` that are joined to it by their sides, nearest first."""
    stride = design.width + 1  # the spare column and row keep the search inside the grid
    cells = list(" ".join(design.rows) + " " * (stride + 1))
    found = [start[0] + start[1] * stride]
    mark, cells[found[0]] = cells[found[0]], " "
    for cell in found:
        for beside in (cell - 1, cell + 1, cell - stride, cell + stride):
            if cells[beside] == mark:
                cells[beside] = " "
                found.append(beside)
    return [(cell % stride, cell // stride) for cell in found]
