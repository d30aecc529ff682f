"""Dresses fighters: the parts of one look and colour, ready to be placed by a pose."""

import re
from functools import partial
from itertools import product
from string import Template
from typing import NamedTuple

from game.view.art.poses import STATURE, Mood, Move, Part, layout
from game.view.art.rig import FACINGS, turned
from game.view.art.sheets import Blit, Sprite, compose, sheet
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import WHITE, Colour

_PAINT = re.compile(r'fill="[#$]\w+"')
_ABOVE_NECK = (Part.HEAD, Part.FACE)
Outfit = tuple[Sprite, ...]  # indexed by Part
Extra = tuple[Sprite, ...]  # all below the neck as one picture, then the head and any face


class Costume(NamedTuple):
    look: int
    colour: Colour
    team: int


def draw_part(part: Part, costume: Costume, facing: int, mood: Mood, scale: float) -> Sprite:
    pieces = sheet("fighter")
    head = pieces[f"head-{costume.look}"]
    piece = head if part in _ABOVE_NECK else pieces[part.name.lower()]
    face = Mood.HURT if mood is Mood.FLASH else mood
    markup = Template(turned(piece.element, facing, part is Part.FACE)).safe_substitute(
        eyes=pieces[f"eyes-{face}"].markup,
        mouth=pieces[f"mouth-{face}"].markup,
        crest=pieces[f"crest-{costume.team}"].markup,
        hand=head.data("hand"),
    )
    if mood is Mood.FLASH:
        return piece.draw(scale * STATURE, WHITE, _PAINT.sub('fill="#ffffff"', markup))
    return piece.draw(scale * STATURE, costume.colour, markup)


def pose_outfit(outfit: Outfit, pose: tuple[tuple[int, int, int], ...], x: int, y: int) -> list[Blit]:
    blits = []
    for part, right, down in pose:
        surface, left, top = outfit[part]
        blits.append((surface, (x + right + left, y + down + top)))
    return blits


class OutfitCache:
    """Makes outfits a part at a time, as the sprites's ration allows."""

    def __init__(self, sprites: SpriteCache) -> None:
        self._sprites = sprites
        self._outfits: dict[tuple[Costume, int, Mood], Outfit] = {}
        self._parts: dict[tuple[object, ...], Sprite] = {}
        self._extras: dict[tuple[Costume, int, Mood, Move, int], Extra] = {}
        self._trunks: dict[tuple[object, ...], Sprite] = {}
        self._known: set[Costume] = set()
        self._wanted: list[tuple[Costume, int, Mood]] = []

    def outfit(self, costume: Costume, facing: int, mood: Mood) -> Outfit | None:
        """None while it is still being made."""
        key = costume, facing, mood
        return self._outfits.get(key) or self._sew(*key)

    def extra(self, costume: Costume, facing: int, mood: Mood, move: Move, frame: int) -> Extra | None:
        """A figure for a crowd, in a third as many pictures. None while it is still being made."""
        key = costume, facing, mood, move, frame
        if key not in self._extras:
            if not (self._sprites.has_time and (outfit := self.outfit(costume, facing, mood))):
                return None
            pose = layout(move, frame, facing, self._sprites.scale)
            # All looks share a trunk, and with it the colour of their fists.
            shared = *_what_shows(Part.BODY, costume, facing, mood), move, frame
            if shared not in self._trunks:
                if not (plain := self.outfit(costume._replace(look=0), facing, mood)):
                    return None
                headless = pose_outfit(
                    plain, tuple(place for place in pose if place[0] not in _ABOVE_NECK), 0, 0
                )
                self._trunks[shared] = self._sprites.make(lambda: compose(headless).packed())
            head = pose_outfit(outfit, tuple(place for place in pose if place[0] in _ABOVE_NECK), 0, 0)
            self._extras[key] = self._trunks[shared], *(Sprite(picture, *corner) for picture, corner in head)
        return self._extras[key]

    def prepare(self) -> None:
        """Spends spare time on the other facings and moods of the costumes seen so far."""
        while self._wanted and self._sprites.has_time:
            if self._sprites.make(partial(self.outfit, *self._wanted[-1])):
                self._wanted.pop()

    def _sew(self, costume: Costume, facing: int, mood: Mood) -> Outfit | None:
        if costume not in self._known:
            self._known.add(costume)
            self._wanted += [(costume, way, Mood.CALM) for way in range(FACINGS)]
            fighting = product((Mood.FLASH, Mood.HURT, Mood.FIERCE), range(FACINGS))
            self._wanted[:0] = [(costume, 2, Mood.OUT), *((costume, way, face) for face, way in fighting)]
        parts = []
        for part in Part:
            key = (part, *_what_shows(part, costume, facing, mood))
            if key not in self._parts:
                if not self._sprites.has_time:
                    return None
                self._parts[key] = self._sprites.make(partial(self._cut, part, costume, facing, mood))
            parts.append(self._parts[key])
        outfit = self._outfits[costume, facing, mood] = tuple(parts)
        return outfit

    def _cut(self, part: Part, costume: Costume, facing: int, mood: Mood) -> Sprite:
        return draw_part(part, costume, facing, mood, self._sprites.scale).packed()


def _what_shows(part: Part, costume: Costume, facing: int, mood: Mood) -> tuple[object, ...]:
    """All that a part's picture depends on, so that outfits share what they can."""
    paint = None if mood is Mood.FLASH else costume.colour
    match part:
        case Part.HEAD:
            return paint, costume.look, facing
        case Part.FACE:
            return (costume.look, facing, mood) if facing <= FACINGS // 2 else ()
        case Part.BODY:
            return paint, costume.team, facing
        case Part.SLEEVE:
            return (paint,)
        case Part.FIST | Part.STRIKE:
            return paint is None, costume.look
        case Part.FOOT:
            return (paint is None,)
