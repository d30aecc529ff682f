import re
import string

import pygame
import pytest

from assets.locale import update
from game.common.choices import LANGUAGES
from game.view.text import fonts
from game.view.text.language import _, set_language, system_language

ADVICE = "run python assets/locale/update.py"


@pytest.fixture(params=[code for code in LANGUAGES if code != "en"])
def translations(request):
    set_language(request.param)
    catalogue = update.read(update.LOCALE / request.param / "LC_MESSAGES" / "brawl.po")
    yield {message.id: message.string for message in catalogue if message.id}
    set_language("en")


def fields(message):
    return {field for _text, field, *_format in string.Formatter().parse(message) if field is not None}


def test_every_message_is_translated_and_none_is_left_over(translations):
    assert {message for message in translations if translations[message]} == set(update.source_messages()), (
        ADVICE
    )


def test_the_compiled_catalogue_is_current(translations):
    assert {message: _(message) for message in translations} == translations, ADVICE


def test_translations_keep_their_fields(translations):
    assert [message for message in translations if fields(message) != fields(translations[message])] == []


def test_the_typeface_has_every_character(translations):
    characters = set(re.sub(r"\s", "", "".join([*translations, *translations.values(), *LANGUAGES.values()])))
    assert [character for character in characters if not fonts.typeface_of(character)] == []


@pytest.mark.parametrize(("preferred", "expected"), [(["fr", "zh", "en"], "zh"), (["de"], "en"), ([], "en")])
def test_the_first_language_is_the_systems(monkeypatch, preferred, expected):
    monkeypatch.setattr(pygame.system, "get_pref_locales", lambda: [{"language": code} for code in preferred])
    assert system_language() == expected
