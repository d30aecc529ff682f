"""The editor's screen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import pygame

from game.client.editor.design import Design
from game.client.editor.document import Document
from game.client.editor.drafts import Draft
from game.client.editor.tools import Symmetry
from game.common.files import FileError
from game.common.text import ROOM_LIMIT, clean
from game.sim.arena.file import THEMES
from game.view import palette
from game.view.app import App, Size
from game.view.editor import legend, playtest
from game.view.editor.canvas import Canvas, CanvasState
from game.view.editor.filing import Filing
from game.view.editor.side_length import SideLength
from game.view.editor.status import ModeStrip, StatusLine, describe, lacks_by_mode, marks_in
from game.view.editor.toolbox import Toolbox
from game.view.input.gamepad import button_of
from game.view.input.keyboard import is_key
from game.view.scenes.gallery import Gallery, editable_arenas
from game.view.scenes.menu import Menu, captioned
from game.view.text.language import _
from game.view.text.names import arena_name, mode_name
from game.view.widgets.controls import Button, Chooser
from game.view.widgets.entry import Entry
from game.view.widgets.page import HEIGHT, WIDTH, Box, Label, Page

_GAP, _SIDE, _TOP, _BOTTOM = 8, 200, 32, 84
_PAINTING_TIME = 0.004  # seconds of a frame
_CHECK_INTERVAL = 0.2  # seconds between two searches for problems, while the design keeps changing
_COMMAND = pygame.KMOD_CTRL | pygame.KMOD_GUI


class Editor(Menu):
    overlay = False
    _seen: Design | None = None  # in the last frame
    _checked: Design | None = None  # whose problems are marked

    def __init__(self, app: App, document: Document | None = None) -> None:
        """Work that a crash left behind comes first: that on this document's file, or with none, any."""
        super().__init__(app)
        self._pointer = (-1, -1)
        self._take(document, recover=not document or bool(document.path))

    @property
    def design(self) -> Design:
        return self.document.design

    @property
    def waiting(self) -> bool:
        return not (self.state.renderer and self.state.renderer.is_finished)

    @property
    def still(self) -> bool:
        return self._checked is self.design

    @property
    def notice_corner(self) -> tuple[int, int] | None:
        return self.canvas.rect.bottomright if hasattr(self, "page") else None

    def build(self, page: Page) -> None:
        """It fills the window, whatever its shape."""
        width, height = page.size[0] / page.scale - 2 * _GAP, page.size[1] / page.scale - 2 * _GAP
        x, y = (WIDTH - width) / 2, (HEIGHT - height) / 2
        left, top, bottom = x + _SIDE + _GAP, y + _TOP + _GAP, y + height - _BOTTOM
        self.canvas = Canvas(page, (left, top, x + width - left, bottom - top), _("Canvas"), self.state)
        self._toolbox = Toolbox(page, x, top, _SIDE, self.state, partial(page.focus, self.canvas))
        self._lay_out_shape(page, x, self._toolbox.bottom, y + height)
        self._lay_out_bottom(page, (left, bottom + 5, x + width - left, _BOTTOM - 5))
        self._lay_out_top(page, (x, y, width, _TOP))
        self._checked, self._name, self._theme = None, self.design.name, self.design.theme
        self._follow_design(_CHECK_INTERVAL)

    def show(self) -> None:
        self._focus_index = 0
        super().show()
        self._filing.tell_of_mistakes()

    def resize(self, size: Size) -> None:
        """Also beneath a dialog, since it shows through."""
        showing, self._showing = self._showing, True
        self.rebuild()
        self._showing = showing

    def back(self) -> None:
        if self.page.focused is self.canvas:
            self._filing.leave(self.app.pop)
        else:
            self.page.focus(self.canvas)

    def handle(self, event: pygame.Event) -> None:
        typing = isinstance(self.page.focused, Entry)
        if event.type == pygame.MOUSEMOTION:
            self._pointer = event.pos
            dragging = event.dict.get("buttons", (0,))[0]
            if not (typing or dragging) and self.canvas.rect.collidepoint(event.pos):
                self.page.focus(self.canvas)
        if event.type == pygame.DROPFILE:
            self._open(event.file)
        elif is_key(event, playtest.KEY):
            self._play()
        elif event.type != pygame.KEYDOWN or button_of(event):
            super().handle(event)
        elif event.mod & _COMMAND and (command := self._commands(event.mod).get(event.key)):
            command()
        elif typing or event.mod & _COMMAND or not self._toolbox.handle(event):
            super().handle(event)

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._outline() != (self.design.name, self.design.theme, self.design.width, self.design.height):
            self.rebuild()
        self._follow_design(dt)

    def update_covered(self, dt: float) -> None:
        self._draft.update()

    def prepare(self, seconds: float) -> None:
        self.canvas.renderer.paint(seconds)

    def dim_background(self, surface: pygame.Surface) -> None:
        surface.fill(palette.PANEL)

    def draw(self, surface: pygame.Surface) -> None:
        if hasattr(self, "page"):
            super().draw(surface)
            self._toolbox.draw_tags(surface, marks_in(self._lacks[self._pointed_mode() or self.modes.value]))

    def may_quit(self) -> bool:
        if self.document.is_unsaved:
            self.app.pop_to(self)
            self._filing.leave(self.app.quit)
        return not self.document.is_unsaved

    def close(self) -> None:
        self._draft.close()

    def _take(self, document: Document | None, recover: bool) -> None:
        if document and not document.path and document.design.name:  # a built-in one's, in this language
            document = Document.new(replace(document.design, name=arena_name(document.design.name)))
        recovered = Draft.recover(document.path if document else None) if recover else None
        self._draft = recovered or Draft(document or Document.new())
        self.document = self._draft.document
        self.state = CanvasState(self.document.history, Symmetry.of(self.design))
        self._filing = Filing(self.app, self.document)
        self._since_check, self._problem_index, self._told_of_draft = 0.0, -1, False
        if recovered:
            self.app.notices.add(_("Your unsaved work is back."))

    def _lay_out_top(self, page: Page, bar: Box) -> None:
        x, y, width, height = bar
        keep_name, done = self._rename, partial(page.focus, self.canvas)
        hint = _("Name your arena")
        Entry(
            page, (x, y, _SIDE, height), _("Name"), self.design.name, ROOM_LIMIT, keep_name, done, hint=hint
        )
        left = x + _SIDE + _GAP
        buttons: list[tuple[str, float, Callable[[], object], float]] = [
            (_("New"), 64, self._new, 0),
            (_("Open"), 64, self._browse, 0),
            (_("Save"), 64, self._filing.save, 0),
            (_("Save a copy"), 104, partial(self._filing.save, as_copy=True), 12),
            (_("Undo"), 64, partial(self._travel, self.document.history.undo), 0),
            (_("Redo"), 64, partial(self._travel, self.document.history.redo), 12),
            ("−", 34, partial(self.canvas.zoom, -1), 0),
            ("+", 34, partial(self.canvas.zoom, 1), 4),
        ]
        for caption, span, action, space in buttons:
            Button(page, (left, y, span, height), caption, action, size=15)
            left += span + 4 + space
        self._unsaved = Label(page, (left, y, x + width - 78 - left, height), "", 13, palette.MUTED, "centre")
        leave = partial(self._filing.leave, self.app.pop)
        Button(page, (x + width - 72, y, 72, height), _("Back"), leave, size=15)

    def _lay_out_shape(self, page: Page, x: float, y: float, bottom: float) -> None:
        def row(index: int, caption: str) -> tuple[Page, Box, str]:
            return captioned(page, (x, y + index * 33, _SIDE, 28), caption, 0.3)

        design, themes = self.design, {theme: legend.theme_name(theme) for theme in THEMES}
        Chooser(*row(0, _("Theme")), themes, design.theme, self._change_theme)
        self._width = SideLength(*row(1, _("Width")), design.width, self._change_size)
        self._height = SideLength(*row(2, _("Height")), design.height, self._change_size)
        words = _("The right button erases, the wheel zooms, and Space drags.")
        Label(page, (x + 2, y + 98, _SIDE - 4, 36), words, 13, palette.MUTED, "centre")
        Button(page, (x, bottom - 46, _SIDE, 46), _("Try it (F5)"), self._play, "primary", 22)

    def _lay_out_bottom(self, page: Page, area: Box) -> None:
        x, y, width, height = area
        self._status = StatusLine(page, (x, y, width - 80, 22), _("Problems"), self._go_to_problem)
        self._place = Label(page, (x + width - 70, y, 70, 22), "", 13, palette.MUTED, "centre")
        strip, choose = (x, y + 27, width, height - 27), partial(setattr, self.app.settings, "mode")
        self.modes = ModeStrip(page, strip, self.app.settings.mode, choose, self._play)

    def _outline(self) -> tuple[str, str, int, int]:
        """As the controls have it. Undo can change it, and so can saving under a name that is taken."""
        return self._name, self._theme, self._width.value, self._height.value

    def _follow_design(self, dt: float) -> None:
        """The search for problems waits for the frame after a change, so that the change is not held up."""
        design = self.design
        at_rest, self._seen = design is self._seen, design
        self._since_check += dt
        if design is not self._checked and (at_rest or not self._checked or self._is_overdue()):
            self._checked, self._since_check, self.state.problems = design, 0, design.problems
            self._lacks, self.state.throws = lacks_by_mode(design), design.throws
            self.modes.suits = {mode: design.is_playable and not lack for mode, lack in self._lacks.items()}
        else:
            self.canvas.renderer.paint(_PAINTING_TIME)
        self._toolbox.update(self._pointer)
        self._status.say(*self._status_words())
        self._place.set(self._place_words())
        self._unsaved.set(_("Not saved") if self.document.is_unsaved else "")
        self._keep_draft()

    def _is_overdue(self) -> bool:
        return bool(self.canvas.stroke) and self._since_check > _CHECK_INTERVAL

    def _keep_draft(self) -> None:
        if not self.canvas.stroke:
            self._draft.update()
        if (error := self._draft.error) and not self._told_of_draft:
            words = _("No draft can be kept, so a crash would lose unsaved work: {cause}")
            self.app.notices.add(words.format(cause=error.strerror or error))
        self._told_of_draft = bool(error)

    def _pointed_mode(self) -> str:
        return next((mode for mode, rect in self.modes.rects.items() if rect.collidepoint(self._pointer)), "")

    def _status_words(self) -> tuple[str, palette.Colour]:
        if self._width.rect.union(self._height.rect).collidepoint(self._pointer):
            return _("The wheel changes the size too, and Shift makes it go by 8."), palette.PAPER
        problems, cursor = self.state.problems, self.canvas.cursor
        pointed = self._pointed_mode()
        mode = pointed or self.modes.value
        if problems and not (pointed and self._lacks[mode]):
            words, colour = describe(next((each for each in problems if cursor in each.tiles), problems[0]))
            if len(problems) > 1:
                words = _("{count} problems. {problem}").format(count=len(problems), problem=words)
            return words, colour
        if lack := self._lacks[mode]:
            return _("To suit {mode}, add: {lack}").format(mode=mode_name(mode), lack=_(lack)), palette.GOLD
        return _("Ready for {mode}").format(mode=mode_name(mode)), palette.GREEN

    def _place_words(self) -> str:
        """Where the cursor is, counted from 1, or how large the shape is."""
        stroke, cursor = self.canvas.stroke, self.canvas.cursor
        if stroke and stroke.has_two_ends:
            return " × ".join(str(abs(a - b) + 1) for a, b in zip(stroke.start, stroke.end, strict=True))
        return f"{cursor[0] + 1}, {cursor[1] + 1}" if cursor else ""

    def _commands(self, mod: int) -> dict[int, Callable[[], object]]:
        history, shift = self.document.history, bool(mod & pygame.KMOD_SHIFT)
        return {
            pygame.K_s: partial(self._filing.save, as_copy=shift),
            pygame.K_o: self._browse,
            pygame.K_n: self._new,
            pygame.K_z: partial(self._travel, history.redo if shift else history.undo),
            pygame.K_y: partial(self._travel, history.redo),
        }

    def _travel(self, step: Callable[[], bool]) -> None:
        self.canvas.stroke = None
        if not step():
            self.app.sound.play("refused")

    def _rename(self, name: str) -> None:
        self._name = clean(name, ROOM_LIMIT)
        self.document.history.change(replace(self.design, name=self._name), "name")

    def _change_theme(self, theme: str) -> None:
        self.document.history.change(replace(self.design, theme=theme), "theme")

    def _change_size(self, _length: int) -> None:
        """From the design as it was before the first step, so that growing brings back what shrinking cut."""
        history, symmetric = self.document.history, self.state.symmetry is not Symmetry.NONE
        history.change(
            history.before("size").resized(self._width.value, self._height.value, symmetric), "size"
        )

    def _go_to_problem(self) -> None:
        if marked := [tile for problem in self.design.problems for tile in problem.tiles]:
            self._problem_index = (self._problem_index + 1) % len(marked)
            self.canvas.go_to(marked[self._problem_index])

    def _play(self) -> None:
        if self.design.is_playable:
            self.app.push(playtest.Playtest(self.app, self.modes.value, self.design.arena))
        else:
            self.app.sound.play("refused")
            problem, _colour = describe(self.design.problems[0])
            self.app.notices.add(_("It cannot be tried yet. {problem}").format(problem=problem))
            self._go_to_problem()

    def _new(self) -> None:
        self._filing.leave(lambda: self._switch(Document.new()))

    def _browse(self) -> None:
        self.app.push(Gallery(self.app, _("Open an arena"), editable_arenas(), "", self._open))

    def _open(self, name: str) -> None:
        """Work is given up only for a file that opens. It is then read again, as it may have been saved."""
        try:
            document = Document.open(name)
        except FileError as error:
            self.app.notices.add(str(error))
            return
        if self.document.is_unsaved:
            self._filing.leave(partial(self._open, name))
        else:
            self._switch(document)

    def _switch(self, document: Document) -> None:
        self._draft.close()
        self._take(document, recover=bool(document.path))
        if self._showing:
            self.show()
