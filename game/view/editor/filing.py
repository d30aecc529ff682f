"""The editor's questions about files: what to call one, and what to do when it cannot simply be saved."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from game.client.editor.document import ChangedOnDisk, Document
from game.common.text import ROOM_LIMIT
from game.sim.catalogue import own_folder
from game.view.app import App
from game.view.input import clipboard
from game.view.scenes.menu import Choice, Dialog, Prompt
from game.view.text.language import _

Action = Callable[[], object]


@dataclass
class Filing:
    """Each `then` is called only once the work is saved, or the player has given it up."""

    app: App
    document: Document

    def leave(self, then: Action) -> None:
        if not self.document.is_unsaved:
            then()
            return
        self._ask(
            _("Save your changes?"),
            _("This arena has changes that are not saved."),
            Choice(_("Save"), partial(self.save, then), "primary"),
            Choice(_("Discard"), partial(self._discard, then), "danger"),
        )

    def save(self, then: Action = lambda: None, *, as_copy: bool = False, overwrite: bool = False) -> None:
        app, document = self.app, self.document
        if not document.design.name:
            named = partial(self._name, partial(self.save, then, as_copy=as_copy, overwrite=overwrite))
            words = _("Your friends will see this name when you play it.")
            app.push(Prompt(app, _("Name your arena"), words, _("Name"), ROOM_LIMIT, named))
            return
        copy = Choice(_("Save a copy"), partial(self.save, then, as_copy=True), "primary")
        kept, wanted = None, document.design.name
        try:
            if as_copy:
                document.save_copy()
            else:
                kept = document.save(overwrite)
        except ChangedOnDisk:
            words = _(
                "Something else has changed {file}. If you replace it, its contents are kept beside it."
            )
            replacing = Choice(_("Replace it"), partial(self.save, then, overwrite=True), "danger")
            self._ask(_("The file has changed"), words.format(file=document.path), copy, replacing)
        except OSError as error:
            path = (not as_copy and document.path) or own_folder()
            words = _("{path} cannot be written: {cause}").format(path=path, cause=error.strerror or error)
            ways_out = [copy] * (path != own_folder()) + [Choice(_("Copy as text"), self._copy_text)]
            self._ask(_("Not saved"), words, *ways_out)
        else:
            if (name := document.design.name) != wanted:
                app.notices.add(_("That name is taken, so this arena is now {name}.").format(name=name))
            self._tell_of_saving()
            if kept:
                app.notices.add(_("The old file is kept as {file}.").format(file=kept.name))
            then()

    def tell_of_mistakes(self) -> None:
        if mistakes := self.document.mistakes:
            words = _(
                "The file has mistakes. Those in the grid are marked, and saving keeps the old file too."
            )
            choices = [Choice(_("Continue"), self.app.pop, "primary")]
            detail = "; ".join(map(str, mistakes[:3]))
            self.app.push(Dialog(self.app, _("Opened with mistakes"), words, choices, detail))
            self.document.mistakes = []

    def _tell_of_saving(self) -> None:
        app, design, path = self.app, self.document.design, self.document.path
        assert path
        if not design.is_playable:
            words = _("Saved as {file}. It cannot be played until its problems are mended.")
        elif path.parent == own_folder().absolute():
            words = _("Saved as {file}, and chosen for Play and Host.")
            app.settings.arena = path.name
        else:
            words = _("Saved as {file}.")
        app.notices.add(words.format(file=path.name))

    def _ask(self, heading: str, message: str, *choices: Choice) -> None:
        def answer(choice: Choice) -> None:
            self.app.pop()
            choice.action()

        answers = [choice._replace(action=partial(answer, choice)) for choice in choices]
        self.app.push(Dialog(self.app, heading, message, [*answers, Choice(_("Back"), self.app.pop)]))

    def _name(self, then: Action, name: str) -> None:
        self.app.pop()
        self.document.history.change(replace(self.document.design, name=name), object())
        then()

    def _discard(self, then: Action) -> None:
        self.document.saved = self.document.design
        then()

    def _copy_text(self) -> None:
        copied = clipboard.copy(self.document.design.text)
        words = _("Copied. Paste it into a .txt file.") if copied else _("The clipboard is busy; try again.")
        self.app.notices.add(words)
