"""The character screen: each one's moves in action, its figures, and the player's record with it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import pygame

from game.client.dojo.showcase import Showcase
from game.client.world import ClientWorld
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Character
from game.sim.facts import Phase
from game.sim.modes.sumo import weight
from game.sim.rules import Rules
from game.sim.units import COLOURS
from game.view import palette
from game.view.app import App
from game.view.art.pictures import portrait
from game.view.hud.character_picker import CharacterPicker
from game.view.plates import plate
from game.view.profile import Profile
from game.view.scenes.menu import Menu, centred_panel
from game.view.scenes.move_cards import ability_cards
from game.view.scenes.stage import Stage
from game.view.text.language import _
from game.view.text.names import character_name, described
from game.view.widgets.controls import Button
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import Picker, tiles

_SIDE = 300  # the width of the left column


def usual_rules() -> Rules:
    """What the menus describe outside a match."""
    return load_rules("deathmatch")


def own_character(app: App) -> Character:
    """The built-in one that the stored look picks."""
    return usual_rules().playable[app.settings.look]


class CharacterScreen(Menu):
    """A choice counts at once. A built-in character is remembered as the player's look."""

    def __init__(
        self,
        app: App,
        characters: Sequence[Character] = (),
        chosen: str = "",
        choose: Callable[[str], object] | None = None,
        note: str = "",
        has_health: bool = True,
    ) -> None:
        """In a match, `choose` tells it of a choice, and `note` says when that takes effect."""
        super().__init__(app)
        self._characters = {each.name: each for each in characters or usual_rules().playable}
        chosen = chosen or BUILT_IN[app.settings.look]
        self._chosen = chosen if chosen in self._characters else next(iter(self._characters))
        self._tell, self._note, self._has_health = choose, note, has_health
        self._profile = Profile()
        for notice in self._profile.take_notices():
            app.notices.add(notice)
        name = app.settings.name or _("Player")
        self.showcase = Showcase(list(self._characters.values()), self._chosen, name, app.settings.colour)
        self._stage = Stage(app, self.showcase, audible=not choose)  # a match has sounds of its own

    @property
    def waiting(self) -> bool:
        return not self._stage.world_view.ready

    @property
    def still(self) -> bool:
        return self._stage.world_view.still

    def prepare(self, seconds: float) -> None:
        self._stage.world_view.load()

    def build(self, page: Page) -> None:
        x, y, width, height = centred_panel(page, 924, 512, _("Choose your character"))
        character, y, bottom = self._characters[self._chosen], y - 2, y + height
        self._lay_out_gallery(page, (x, y, _SIDE, 188))
        self._lay_out_figures(page, (x, y + 194, _SIDE, 0), character)
        left, room = x + _SIDE + 16, width - _SIDE - 16
        self._stage.place(page.rect((left, y, room, 254)), page.px(10))
        self._lay_out_moves(page, (left, y + 262, room, 118), character)
        if self._tell:
            Label(page, (x, bottom - 36, width - 220, 40), self._note, 15, palette.MUTED)
        else:
            colour_picker(
                page, (x, bottom - 36, _SIDE, 40), self.app.settings.colour, self._recolour, self.back
            )
        Button(page, (x + width - 200, bottom - 36, 200, 40), _("Done"), self.back, "primary")

    def update(self, dt: float) -> None:
        super().update(dt)
        if self.app.top is self:
            self._stage.update(dt)
            self._moves.value = self.showcase.slot

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        self._stage.draw(surface)
        bar = self._moves.rects[self._moves.value].inflate(-self.page.px(16), -self.page.px(6))
        thickness = self.page.px(2)
        played = bar.left, bar.bottom - thickness, round(bar.width * self.showcase.progress), thickness
        surface.fill(palette.ORANGE, played)

    def _lay_out_gallery(self, page: Page, area: Box) -> None:
        count = len(self._characters)
        named = count <= 8
        places = tiles(area, max(count, 6), 3 if count <= 6 else 4 if count <= 12 else 6)
        boxes = dict(zip(self._characters, places, strict=False))
        Picker(page, area, _("Character"), boxes, self._chosen, self._choose, self.back)
        for name, (x, y, width, height) in boxes.items():
            look, tall = BUILT_IN.index(self._characters[name].look), height - (22 if named else 6)
            figure = portrait(look, self.app.settings.colour, 0, page.px(tall))
            side = page.px(min(width, tall) - 6)
            halo = palette.lit(palette.PANEL_LIGHT, 0.45 if name == self._chosen else 0.15)
            for picture in (plate((side, side), side // 2, halo), figure):
                page.picture(picture, (x, y + 4, width, tall), over=True)
            if named:
                ink = palette.GOLD if name == self._chosen else palette.PAPER
                Label(page, (x + 3, y + tall + 1, width - 6, 18), character_name(name), 13, ink, "centre")

    def _lay_out_figures(self, page: Page, area: Box, character: Character) -> None:
        x, y, width, _height = area
        Label(page, (x, y, width, 32), character_name(character.name), 24, palette.GOLD, outline=True)
        Label(page, (x, y + 34, width, 37), described(character.about), 14, align="top")
        bars: dict[str, tuple[Callable[[Character], float], palette.Colour]] = {
            _("Health") if self._has_health else _("Weight"): (self._toughness, palette.GREEN),
            _("Speed"): (lambda each: each.walk_speed, palette.CYAN),
            _("Range"): (lambda each: each.attack.range, palette.ORANGE),
        }
        for index, (caption, (measure, colour)) in enumerate(bars.items()):
            top, most = y + 72 + index * 20, max(map(measure, self._characters.values()))
            Label(page, (x, top, 58, 20), caption, 13, palette.MUTED)
            for share, fill in ((1, palette.NIGHT), (measure(character) / most, colour)):
                box = x + 60, top + 5, max((width - 104) * share, 10), 10
                page.picture(plate(page.rect(box).size, page.px(5), fill), box)
            Label(page, (x + width - 36, top, 36, 20), f"{measure(character):.4g}", 13)
        self._lay_out_record(page, (x, y + 138, width, 48))

    def _toughness(self, character: Character) -> int:
        return character.health if self._has_health else round(100 * weight(character))

    def _lay_out_record(self, page: Page, area: Box) -> None:
        record = self._profile.record(self._chosen)
        page.well(area)
        counts = {
            _("Matches"): record.matches,
            _("Wins"): record.wins,
            _("Knock-outs"): record.knock_outs,
            _("Parries"): record.parries,
            _("Best wave"): record.best_wave,
        }
        if not any(counts.values()):
            Label(page, area, _("No matches with this character yet"), 13, palette.MUTED, "centre")
            return
        for (caption, count), (x, y, width, _height) in zip(counts.items(), tiles(area, 5, 5), strict=True):
            Label(page, (x, y, width, 24), str(count), 18, palette.PAPER, "centre")
            Label(page, (x, y + 23, width, 16), caption, 11, palette.MUTED, "centre")

    def _lay_out_moves(self, page: Page, area: Box, character: Character) -> None:
        cards = ability_cards(page, character, self.app.settings.bindings)
        boxes = dict(zip(cards, tiles(area, len(cards), len(cards)), strict=True))
        self._moves = Picker(page, area, _("Moves"), boxes, self.showcase.slot, self.showcase.play, self.back)
        for slot, card in cards.items():
            card.lay_out(page, boxes[slot])

    def _choose(self, name: str) -> None:
        self._chosen = name
        if name in BUILT_IN:
            self.app.settings.look = BUILT_IN.index(name)
        if self._tell:
            self._tell(name)
        self.showcase.show(name)
        self.rebuild()

    def _recolour(self, colour: int) -> None:
        self.app.settings.colour = colour
        self.showcase.recolour(colour)
        self.rebuild()


def colour_picker(
    page: Page, area: Box, chosen: int, changed: Callable[[int], object], accept: Callable[[], object]
) -> None:
    boxes = dict(enumerate(tiles(area, COLOURS, COLOURS)))
    Picker(page, area, _("Colour"), boxes, chosen, changed, accept)
    for colour, box in boxes.items():
        side = page.px(22)
        dot = plate((side, side), side // 2, palette.FIGHTER_COLOURS[colour], palette.INK, page.px(2))
        page.picture(dot, box, over=True)


def screen_in_match(app: App, world: ClientWorld, picker: CharacterPicker | None) -> CharacterScreen | None:
    """It chooses through the HUD's row of portraits, so that the two agree. None if there is no choice."""
    if not (picker and world.rules.has_characters and picker.chosen):
        return None

    def choose(name: str) -> None:
        with suppress(ValueError):  # the next match may have begun, with other characters
            picker.choose(name)

    note = _("You change when you next appear, or at once during a countdown.")
    note = "" if world.phase is Phase.LOBBY else note
    return CharacterScreen(app, world.rules.playable, picker.chosen, choose, note, world.mode.has_health)
