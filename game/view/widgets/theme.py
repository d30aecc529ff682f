"""Gives pygame_gui the game's look at any size.

assets/theme/theme.json is a pygame_gui theme with three additions: `12px` scales with the window,
`$GOLD` is a colour of the palette (`$GOLD+20` is 20% lighter, `$GOLD-20` darker), and `$FONT` is the typeface.
"""

import json
import re
from functools import lru_cache
from typing import Any

import pygame
from pygame_gui import UIManager
from pygame_gui.core import BlockingThreadedResourceLoader, UIAppearanceTheme

from game.common.folders import ASSETS
from game.view import palette, text


class ThemedManager(UIManager):
    """All managers of one scale share a theme, and with it their fonts and drawn shapes."""

    def __init__(self, size: tuple[int, int], scale: float) -> None:
        self._scale = scale
        super().__init__(size, enable_live_theme_updates=False, resource_loader=_theme(scale)[1])

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        return _theme(self._scale)[0]


@lru_cache(maxsize=1)
def _theme(scale: float) -> tuple[UIAppearanceTheme, BlockingThreadedResourceLoader]:
    pygame.register_quit(_theme.cache_clear)  # its fonts do not outlive pygame.quit()
    source = (ASSETS / "theme" / "theme.json").read_text(encoding="utf-8")
    source = re.sub(r"(\d+)px", lambda size: str(max(1, round(int(size[1]) * scale))), source)
    source = re.sub(r"\$(?!FONT)([A-Z_]+)([+-]\d+)?", _colour, source)
    source = source.replace('"$FONT"', json.dumps(str(text.font_path())))
    loader = BlockingThreadedResourceLoader()
    theme = UIAppearanceTheme(loader, "en")
    theme.load_theme(json.loads(source))
    loader.start()
    loader.update()
    return theme, loader


def _colour(reference: re.Match[str]) -> str:
    colour, light = getattr(palette, reference[1]), int(reference[2] or 0) / 100
    return "#" + bytes(palette.lit(colour, light) if light > 0 else palette.shaded(colour, -light)).hex()
