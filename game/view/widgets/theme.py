"""Gives pygame_gui the game's look at any size.

assets/theme/theme.json is a pygame_gui theme with two additions: `12px` scales with the window,
and `$GOLD` is a colour of the palette (`$GOLD+20` lighter, `$GOLD-20` darker).
"""

import json
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import pygame
from pygame_gui import UIManager
from pygame_gui.core import BlockingThreadedResourceLoader, ObjectID, UIAppearanceTheme
from pygame_gui.elements import UIButton

from game.common.folders import ASSETS
from game.view import palette
from game.view.input import pointer
from game.view.plates import draw_plate


class ThemedManager(UIManager):
    """All managers of one scale share a theme, and with it their fonts and drawn shapes."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        self._scale = scale
        super().__init__(size, enable_live_theme_updates=False, resource_loader=_theme(scale)[1])

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        return _theme(self._scale)[0]

    def _update_mouse_position(self) -> None:
        self.mouse_position = pointer.position()


class ThemedButton(UIButton):
    """Draws pictures in the theme's colours, since the library's rounded shapes take 7 ms each at 1080p."""

    def __init__(
        self, manager: UIManager, rect: pygame.Rect, style: str, action: Callable[[], object]
    ) -> None:
        super().__init__(rect, "", manager, object_id=ObjectID(None, f"@{style}"), command=lambda: action())

    def rebuild(self) -> None:
        radius, border = self.shape_corner_radius[0], self.border_width["top"]
        self.normal_images, self.hovered_images, self.selected_images = (
            [_glossy(self.rect.size, radius, border, tuple(self._theme_colour(name)))]
            for name in ("normal_bg", "hovered_bg", "active_bg")
        )
        self.colours = dict.fromkeys(self.colours, pygame.Color(0, 0, 0, 0))
        self.border_width = dict.fromkeys(self.border_width, 0)
        super().rebuild()  # type: ignore[no-untyped-call]

    def _theme_colour(self, name: str) -> pygame.Color:
        return self.ui_theme.get_colour(name, self.combined_element_ids)


@lru_cache(maxsize=64)
def _glossy(size: tuple[int, int], radius: int, border: int, colour: palette.Colour) -> pygame.Surface:
    """Lit from above, with a darker lip below."""
    width, height, colour = *size, colour[:3]
    picture = pygame.Surface(size, pygame.SRCALPHA)
    for inset, depth, tone in (
        (0, height, palette.INK),
        (border, height - 2 * border, palette.shaded(colour)),
        (border, height - 4 * border, colour),
        (2 * border, height // 2 - 2 * border, palette.lit(colour, 0.14)),
    ):
        layer = draw_plate((width - 2 * inset, depth), radius - inset, tone)
        picture.blit(layer, (inset, inset))
    return picture.premul_alpha()


@lru_cache(maxsize=1)
def _theme(scale: float) -> tuple[UIAppearanceTheme, BlockingThreadedResourceLoader]:
    pygame.register_quit(_theme.cache_clear)  # its fonts do not outlive pygame.quit()
    source = (ASSETS / "theme" / "theme.json").read_text(encoding="utf-8")
    source = re.sub(r"(\d+)px", lambda size: str(max(1, round(int(size[1]) * scale))), source)
    source = re.sub(r"\$([A-Z_]+)([+-]\d+)?", _colour, source)
    loader = BlockingThreadedResourceLoader()  # type: ignore[no-untyped-call]
    theme = UIAppearanceTheme(loader, "en")
    theme.load_theme(json.loads(source))
    loader.start()  # type: ignore[no-untyped-call]
    loader.update()
    return theme, loader


def _colour(reference: re.Match[str]) -> str:
    colour, light = getattr(palette, reference[1]), int(reference[2] or 0) / 100
    return "#" + bytes(palette.lit(colour, light) if light > 0 else palette.shaded(colour, -light)).hex()
