"""The list of recorded matches."""

import time
from pathlib import Path

from game.client.replay import Playback, ReplayError, load, shelf
from game.view import palette
from game.view.hud.score_bar import clock_text
from game.view.scenes.menu import Choice, Dialog, Menu, button_row, centred_panel
from game.view.scenes.replay_viewer import ReplayViewer, explain
from game.view.text.language import _
from game.view.text.names import arena_name, mode_name
from game.view.widgets.listing import Listing
from game.view.widgets.page import Label, Page


class ReplayList(Menu):
    listing: Listing[Path]
    _selected: Path | None = None

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 800, 490, _("Replays"))
        columns = {
            _("Recorded"): 0.28,
            _("Mode"): 0.23,
            _("Arena"): 0.27,
            _("Length"): 0.12,
            _("Marked"): 0.1,
        }
        empty = _("Every match that you play or watch will be here.")
        self.listing = Listing(page, (x, y, width, height - 108), _("Replays"), columns, self._watch, empty)
        self.listing.pick = self._selected
        self._fill()
        note = _("The newest {count} are kept, and all that you mark.").format(count=shelf.KEPT)
        Label(page, (x, y + height - 100, width, 24), note, 14, palette.MUTED, "centre")
        Label(page, (x, y + height - 78, width, 24), str(shelf.folder()), 12, palette.MUTED, "centre")
        choices = [Choice(_("Back"), self.back)]
        if self.listing.rows:
            choices[:0] = (
                Choice(_("Watch replay"), self.listing.choose, "primary"),
                Choice(_("Mark or unmark"), self._mark),
            )
        button_row(page, inside, choices)

    def _fill(self) -> None:
        described = sorted(((*_describe(path), path) for path in shelf.paths()), reverse=True)
        rows = {path: (*cells, "★" * shelf.is_marked(path)) for _when, cells, path in described}
        self.listing.set_rows(rows)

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


def _describe(path: Path) -> tuple[int, tuple[str, str, str, str]]:
    """When it was recorded, and its cells. A file that will not play is listed too."""
    try:
        replay = load(path)
    except ReplayError:
        return 0, (path.name, _("Cannot be played"), "", "")
    header = replay.header
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(header.recorded))
    length = clock_text((replay.end - replay.start) / 1000)
    return header.recorded, (when, mode_name(header.mode), arena_name(header.arena), length)
