"""The row of portraits by which a player changes character: while down, before a fight and after it."""

import math
from collections.abc import Callable

import pygame

from game.client.player import Player
from game.sim.combat.characters import BUILT_IN, Character
from game.sim.facts import Phase
from game.view import palette
from game.view.art.ability_icons import icon_name
from game.view.hud.cards import BODY, MARGIN, SMALL, Card, Gui, Looks, Point
from game.view.input.gamepad import button_of, is_button
from game.view.input.keyboard import is_click, place_of, twins
from game.view.settings import Settings
from game.view.text.language import _
from game.view.text.names import character_name

_TILE, _SMALL_TILE = 48, 36
_PAD, _HEAD, _FOOT = 6, 20, 24
_NARROWEST = 3 * _TILE + 2 * _PAD + 30
_DEAF_TIME = 0.4  # seconds after it appears, in which a click was meant for the fight
_STEP_TIME = 0.02
_NUMBER_KEYS = range(pygame.K_1, pygame.K_9 + 1)


class CharacterPicker:
    def __init__(self, player: Player, settings: Settings, on_choice: Callable[[], None]) -> None:
        self.number_keys = True  # off where the digits do something else
        self.tiles: dict[str, pygame.Rect] = {}  # by character, while they are on the screen
        self._player, self._world = player, player.world
        self._settings = settings
        self._on_choice = on_choice
        self._wanted = ""
        self._pointer = -1, -1
        self._offered_for = 0.0

    @property
    def offered(self) -> bool:
        world, me = self._world, self._world.me
        if not (me and world.rules.has_characters and len(world.rules.playable) > 1):
            return False
        return not me.alive or world.phase in (Phase.LOBBY, Phase.COUNTDOWN, Phase.RESULTS)

    @property
    def chosen(self) -> str:
        """What the player will be at the next spawn."""
        me = self._world.me
        return me.character if me and self._wanted not in self._names else self._wanted

    @property
    def hovered(self) -> str | None:
        return next((name for name, rect in self.tiles.items() if rect.collidepoint(self._pointer)), None)

    def size(self, beside_board: bool = False) -> tuple[float, float]:
        tile, columns = self._grid(beside_board)
        rows = math.ceil(len(self._world.rules.playable) / columns)
        return max(columns * tile + 2 * _PAD, _NARROWEST), _HEAD + rows * tile + _FOOT

    def handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._pointer = event.pos
        if not self.offered:
            return False
        name = self.hovered if is_click(event) and self._offered_for >= _DEAF_TIME else self._numbered(event)
        name = name or self._stepped(event)
        if not name or name not in self._names:
            return False
        self.choose(name)
        self._on_choice()
        return True

    def choose(self, name: str) -> None:
        """Raises ValueError as `Player.choose` does."""
        self._player.choose(name)
        self._wanted = name
        if name in BUILT_IN:
            self._settings.look = BUILT_IN.index(name)

    def update(self, dt: float) -> None:
        self._offered_for = self._offered_for + dt if self.offered else 0

    def lay_out(self, gui: Gui, top_left: Point | None = None) -> None:
        """At the bottom (in a lobby, the top), or with `top_left` in the space beside the results."""
        me, playable = self._world.me, self._world.rules.playable
        assert me
        (tile, columns), (width, height) = self._grid(bool(top_left)), self.size(bool(top_left))
        usual_top = MARGIN if self._world.phase is Phase.LOBBY else gui.height - MARGIN - height
        left, top = top_left or ((gui.width - width) / 2, usual_top)
        hovered, chosen = self.hovered, self.chosen
        told = next((each for each in playable if each.name == (hovered or chosen)), playable[0])
        on_gamepad = self._settings.bindings.gamepad
        heading = "←  " + _("Change character") + "  →" if on_gamepad else _("Change character")
        back = gui.card(_paint_back, width, height, heading, *_summary(told))
        gui.lay(back, (left, top), "topleft")
        tiles = {}
        # They arrive one by one, which also spreads the painting of their portraits over several frames.
        for index, character in enumerate(playable[: int(self._offered_for / _STEP_TIME)]):
            name, (row, column) = character.name, divmod(index, columns)
            looks = BUILT_IN.index(character.look), me.colour, me.team
            number = (
                str(index + 1) if self.number_keys and not on_gamepad and index < len(_NUMBER_KEYS) else ""
            )
            card = gui.card(_paint_tile, tile, looks, number, name == chosen, name == hovered)
            corner = left + (width - columns * tile) / 2 + column * tile, top + _HEAD + row * tile
            tiles[name] = gui.lay(card, corner, "topleft")
        self.tiles = tiles  # only now: if a card has to wait, the last frame's are still on the screen

    @property
    def _names(self) -> list[str]:
        return [character.name for character in self._world.rules.playable]

    def _grid(self, beside_board: bool) -> tuple[int, int]:
        """The side of a tile, and how many make a row."""
        count = len(self._world.rules.playable)
        tile, most = (_TILE, 6) if count <= 6 else (_SMALL_TILE, 8)
        return tile, min(count, most // 2 if beside_board else most)

    def _stepped(self, event: pygame.Event) -> str | None:
        """By the D-pad alone, since the stick is often still held when its fighter falls."""
        if (
            not is_button(event, "left", "right")
            or button_of(event) in self._settings.bindings.buttons.values()
        ):
            return None
        names, step = self._names, 1 if button_of(event) == "right" else -1
        return names[(names.index(self.chosen) + step) % len(names)] if self.chosen in names else names[0]

    def _numbered(self, event: pygame.Event) -> str | None:
        """By the key's place, since some layouts type no digit there. A player's own binding comes first."""
        if event.type != pygame.KEYDOWN or not self.number_keys or self._settings.bindings.pressed(event):
            return None
        names, place = dict(zip(_NUMBER_KEYS, self._names, strict=False)), place_of(event)
        return next((names[key] for key in (place, *twins(place)) if key in names), None)


def _summary(character: Character) -> tuple[str, tuple[str, ...]]:
    abilities = filter(None, (character.attack, character.skill, character.special))
    return character_name(character.name), tuple(map(icon_name, abilities))


def _paint_back(
    gui: Gui, width: float, height: float, heading: str, name: str, icons: tuple[str, ...]
) -> Card:
    card, y = gui.panel(width, height, rim=palette.PANEL_LIGHT), height - _FOOT / 2 - 2
    card.write(heading, (width / 2, _HEAD / 2 + 1), SMALL, palette.MUTED, "center")
    room = width - 24 - 21 * len(icons)
    x = (width - min(gui.measure(name, BODY), room) - 21 * len(icons) - 4) / 2
    x += card.write(name, (x, y), BODY, palette.GOLD, room=room) + 4
    for index, icon in enumerate(icons):
        card.icon(icon, (x + 21 * (index + 0.5), y), 19)
    return card


def _paint_tile(gui: Gui, side: int, looks: Looks, number: str, chosen: bool, hovered: bool) -> Card:
    card = gui.blank(side, side)
    fill = palette.lit(palette.PANEL_LIGHT, 0.55 if chosen else 0.35 if hovered else 0.15)
    rim = palette.GOLD if chosen else palette.PAPER if hovered else None
    card.plate((1.5, 1.5, side - 3, side - 3), fill, 8, rim)
    card.portrait(looks, (side / 2, side - 1), side - 2)
    card.write(number, (9, 10), SMALL, palette.PAPER, "center", outline=palette.INK)
    return card
