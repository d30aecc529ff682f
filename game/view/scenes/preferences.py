"""The Settings screen. Each change takes effect at once and is saved."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pygame

from game.common.choices import LANGUAGES
from game.common.phrases import N_
from game.common.text import NAME_LIMIT, clean
from game.sim.combat.characters import BUILT_IN
from game.sim.units import COLOURS
from game.view import palette
from game.view.app import App
from game.view.art.pictures import portrait
from game.view.input.bindings import ACTION_NAMES, DEFAULTS, GAMEPAD_DEFAULTS, RESERVED, Action, input_of
from game.view.input.gamepad import BINDABLE, button_label, button_of
from game.view.input.keyboard import is_key, key_label
from game.view.scenes.menu import Menu, Prompt, centred_panel, form_row
from game.view.text.language import _, language, set_language
from game.view.text.names import character_name
from game.view.widgets.controls import Button, Chooser, Slider, Style, on_off
from game.view.widgets.entry import Entry
from game.view.widgets.page import Box, Label, Page

_FRAME_CAPS = (30, 60, 120, 144, 240, 360)
_DEAD_ZONES = (0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
_BINDING_ROWS = 6  # the moves fill the first column
_COLOUR_NAMES = (
    N_("Red"),
    N_("Orange"),
    N_("Yellow"),
    N_("Green"),
    N_("Teal"),
    N_("Blue"),
    N_("Violet"),
    N_("Pink"),
)


class Preferences(Menu):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._settings = app.settings
        self._tab: Callable[[Page, Box], None] = self._fighter
        self._binding: Action | None = None  # the action that waits for its new input

    def build(self, page: Page) -> None:
        x, y, width, height = centred_panel(page, 780, 450, _("Settings"))
        tabs = {
            _("Fighter"): self._fighter,
            _("Sound and picture"): self._sound_and_picture,
            _("Controls"): self._controls,
            _("Gamepad"): self._gamepad,
        }
        for index, (caption, tab) in enumerate(tabs.items()):
            style: Style = "primary" if tab == self._tab else "plain"
            Button(page, (x, y + index * 52, 180, 42), caption, partial(self._open, tab), style, 17)
        self._tab(page, (x + 208, y, width - 208, height))
        Button(page, (x, y + height - 42, 180, 42), _("Back"), self.back)

    def handle(self, event: pygame.Event) -> None:
        if not self._binding:
            super().handle(event)
        elif event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._bind(self._binding, input_of(event), button_of(event))
        if event.type in (pygame.KEYUP, pygame.MOUSEBUTTONUP) or is_key(event, pygame.K_ESCAPE):
            self.app.save_settings()  # not for each pixel of a drag

    def _bind(self, action: Action, name: str | None, button: str | None) -> None:
        """A press that cannot be bound cancels. The wheel and the sticks are not presses."""
        bindings = self._settings.bindings
        if not (name or button in (*BINDABLE, "start")):
            return
        if self._tab == self._gamepad:
            if button in BINDABLE:
                bindings.bind_button(action, button)
        elif name and name not in RESERVED:
            bindings.bind(action, name)
        self._await_input(None)

    def _open(self, tab: Callable[[Page, Box], None]) -> None:
        self._tab = tab
        self.rebuild()

    def _setter(self, name: str, *, redraw: bool = False) -> Callable[[Any], None]:
        def change(value: Any) -> None:
            setattr(self._settings, name, value)
            if redraw:
                self.rebuild()

        return change

    def _fighter(self, page: Page, area: Box) -> None:
        x, y, width, _height = area
        settings = self._settings
        row = partial(form_row, page, (x, y, width - 214, 0), share=0.3)
        Entry(*row(0, _("Name")), settings.name, NAME_LIMIT, self._rename, hint=_("Your name"))
        looks = dict(enumerate(map(character_name, BUILT_IN)))
        Chooser(*row(1, _("Character")), looks, settings.look, self._setter("look", redraw=True))
        colours = {colour: _(_COLOUR_NAMES[colour]) for colour in range(COLOURS)}
        Chooser(*row(2, _("Colour")), colours, settings.colour, self._setter("colour", redraw=True))
        Chooser(*row(3, _("Language")), LANGUAGES, language(), self._translate)
        stand = (x + width - 194, y, 194, 290)
        page.well(stand)
        page.picture(portrait(settings.look, settings.colour, 0, page.px(190)), (*stand[:3], 250))
        self._name = Label(page, (stand[0] + 8, y + 244, 178, 32), settings.name, 19, palette.GOLD, "centre")
        note = _("These count from the next time you join. Teams wear their own colours.")
        Label(page, (x, y + 196, width - 214, 66), note, 14, palette.MUTED)

    def _sound_and_picture(self, page: Page, area: Box) -> None:
        settings, row = self._settings, partial(form_row, page, area)
        Slider(*row(0, _("Effects volume")), settings.effects_volume, self._setter("effects_volume"))
        Slider(*row(1, _("Music volume")), settings.music_volume, self._setter("music_volume"))
        Chooser(*row(2, _("Full screen")), on_off(), self.app.full_screen, self.app.set_full_screen)
        rates: dict[int | None, str] = {None: _("Match the display")}
        for cap in sorted({*_FRAME_CAPS, settings.frame_cap or _FRAME_CAPS[0]}):
            rates[cap] = _("{rate} frames a second").format(rate=cap)
        Chooser(*row(3, _("Frame cap")), rates, settings.frame_cap, self._setter("frame_cap"))
        Chooser(*row(4, _("Camera shake")), on_off(), settings.shake, self._setter("shake"))
        Chooser(*row(5, _("Flashes")), on_off(), settings.flashes, self._setter("flashes"))

    def _controls(self, page: Page, area: Box) -> None:
        self._bindings(page, area, ACTION_NAMES, self._settings.bindings.key_label)
        keys = " ".join(map(key_label, "wasd"))
        note = _("{keys} and the arrow keys walk too, unless you bind them.").format(keys=keys)
        self._footer(page, area, note, _("Press a key or button (Esc cancels)"))

    def _gamepad(self, page: Page, area: Box) -> None:
        settings, first = self._settings, len(GAMEPAD_DEFAULTS)
        self._bindings(page, area, GAMEPAD_DEFAULTS, settings.bindings.gamepad_label)
        cell = partial(_cell, page, area, share=0.36)
        zones = {zone: f"{zone:.0%}" for zone in sorted({*_DEAD_ZONES, settings.dead_zone})}
        Chooser(*cell(first, _("Dead zone")), zones, settings.dead_zone, self._setter("dead_zone"))
        Chooser(*cell(first + 1, _("Aim help")), on_off(), settings.aim_help, self._setter("aim_help"))
        Chooser(*cell(first + 2, _("Rumble")), on_off(), settings.rumble, self._setter("rumble"))
        start = button_label("start", settings.bindings.gamepad)
        prompt = _("Press a gamepad button ({start} cancels)").format(start=start)
        self._footer(page, area, _("The left stick walks, and the right stick aims."), prompt)

    def _bindings(
        self, page: Page, area: Box, actions: Iterable[Action], label: Callable[[Action], str]
    ) -> None:
        for index, action in enumerate(actions):
            _page, box, _caption = _cell(page, area, index, _(ACTION_NAMES[action]))
            is_awaited = action == self._binding
            caption, bind = "?" if is_awaited else label(action), partial(self._await_input, action)
            Button(page, box, caption, bind, "primary" if is_awaited else "plain", 16)

    def _footer(self, page: Page, area: Box, note: str, prompt: str) -> None:
        x, y, width, height = area
        words = (prompt, 16, palette.GOLD) if self._binding else (note, 14, palette.MUTED)
        Label(page, (x, y + height - 42, width - 212, 42), *words)
        Button(
            page, (x + width - 200, y + height - 42, 200, 42), _("Restore defaults"), self._restore, size=17
        )

    def _rename(self, name: str) -> None:
        self._settings.name = clean(name, NAME_LIMIT)
        self._name.set(self._settings.name)

    def _translate(self, code: str) -> None:
        self._settings.language = code
        set_language(code)
        self.app.window.title = _("Brawl")
        self.rebuild()

    def _await_input(self, action: Action | None) -> None:
        self._binding = action
        self.rebuild()

    def _restore(self) -> None:
        if self._tab == self._gamepad:
            self._settings.bindings.buttons = dict(GAMEPAD_DEFAULTS)
        else:
            self._settings.bindings.inputs = dict(DEFAULTS)
        self.rebuild()


def _cell(page: Page, area: Box, index: int, caption: str, share: float = 0) -> tuple[Page, Box, str]:
    """`form_row`, in two columns."""
    (x, y, width, _height), (column, row) = area, divmod(index, _BINDING_ROWS)
    half = (width - 20) / 2
    return form_row(page, (x + column * (half + 20), y, half, 0), row, caption, share or 0.44 + column * 0.1)


def with_name(app: App, then: Callable[[], object]) -> None:
    """Calls `then` once the player has a name, which is asked for before the first game with other people."""

    def accept(name: str) -> None:
        app.settings.name = name
        app.pop()
        then()

    if app.settings.name:
        then()
    else:
        message = _("Other players will see it. You can change it in Settings.")
        app.push(Prompt(app, _("What is your name?"), message, _("Your name"), NAME_LIMIT, accept))
