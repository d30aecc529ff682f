import re
from itertools import combinations, product
from xml.etree import ElementTree

import pygame
import pytest

from game.common.folders import ASSETS
from game.sim.units import COLOURS, LOOKS
from game.view.art.pictures import icon, portrait
from game.view.art.rig import FACINGS

IGNORED = {"clipPath", "mask", "filter", "use", "text", "pattern", "image"}


def silent_faults(svg):
    """What the rasteriser would draw wrongly, or not at all, without a word."""
    for element in ElementTree.fromstring(svg).iter():
        tag = element.tag.rpartition("}")[2]
        if tag in IGNORED:
            yield tag
        yield from {"clip-path", "mask", "filter"} & set(element.keys())
        if tag == "g" and "opacity" in element.attrib:
            yield "group opacity"
        if tag.endswith("Gradient") and element.get("gradientUnits") != "userSpaceOnUse":
            places = [value for name, value in element.items() if re.fullmatch("[xy][12]|[cf][xy]|r", name)]
            if any(not place.endswith("%") and float(place) for place in places):
                yield "unitless gradient"


def pixels(surface):
    return pygame.image.tobytes(surface, "RGBA")


def test_no_asset_uses_an_svg_feature_that_fails_silently():
    faults = {path.name: list(silent_faults(path.read_bytes())) for path in ASSETS.rglob("*.svg")}
    assert "fighter.svg" in faults
    assert {name: found for name, found in faults.items() if found} == {}


@pytest.mark.parametrize(
    "markup",
    ["<use/>", "<text/>", '<path clip-path="url(#a)"/>', '<g opacity="0.5"/>', '<linearGradient y2="1"/>'],
)
def test_such_features_are_found(markup):
    assert list(silent_faults(f'<svg xmlns="http://www.w3.org/2000/svg">{markup}</svg>'))


def test_every_look_and_colour_is_distinct():
    pictures = {
        pixels(portrait(look, colour, 0, 48)) for look, colour in product(range(LOOKS), range(COLOURS))
    }
    assert len(pictures) == LOOKS * COLOURS


@pytest.mark.parametrize("look", range(LOOKS))
def test_a_look_has_eight_facings_and_each_fits_its_portrait(look):
    pictures = [portrait(look, 0, 0, 120, facing) for facing in range(FACINGS)]
    assert len(set(map(pixels, pictures))) == FACINGS
    for picture in pictures:
        assert picture.get_height() == 120
        assert picture.get_rect().inflate(-2, -2).contains(picture.get_bounding_rect(128))


def test_icons_differ_by_shape_and_have_the_size_asked_for():
    icons = [icon(name, 33) for name in ("health", "haste", "shield", "pierce", "attack", "dash")]
    assert {picture.get_size() for picture in icons} == {(33, 33)}
    for one, other in combinations(map(pygame.mask.from_surface, icons), 2):
        assert one.count() + other.count() - 2 * one.overlap_area(other, (0, 0)) > 50
