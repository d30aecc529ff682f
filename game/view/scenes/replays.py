"""The list of recorded matches."""

import time
from dataclasses import dataclass
from pathlib import Path

from game.client.drawn import DrawnFighter
from game.client.replay import Playback, ReplayError, load, shelf
from game.client.replay.file import read_header
from game.client.replay.summary import Summary, summarise
from game.view import palette
from game.view.app import App
from game.view.hud.score_bar import clock_text
from game.view.hud.sides import team_name
from game.view.scenes.menu import Choice, Dialog, Menu, button_row, centred_panel
from game.view.scenes.replay_viewer import ReplayViewer, explain
from game.view.text.language import _, phrase
from game.view.text.names import arena_name, fighter_name, mode_name
from game.view.widgets.listing import Listing
from game.view.widgets.page import Label, Page


@dataclass
class _Row:
    """The header gives the first four at once. The rest waits until the row is in sight."""

    recorded: int
    when: str
    mode: str
    arena: str = ""
    complete: bool = False
    players: str = ""
    winner: str = ""
    length: str = ""
    line_up: str = ""


class ReplayList(Menu):
    listing: Listing[Path]

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._selected: Path | None = None
        self._rows: dict[Path, _Row] = {}

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 936, 516, _("Replays"))
        columns = {
            _("Recorded"): 0.162,
            _("Mode"): 0.135,
            _("Arena"): 0.168,
            _("Who played"): 0.24,
            _("Winner"): 0.165,
            _("Length"): 0.068,
            _("Marked"): 0.062,
        }
        empty = _("Every match that you play or watch will be here.")
        self.listing = Listing(page, (x, y, width, height - 138), _("Replays"), columns, self._watch, empty)
        self.listing.pick = self._selected
        self._line_up = Label(page, (x + 14, y + height - 134, width - 28, 46), "", 14, align="centre")
        self._fill()
        note = _("The newest {count} are kept, and all that you mark.").format(count=shelf.KEPT)
        Label(page, (x, y + height - 88, width, 20), note, 13, palette.MUTED, "centre")
        Label(page, (x, y + height - 68, width, 20), str(shelf.folder()), 12, palette.MUTED, "centre")
        choices = [Choice(_("Back"), self.back)]
        if self.listing.rows:
            choices[:0] = (
                Choice(_("Watch replay"), self.listing.choose, "primary"),
                Choice(_("Mark or unmark"), self._mark),
            )
        button_row(page, inside, choices)

    def update(self, dt: float) -> None:
        """One file is read in a frame, so the screen opens at once however many there are."""
        super().update(dt)
        if not self._showing or not (selected := self.listing.selected):
            return
        unread = (path for path in (selected, *self._in_sight()) if not self._rows[path].complete)
        if path := next(unread, None):
            _complete(self._rows[path], path)
            self._cells[path] = _cells(self._rows[path], path)
        self._line_up.set(self._rows[selected].line_up)

    def _in_sight(self) -> list[Path]:
        first, area = self.listing.row_rect(0), self.listing.rect
        step = (self.listing.row_rect(len(self._rows)).top - first.top) / len(self._rows)
        start, stop = (max(0, int((edge - first.top) / step)) for edge in (area.top, area.bottom))
        return list(self._rows)[start : stop + 1]

    def _fill(self) -> None:
        rows = {path: self._rows.get(path) or _begin(path) for path in shelf.paths()}
        self._rows = dict(
            sorted(rows.items(), key=lambda item: (item[1].recorded, item[0].name), reverse=True)
        )
        self._cells = {path: _cells(row, path) for path, row in self._rows.items()}
        self.listing.set_rows(self._cells)

    def _watch(self, path: Path) -> None:
        self._selected = path
        try:
            self.app.push(ReplayViewer(self.app, Playback(load(path), skip_damage=True)))
        except ReplayError as error:
            back = Choice(_("Back"), self.app.pop, "primary")
            self.app.push(Dialog(self.app, _("This cannot be played"), explain(error), [back]))

    def _mark(self) -> None:
        if path := self.listing.selected:
            try:
                self._selected = self.listing.pick = shelf.set_marked(path, not shelf.is_marked(path))
            except OSError as error:
                message = _("{file} could not be moved: {cause}")
                self.app.notices.add(message.format(file=path.name, cause=error.strerror))
            self._fill()


def _cells(row: _Row, path: Path) -> tuple[str, ...]:
    return row.when, row.mode, row.arena, row.players, row.winner, row.length, "★" * shelf.is_marked(path)


def _begin(path: Path) -> _Row:
    """A file that will not play is listed too."""
    try:
        header = read_header(path)
    except ReplayError:
        return _Row(0, path.name, "")
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(header.recorded))
    return _Row(header.recorded, when, mode_name(header.mode), arena_name(header.arena))


def _complete(row: _Row, path: Path) -> None:
    row.complete = True
    try:
        replay = load(path)
        summary = summarise(replay)
    except ReplayError as error:
        row.players, row.line_up = _("Cannot be played"), explain(error)
        return
    row.players, row.winner, row.line_up = _players(summary), _winner(summary), _line_up(summary)
    row.length = clock_text((replay.end - replay.start) / 1000)


def _players(summary: Summary) -> str:
    """People by name, and bots by their number."""
    names = [*(fighter.name for fighter in summary.fighters if not fighter.bot), *summary.left]
    if bots := sum(fighter.bot for fighter in summary.fighters):
        names.append(_("1 bot") if bots == 1 else _("{count} bots").format(count=bots))
    return _(", ").join(names)


def _winner(summary: Summary) -> str:
    if summary.winner is None:
        return _("No result")
    if summary.result:
        return phrase(summary.result)
    if not summary.winner:
        return _("A draw")
    if summary.teams:
        return team_name(summary.winner)
    return next((fighter_name(each) for each in summary.fighters if each.id == summary.winner), "?")


def _line_up(summary: Summary) -> str:
    """Everyone by name, team by team, and best first."""
    teams: dict[int, list[DrawnFighter]] = {}
    for fighter in summary.fighters:
        teams.setdefault(fighter.team if summary.teams else 0, []).append(fighter)
    groups = [(team_name(team) if team else "", [*map(fighter_name, teams[team])]) for team in sorted(teams)]
    groups += [(_("Left early"), list(summary.left))] if summary.left else []
    return " · ".join(
        (_("{group}: {names}") if group else "{names}").format(group=group, names=_(", ").join(names))
        for group, names in groups
    )
