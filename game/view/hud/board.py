"""The scoreboard. It is held open during a fight, and shown under the podium when a match ends."""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette
from game.view.hud import sides
from game.view.hud.cards import BODY, HEADING, LEAD, NUMBER, SMALL, Card, Gui, Looks, mark
from game.view.palette import Colour
from game.view.text.language import _
from game.view.text.names import fighter_name

WIDTH = 480
_INSIDE = WIDTH - 24
_ROW, _FOOT = 24, 30
_TITLE, _PODIUM = 50, 124
_ROWS, _ROWS_UNDER_PODIUM = 14, 9
_COLUMN = 62
_MEDALS = palette.GOLD, palette.MUTED, palette.shaded(palette.ORANGE, 0.15)
_STEP_TIME = 120  # ms between one figure's arrival on the podium and the next


class Board:
    _first = 0  # the top row that is shown

    def scroll(self, rows: int) -> None:
        self._first += rows

    def lay_out(self, gui: Gui, world: ClientWorld) -> None:
        ranked, results = sides.ranking(world), world.phase is Phase.RESULTS
        count = min(len(ranked), _ROWS_UNDER_PODIUM if results else _ROWS)
        self._first = max(0, min(self._first, len(ranked) - count))
        shown = list(enumerate(ranked, 1))[self._first : self._first + count]
        if (me := world.me) and all(fighter is not me for _place, fighter in shown):
            place = ranked.index(me) + 1
            shown.insert(0 if place <= self._first else count, (place, me))  # your own row is always there

        head = _TITLE + _PODIUM + 14 if results else 8
        height = head + (len(shown) + 1) * _ROW + _FOOT
        x, y = gui.width / 2, (gui.height - height) / 2 if results else 66
        gui.lay(gui.card(Gui.panel, WIDTH, height, rim=palette.PANEL_LIGHT), (x, y), "midtop")
        if results:
            gui.lay(gui.card(_paint_title, *sides.verdict(world)), (x, y + 8), "midtop")
            _lay_podium(gui, world, ranked, y + head - 4)
        y += head
        scored = world.mode.score_heading
        headings = (_(scored) if scored else _("Streak"), _("Knock-outs"), _("Falls"), _("Ping"))
        gui.lay(gui.card(_paint_headings, headings), (x, y), "midtop")
        for place, f in shown:
            y += _ROW
            ping = _("Bot") if f.bot else str(f.ping)
            cells = str(f.score if scored else f.streak), str(f.kills), str(f.deaths), ping
            name, ink = fighter_name(f), sides.name_colour(world, f)
            gui.lay(gui.card(_paint_row, place, name, ink, sides.looks(f), cells, f is me), (x, y), "midtop")
        gui.lay(gui.card(_paint_foot, *self._footer(world, count)), (x, y + _ROW), "midtop")

    def _footer(self, world: ClientWorld, count: int) -> tuple[str, str]:
        total = len(world.fighters)
        left = _("Fighters: {count}").format(count=total)
        if count < total:
            left = _("{first}–{last} of {total}: scroll for more")
            left = left.format(first=self._first + 1, last=self._first + count, total=total)
        if world.phase is not Phase.RESULTS:
            return left, ""
        if world.rules.teams:
            scores = world.mode.scores(world.sim).items()
            left = "  ·  ".join(f"{sides.team_name(team)} {score}" for team, score in scores)
        return left, _("Next match in {seconds}").format(seconds=math.ceil(world.time_left or 0))


def _lay_podium(gui: Gui, world: ClientWorld, ranked: list[DrawnFighter], floor: float) -> None:
    if world.rules.teams and world.winner:
        ranked = [fighter for fighter in ranked if fighter.team == world.winner]
    for place, (fighter, offset) in enumerate(zip(ranked, (0, -124, 124), strict=False)):
        if world.time - world.sim.phase_since >= (3 - place) * _STEP_TIME:
            step = gui.card(_paint_step, place, fighter_name(fighter), sides.looks(fighter))
            gui.lay(step, (gui.width / 2 + offset, floor), "midbottom")


def _paint_step(gui: Gui, place: int, name: str, looks: Looks) -> Card:
    card, height = gui.blank(120, _PODIUM), (40, 31, 24)[place]
    top = _PODIUM - height
    card.plate((0, top, 120, height), palette.shaded(_MEDALS[place]), 6)
    card.plate((0, top, 120, height - 4), _MEDALS[place], 6)
    card.portrait(looks, (60, top + 4), 86 if place == 0 else 74)
    card.write(name, (60, top + height / 2 - 1), BODY, palette.INK, "center", room=110)
    return card


def _paint_title(gui: Gui, words: str, colour: Colour) -> Card:
    size = next((size for size in (HEADING, NUMBER) if gui.measure(words, size) <= _INSIDE), LEAD)
    return gui.label(_INSIDE, _TITLE, words, size, colour)


def _write_cells(card: Card, cells: tuple[str, ...], size: float, colours: tuple[Colour, ...]) -> None:
    for index, (cell, colour) in enumerate(zip(cells, colours, strict=True)):
        x = _INSIDE - (len(cells) - index - 0.5) * _COLUMN
        card.write(cell, (x, card.height / 2), size, colour, "center", room=_COLUMN)


def _paint_headings(gui: Gui, headings: tuple[str, ...]) -> Card:
    card = gui.blank(_INSIDE, _ROW)
    card.write(_("Name"), (54, _ROW / 2), SMALL, palette.MUTED)
    _write_cells(card, headings, SMALL, (palette.MUTED,) * 4)
    return card


def _paint_row(
    gui: Gui, place: int, name: str, ink: Colour, looks: Looks, cells: tuple[str, ...], mine: bool
) -> Card:
    _look, colour, team = looks
    fill, middle = palette.PANEL_LIGHT if mine else palette.PANEL, _ROW / 2 - 1
    tinted = palette.mix(fill, palette.TEAM_COLOURS[team], 0.16) if team else fill
    card = gui.panel(_INSIDE, _ROW - 2, tinted, 6)
    card.write(str(place), (30, middle), BODY, palette.MUTED, "midright")
    card.place(mark(6 * gui.scale, palette.fighter_colour(colour, team), team == 2), (42, middle))
    card.write(name, (54, middle), BODY, ink, room=_INSIDE - 54 - 4 * _COLUMN)
    _write_cells(card, cells, BODY, (palette.PAPER, palette.GOLD, palette.PAPER, palette.MUTED))
    return card


def _paint_foot(gui: Gui, left: str, right: str) -> Card:
    card = gui.blank(_INSIDE, _FOOT - 4)
    taken = card.write(right, (_INSIDE - 4, card.height / 2), BODY, palette.GOLD, "midright")
    card.write(left, (4, card.height / 2), BODY, palette.MUTED, room=_INSIDE - taken - 16)
    return card
