"""Translation. Write `_("Room {name}").format(name=name)`, and call it when drawing, never at import.

After adding or changing a message, run `python assets/locale/update.py`.
"""

import functools
import gettext
from contextvars import ContextVar

import pygame

from game.common.choices import LANGUAGES
from game.common.folders import ASSETS
from game.common.phrases import Phrase

_language = ContextVar("language", default="en")


def _(message: str) -> str:
    """`message` in the player's language."""
    return _catalogue(_language.get()).gettext(message)


def phrase(template_and_values: Phrase) -> str:
    template, values = template_and_values
    return _(template).format_map(values)


def language() -> str:
    """The key in `LANGUAGES` now in use. Whoever caches translated text keys it by this."""
    return _language.get()


def set_language(code: str) -> None:
    _language.set(code)


def system_language() -> str:
    """The first of the system's preferred languages that the game speaks."""
    preferred = (locale["language"] for locale in pygame.system.get_pref_locales())
    return next((code for code in preferred if code in LANGUAGES), "en")


@functools.cache
def _catalogue(code: str) -> gettext.NullTranslations:
    # English has no catalogue: it is the source text.
    return gettext.translation("brawl", ASSETS / "locale", [code], fallback=code == "en")
