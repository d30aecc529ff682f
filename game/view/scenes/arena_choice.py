"""The Arena row of Play and of a party's settings, and the arena that the settings remember."""

from collections.abc import Callable
from contextlib import suppress

from game.common.files import FileError
from game.sim.catalogue import ARENAS, folded, lacks, load_rules, own_folder, title_of, usual_arenas
from game.view import palette
from game.view.app import App
from game.view.editor.art import icon
from game.view.scenes.gallery import Exhibit, Gallery, own_arenas
from game.view.text.language import _
from game.view.text.names import arena_name, mode_summary
from game.view.widgets.controls import Chooser
from game.view.widgets.page import Box, Page


def arenas_for(mode: str) -> list[Exhibit]:
    """Those that are made for the mode come first, then the player's own, and then the rest."""
    made_for = []
    with suppress(FileError):  # a rule set that only the server has, or a wrong one
        made_for = list(dict.fromkeys(map(folded, usual_arenas(load_rules(mode)))))
    return [
        Exhibit("", arena_name(""), _("The mode's own, in turn"), palette.GOLD),
        *(Exhibit(name, arena_name(name), _("Made for this mode"), palette.GOLD) for name in made_for),
        *own_arenas(),
        *(Exhibit(name, arena_name(name)) for name in ARENAS if name not in made_for),
    ]


def remembered_arena(app: App) -> Exhibit:
    """One of the player's own may have been deleted or spoiled since. Then the mode chooses again."""
    name = app.settings.arena
    if name and name not in ARENAS:
        own = Exhibit(str(own_folder() / name), title_of(own_folder() / name))
        if own.load():
            return own
        words = _("Your arena {file} is gone or has mistakes, so the mode chooses one.")
        app.notices.add(words.format(file=name))
        app.settings.arena = ""
    return Exhibit(app.settings.arena, arena_name(app.settings.arena))


def summary_of(mode: str, arena: Exhibit) -> str:
    """What the mode is about or, if the arena does not suit it, why not."""
    if (loaded := arena.load()) and (lack := lacks(load_rules(mode), loaded)):
        if arena.key in ARENAS:  # which tiles are missing matters only to someone who can add them
            return _("This arena is not made for this mode, but it can be played.")
        return _("This arena can be played, but lacks: {lack}").format(lack=_(lack))
    return mode_summary(mode)


class ArenaChooser(Chooser[str]):
    """The arrows step through the arenas, and its middle opens the gallery."""

    def __init__(
        self,
        app: App,
        page: Page,
        box: Box,
        name: str,
        mode: str,
        arena: Exhibit,
        changed: Callable[[str], object],
    ) -> None:
        self._app, self._exhibits = app, arenas_for(mode)
        if all(exhibit.key != arena.key for exhibit in self._exhibits):
            self._exhibits.append(arena)
        titles = {exhibit.key: exhibit.title for exhibit in self._exhibits}
        super().__init__(page, box, name, titles, arena.key, changed)
        x, y, width, height = self._between
        page.picture(icon("gallery", page.px(16)).surface, (x + width - 20, y, 20, height), over=True)
        self._label.box = x, y, width - 20, height
        self._label.lay_out()

    def _press_middle(self) -> None:
        self._app.push(Gallery(self._app, _("Choose an arena"), self._exhibits, self.value, self._take))

    def _take(self, arena: str) -> None:
        self.value = arena
        self.changed(arena)
