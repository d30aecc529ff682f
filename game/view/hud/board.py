"""The scoreboard. It is held open during a fight, and shown under the podium when a match ends."""

import math
from typing import NamedTuple

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.sim.rules import Rules
from game.view import palette
from game.view.hud import awards, sides
from game.view.hud.cards import BODY, HEADING, LEAD, MARGIN, NUMBER, SMALL, Card, Gui, Looks, Point, mark
from game.view.palette import Colour
from game.view.text.language import _
from game.view.text.names import character_name, fighter_name

_PADDING = 24
_ROW, _FOOT = 24, 30
_TITLE, _PODIUM = 50, 124
_ALWAYS_SHOWN = 16  # rows get lower rather than leave out any of so many fighters
_MOST_PREPARED = 64  # faces; more would not stay cached
_TOP, _COLUMN = 66, 62
_MEDALS = palette.GOLD, palette.MUTED, palette.shaded(palette.ORANGE, 0.15)
_STEP_TIME = 120  # ms between one figure's arrival on the podium and the next


class _Cell(NamedTuple):
    words: str
    width: int = _COLUMN
    colour: Colour = palette.PAPER


def width(rules: Rules) -> int:
    return 500 if rules.has_characters else 480


class Board:
    def __init__(self, in_party: bool = False) -> None:
        self._in_party = in_party
        self._first = 0  # the top row that is shown
        self._prepared: set[tuple[Looks, float]] = set()
        self._unchecked: list[DrawnFighter] = []

    def scroll(self, rows: int) -> None:
        self._first += rows

    def prepare(self, gui: Gui, world: ClientWorld) -> None:
        """Draws the faces in advance, one a frame, since all at once would stall the opening frame."""
        if world.rules.has_characters and len(self._prepared) < _MOST_PREPARED:
            self._unchecked = self._unchecked or list(world.contestants)
            if (
                self._unchecked
                and (new := (sides.looks(self._unchecked.pop()), gui.scale)) not in self._prepared
            ):
                self._prepared.add(new)
                _paint_row(gui, (100, _ROW), 1, "", palette.PAPER, new[0], False, (), True)

    def lay_out(self, gui: Gui, world: ClientWorld) -> float:
        """Returns where its top is."""
        ranked, results = sides.ranking(world), world.phase is Phase.RESULTS
        head = _TITLE + _PODIUM + 14 if results else 8
        room = gui.height - (MARGIN / 2 if results else _TOP) - MARGIN / 2 - head - _FOOT  # for all the rows
        fitting = int(room / _ROW) - 1  # under the headings
        count = len(ranked) if len(ranked) <= max(fitting, _ALWAYS_SHOWN) else fitting - 1
        self._first = max(0, min(self._first, len(ranked) - count))
        shown = list(enumerate(ranked, 1))[self._first : self._first + count]
        if (me := world.me) and all(fighter is not me for _place, fighter in shown):
            place = ranked.index(me) + 1
            shown.insert(0 if place <= self._first else count, (place, me))  # your own row is always there

        inside, row = width(world.rules) - _PADDING, min(_ROW, room / (len(shown) + 1))
        height = head + (len(shown) + 1) * row + _FOOT
        x, y = gui.width / 2, (top := (gui.height - height) / 2 if results else _TOP)
        gui.lay_panel(inside + _PADDING, height, (x, y), palette.PANEL_LIGHT)
        if results:
            gui.lay(gui.card(_paint_title, inside, *sides.verdict(world)), (x, y + 8), "midtop")
            _lay_podium(gui, world, ranked, y + head - 4)
        y += head
        faces = world.rules.has_characters
        tallied = results and faces and any(fighter.state.tally for fighter in ranked)
        for place, fighter in shown:
            cells = _cells(world, fighter, tallied)
            if y == top + head:
                headings = tuple(_Cell(heading, cell.width, palette.MUTED) for heading, cell in cells.items())
                gui.lay(gui.card(_paint_headings, (inside, row), headings, faces), (x, y), "midtop")
            y += row
            who = (
                fighter_name(fighter),
                sides.name_colour(world, fighter),
                sides.looks(fighter),
                fighter is me,
            )
            gui.lay(
                gui.card(_paint_row, (inside, row), place, *who, tuple(cells.values()), faces),
                (x, y),
                "midtop",
            )
        gui.lay(gui.card(_paint_foot, inside, *self._footer(world, count)), (x, y + row), "midtop")
        return top

    def _footer(self, world: ClientWorld, count: int) -> tuple[str, str]:
        total = len(world.contestants)
        left = _("Fighters: {count}").format(count=total)
        if count < total:
            left = _("{first}–{last} of {total}: scroll for more")
            left = left.format(first=self._first + 1, last=self._first + count, total=total)
        if world.phase is not Phase.RESULTS:
            return left, ""
        if world.rules.teams:
            scores = world.mode.scores(world.sim).items()
            left = "  ·  ".join(f"{sides.team_name(team)} {score}" for team, score in scores)
        right = _("Back to the lobby in {seconds}") if self._in_party else _("Next match in {seconds}")
        return left, right.format(seconds=math.ceil(world.time_left or 0))


def _cells(world: ClientWorld, fighter: DrawnFighter, tallied: bool) -> dict[str, _Cell]:
    """By their headings. What was `tallied` takes the place of what matters only during a fight."""
    cells = {}
    if world.rules.has_characters and not tallied:
        cells[_("Character")] = _Cell(character_name(fighter.character), 78, palette.MUTED)
    if scored := world.mode.score_heading:
        cells[_(scored)] = _Cell(str(fighter.score), 44, palette.GOLD)
    elif not tallied:
        cells[_("Streak")] = _Cell(str(fighter.streak), 44)
    cells[_("Knock-outs")] = _Cell(str(fighter.kills), colour=palette.PAPER if scored else palette.GOLD)
    cells[_("Falls")] = _Cell(str(fighter.deaths), 36)
    if tallied:
        tally = fighter.state.tally  # one who joins during the results has none
        cells[_("Damage")] = _Cell(str(tally.damage) if tally else "–", 48)
        cells[_("Accuracy")] = _Cell(f"{awards.accuracy(tally)}%" if tally and tally.attacks else "–", 52)
        cells[_("Parries")] = _Cell(str(tally.parries) if tally else "–", 44)
    else:
        cells[_("Ping")] = _Cell(_("Bot") if fighter.bot else str(fighter.ping), 44, palette.MUTED)
    if world.rules.has_characters:
        return cells
    return {
        heading: cell._replace(width=_COLUMN) for heading, cell in cells.items()
    }  # there is room to spare


def _lay_podium(gui: Gui, world: ClientWorld, ranked: list[DrawnFighter], floor: float) -> None:
    if world.rules.teams and world.winner:
        ranked = [fighter for fighter in ranked if fighter.team == world.winner]
    for place, (fighter, offset) in enumerate(zip(ranked, (0, -124, 124), strict=False)):
        if world.time - world.sim.phase_since >= (3 - place) * _STEP_TIME:
            step = gui.card(
                _paint_step, place if world.winner else 1, fighter_name(fighter), sides.looks(fighter)
            )
            gui.lay(step, (gui.width / 2 + offset, floor), "midbottom")


def _paint_step(gui: Gui, place: int, name: str, looks: Looks) -> Card:
    card, height = gui.blank(120, _PODIUM), (40, 31, 24)[place]
    top = _PODIUM - height
    card.plate((0, top, 120, height), palette.shaded(_MEDALS[place]), 6)
    card.plate((0, top, 120, height - 4), _MEDALS[place], 6)
    card.portrait(looks, (60, top + 4), 86 if place == 0 else 74)
    card.write(name, (60, top + height / 2 - 1), BODY, palette.INK, "center", room=110)
    return card


def _paint_title(gui: Gui, inside: int, words: str, colour: Colour) -> Card:
    size = next((size for size in (HEADING, NUMBER) if gui.measure(words, size) <= inside), LEAD)
    return gui.label(inside, _TITLE, words, size, colour)


def _write_columns(
    card: Card, name: str, ink: Colour, cells: tuple[_Cell, ...], size: float, faces: bool
) -> None:
    left, x, middle = 84 if faces else 54, card.width - sum(cell.width for cell in cells), card.height / 2
    card.write(name, (left, middle), size, ink, room=x - left)
    for words, room, colour in cells:
        card.write(words, (x + room / 2, middle), size, colour, "center", room=room)
        x += room


def _paint_headings(gui: Gui, extent: Point, headings: tuple[_Cell, ...], faces: bool) -> Card:
    card = gui.blank(*extent)
    _write_columns(card, _("Name"), palette.MUTED, headings, SMALL, faces)
    return card


def _paint_row(
    gui: Gui,
    extent: Point,
    place: int,
    name: str,
    ink: Colour,
    looks: Looks,
    mine: bool,
    cells: tuple[_Cell, ...],
    faces: bool,
) -> Card:
    (inside, height), (_look, colour, team) = extent, looks
    fill, size = palette.PANEL_LIGHT if mine else palette.PANEL, min(BODY, height * 0.62)
    tinted = palette.mix(fill, palette.TEAM_COLOURS[team], 0.16) if team else fill
    card = gui.panel(inside, height * 11 / 12, tinted, 6)
    middle = card.height / 2
    card.write(str(place), (30, middle), size, palette.MUTED, "midright")
    card.place(mark(6 * gui.scale, palette.fighter_colour(colour, team), team == 2), (42, middle))
    if faces:
        card.face(looks, (53, 0.5, 26, card.height - 1))
    _write_columns(card, name, ink, cells, size, faces)
    return card


def _paint_foot(gui: Gui, inside: int, left: str, right: str) -> Card:
    card = gui.blank(inside, _FOOT - 4)
    taken = card.write(right, (inside - 4, card.height / 2), BODY, palette.GOLD, "midright")
    card.write(left, (4, card.height / 2), BODY, palette.MUTED, room=inside - taken - 16)
    return card
