"""The title screen."""

import importlib
from dataclasses import dataclass
from functools import lru_cache, partial

import pygame

from game.client import last_party
from game.common.folders import ASSETS
from game.common.phrases import N_
from game.sim.combat.characters import BUILT_IN
from game.view import palette
from game.view.app import App
from game.view.art.pictures import portrait
from game.view.plates import plate
from game.view.scenes.arena_choice import remembered_arena
from game.view.scenes.backdrop import Backdrop
from game.view.scenes.menu import Menu
from game.view.text.language import _
from game.view.text.names import character_name, level_name, mode_name
from game.view.widgets.controls import Button
from game.view.widgets.page import Label, Page

_LEFT, _WIDTH = 72, 300
_SCREENS = N_("Host"), N_("Join"), N_("Dojo"), N_("Editor"), N_("Help"), N_("Replays"), N_("Settings")
_SHADE = 225  # the alpha at the left edge


@dataclass(eq=False)
class Title(Menu):
    backdrop: Backdrop

    def show(self) -> None:
        self.backdrop.play(self.app.settings.mode, remembered_arena(self.app).key)
        super().show()

    def back(self) -> None:
        """There is nothing behind the title, so Esc only offers to quit."""
        self.page.focus(self.page.controls[-1])

    def build(self, page: Page) -> None:
        app, settings = self.app, self.app.settings
        self._shade = _shade((page.rect((520, 0, 1, 1)).left, page.size[1]))
        logo = (_LEFT - 60, 14, _WIDTH + 120, 204)
        page.picture(_logo(page.rect(logo).size), logo)

        Button(page, (_LEFT, 226, _WIDTH, 62), _("Play"), partial(self._press, "Play"), "primary", 32)
        choices = mode_name(settings.mode), remembered_arena(app).title, level_name(settings.bot_level)
        caption = " · ".join(choices) + "  ▶"
        Button(page, (_LEFT, 295, _WIDTH, 32), caption, partial(self._press, "Play setup"), size=14)
        half = (_WIDTH - 10) / 2
        for index, screen in enumerate(_SCREENS):
            box = (_LEFT + index % 2 * (half + 10), 340 + index // 2 * 46, half, 40)
            Button(page, box, _(screen), partial(self._press, screen), size=19)
        self._lay_out_character(page)
        if last := last_party.recall():
            go_back = partial(self._press, last)
            Button(page, (654, 24, 282, 52), _("Back to your party"), go_back, "primary", 22)
        Button(page, (_LEFT + half + 10, 340 + 3 * 46, half, 40), _("Quit"), app.quit, size=19)

    def prepare(self, seconds: float) -> None:
        if not self.backdrop.waiting:
            importlib.import_module("game.view.scenes.title_buttons")

    def _press(self, button: str | last_party.LastParty) -> None:
        from game.view.scenes import title_buttons

        title_buttons.press(button, self.app, self.backdrop)

    def _lay_out_character(self, page: Page) -> None:
        settings = self.app.settings
        x, y, width, _height = card = 654, 412, 282, 108
        face = plate(page.rect(card).size, page.px(14), palette.PANEL, palette.INK, page.px(3))
        page.picture(face, card)
        side, stand = page.px(132), (x - 34, y - 26, 140, 140)
        halo = plate((side, side), side // 2, palette.lit(palette.PANEL_LIGHT, 0.35), palette.INK, page.px(3))
        page.picture(halo, stand)
        page.picture(portrait(settings.look, settings.colour, 0, page.px(124)), stand)
        left, room = x + 112, width - 126
        Label(page, (left, y + 8, room, 20), settings.name or _("Your character"), 14, palette.MUTED)
        name = character_name(BUILT_IN[settings.look])
        Label(page, (left, y + 27, room, 32), name, 24, palette.GOLD, outline=True)
        box = left, y + 62, room, 34
        Button(page, box, _("Characters"), partial(self._press, "Characters"), size=16)

    def dim_background(self, surface: pygame.Surface) -> None:
        surface.blit(self._shade)


def open_title(app: App) -> None:
    app.dress_newcomer()
    backdrop = Backdrop(app)
    app.push(backdrop)
    app.push(Title(app, backdrop))


@lru_cache(maxsize=1)
def _logo(size: tuple[int, int]) -> pygame.Surface:
    logo = pygame.image.load_sized_svg(ASSETS / "theme" / "logo.svg", size)
    logo.set_alpha(255, pygame.RLEACCEL)
    return logo


@lru_cache(maxsize=1)
def _shade(size: tuple[int, int]) -> pygame.Surface:
    """Dark behind the buttons, fading out towards the fight."""
    row = pygame.Surface((size[0], 1), pygame.SRCALPHA)
    for x in range(size[0]):
        nearness = min(1, 1.8 * (1 - x / size[0]))
        row.set_at((x, 0), (*palette.NIGHT, round(_SHADE * nearness**2 * (3 - 2 * nearness))))
    return pygame.transform.scale(row, size)
