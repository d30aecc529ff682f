"""Dresses fighters: the parts of one look and colour, ready to be placed by a pose."""

from functools import partial
from string import Template
from typing import NamedTuple

import pygame

from game.view.art.poses import Mood, Part
from game.view.art.rig import FACINGS, turned
from game.view.art.sheets import Blit, Sprite, sheet
from game.view.art.studio import Studio
from game.view.palette import Colour

_FLASH = (170, 160, 150)
Outfit = tuple[Sprite, ...]  # indexed by Part


class Costume(NamedTuple):
    look: int
    colour: Colour
    team: int


def draw_part(part: Part, costume: Costume, facing: int, mood: Mood, scale: float) -> Sprite:
    pieces = sheet("fighter")
    head = pieces[f"head-{costume.look}"]
    piece = head if part is Part.HEAD else pieces[part.name.lower()]
    markup = Template(turned(piece.element, facing)).safe_substitute(
        eyes=pieces[f"eyes-{mood}"].markup,
        mouth=pieces[f"mouth-{mood}"].markup,
        crest=pieces[f"crest-{costume.team}"].markup,
        hand=head.data("hand"),
    )
    return piece.draw(scale, costume.colour, markup)


def pose_outfit(outfit: Outfit, layout: tuple[tuple[int, int, int], ...], x: int, y: int) -> list[Blit]:
    blits = []
    for part, right, down in layout:
        surface, left, top = outfit[part]
        blits.append((surface, (x + right + left, y + down + top)))
    return blits


class Wardrobe:
    """Makes outfits a part at a time, as the studio's ration allows."""

    def __init__(self, studio: Studio) -> None:
        self._studio = studio
        self._outfits: dict[tuple[Costume, int, Mood, bool], Outfit] = {}
        self._parts: dict[tuple[object, ...], Sprite] = {}
        self._known: set[Costume] = set()
        self._wanted: list[tuple[Costume, int, Mood]] = []

    def outfit(self, costume: Costume, facing: int, mood: Mood, flash: bool = False) -> Outfit | None:
        """None while it is still being made."""
        key = costume, facing, mood, flash
        return self._outfits.get(key) or self._sew(*key)

    def prepare(self) -> None:
        """Spends spare time on the other facings and moods of the costumes seen so far."""
        while self._wanted and self._studio.has_time and self.outfit(*self._wanted[-1]):
            self._wanted.pop()

    def _sew(self, costume: Costume, facing: int, mood: Mood, flash: bool) -> Outfit | None:
        if not self._studio.has_time:
            return None
        if costume not in self._known:
            self._known.add(costume)
            self._wanted += [(costume, way, Mood.CALM) for way in range(FACINGS)]
            self._wanted[:0] = [
                (costume, way, face) for way in range(FACINGS) for face in (Mood.HURT, Mood.FIERCE)
            ]
        parts = []
        for part in Part:
            key = (part, flash, *_what_shows(part, costume, facing, mood))
            if key not in self._parts:
                if not self._studio.has_time:
                    return None
                self._parts[key] = self._studio.make(partial(self._cut, part, costume, facing, mood, flash))
            parts.append(self._parts[key])
        outfit = self._outfits[costume, facing, mood, flash] = tuple(parts)
        return outfit

    def _cut(self, part: Part, costume: Costume, facing: int, mood: Mood, flash: bool) -> Sprite:
        plain = self._parts.get((part, False, *_what_shows(part, costume, facing, mood))) if flash else None
        sprite = plain or draw_part(part, costume, facing, mood, self._studio.scale)
        if flash:
            sprite = sprite._replace(surface=sprite.surface.copy())
            sprite.surface.fill(_FLASH, special_flags=pygame.BLEND_RGB_ADD)
        return sprite.packed()


def _what_shows(part: Part, costume: Costume, facing: int, mood: Mood) -> tuple[object, ...]:
    """All that a part's picture depends on, so that outfits share what they can."""
    match part:
        case Part.HEAD:
            return costume.look, costume.colour, facing, mood if facing <= FACINGS // 2 else None
        case Part.BODY:
            return costume.colour, costume.team, facing
        case Part.SLEEVE:
            return (costume.colour,)
        case Part.FIST | Part.STRIKE:
            return (costume.look,)
        case Part.FOOT:
            return ()
