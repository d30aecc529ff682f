"""A fighter's figure: the sprites of its parts in one skin, which a pose then places (cut-out animation)."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import product
from string import Template
from typing import NamedTuple

from game.view.art.poses import STATURE, Mood, Move, Part, layout
from game.view.art.rig import FACINGS, turned
from game.view.art.sheets import Blit, Sprite, compose, sheet
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import WHITE, Colour, fighter_colour

_PAINT = re.compile(r'fill="[#$]\w+"')
_ABOVE_NECK = (Part.HEAD, Part.FACE)
Figure = tuple[Sprite, ...]  # indexed by Part, except at low detail


class Skin(NamedTuple):
    look: int
    colour: Colour
    team: int

    @staticmethod
    def of(look: int, colour: int, team: int) -> "Skin":
        return Skin(look, fighter_colour(colour, team), team)


def draw_part(part: Part, skin: Skin, facing: int, mood: Mood, scale: float) -> Sprite:
    pieces = sheet("fighter")
    head = pieces[f"head-{skin.look}"]
    piece = head if part in _ABOVE_NECK else pieces[part.name.lower()]
    face = Mood.HURT if mood is Mood.FLASH else mood
    markup = Template(turned(piece.element, facing, part is Part.FACE)).safe_substitute(
        eyes=pieces[f"eyes-{face}"].markup,
        mouth=pieces[f"mouth-{face}"].markup,
        crest=pieces[f"crest-{skin.team}"].markup,
        hand=head.data("hand"),
    )
    if mood is Mood.FLASH:
        return piece.draw(scale * STATURE, WHITE, _PAINT.sub('fill="#ffffff"', markup))
    return piece.draw(scale * STATURE, skin.colour, markup)


def pose_figure(figure: Figure, pose: Sequence[tuple[int, int, int]], x: int, y: int) -> list[Blit]:
    blits = []
    for part, right, down in pose:
        surface, left, top = figure[part]
        blits.append((surface, (x + right + left, y + down + top)))
    return blits


class FigureCache:
    """Makes figures a part at a time, within the frame budget."""

    def __init__(self, sprites: SpriteCache) -> None:
        self._sprites = sprites
        self._figures: dict[tuple[Skin, int, Mood], Figure] = {}
        self._parts: dict[tuple[object, ...], Sprite] = {}
        self._low_detail: dict[tuple[Skin, int, Mood, Move, int], Figure] = {}
        self._bodies: dict[tuple[object, ...], Sprite] = {}
        self._known: set[Skin] = set()
        self._wanted: list[tuple[Skin, int, Mood]] = []

    def figure(self, skin: Skin, facing: int, mood: Mood) -> Figure | None:
        """None while it is still being made."""
        key = skin, facing, mood
        return self._figures.get(key) or self._build(*key)

    def low_detail(self, skin: Skin, facing: int, mood: Mood, move: Move, frame: int) -> Figure | None:
        """All below the neck as one sprite, then the head and face. None while it is still being made."""
        key = skin, facing, mood, move, frame
        if key not in self._low_detail:
            if not (self._sprites.has_time and (figure := self.figure(skin, facing, mood))):
                return None
            pose = layout(move, frame, facing, self._sprites.scale)
            # All looks share a body, and with it the colour of their fists.
            shared = *_part_key(Part.BODY, skin, facing, mood), move, frame
            if shared not in self._bodies:
                if not (plain := self.figure(skin._replace(look=0), facing, mood)):
                    return None
                headless = pose_figure(plain, [at for at in pose if at[0] not in _ABOVE_NECK], 0, 0)
                self._bodies[shared] = self._sprites.make(lambda: compose(headless).packed())
            head = pose_figure(figure, [at for at in pose if at[0] in _ABOVE_NECK], 0, 0)
            self._low_detail[key] = self._bodies[shared], *(Sprite(part, *corner) for part, corner in head)
        return self._low_detail[key]

    def prepare(self) -> None:
        """Spends spare time on the other facings and moods of the skins seen so far."""
        while self._wanted and self._sprites.has_time:
            if self._sprites.make(partial(self.figure, *self._wanted[-1])):
                self._wanted.pop()

    def _build(self, skin: Skin, facing: int, mood: Mood) -> Figure | None:
        if skin not in self._known:
            self._known.add(skin)
            self._wanted += [(skin, way, Mood.CALM) for way in range(FACINGS)]
            fighting = product((Mood.FLASH, Mood.HURT, Mood.FIERCE), range(FACINGS))
            self._wanted[:0] = [(skin, 2, Mood.OUT), *((skin, way, face) for face, way in fighting)]
        parts = []
        for part in Part:
            key = (part, *_part_key(part, skin, facing, mood))
            if key not in self._parts:
                if not self._sprites.has_time:
                    return None
                self._parts[key] = self._sprites.make(partial(self._draw_part, part, skin, facing, mood))
            parts.append(self._parts[key])
        figure = self._figures[skin, facing, mood] = tuple(parts)
        return figure

    def _draw_part(self, part: Part, skin: Skin, facing: int, mood: Mood) -> Sprite:
        return draw_part(part, skin, facing, mood, self._sprites.scale).packed()


def _part_key(part: Part, skin: Skin, facing: int, mood: Mood) -> tuple[object, ...]:
    """All that a part's picture depends on, so that figures share what they can."""
    paint = None if mood is Mood.FLASH else skin.colour
    match part:
        case Part.HEAD:
            return paint, skin.look, facing
        case Part.FACE:
            return (skin.look, facing, mood) if facing <= FACINGS // 2 else ()
        case Part.BODY:
            return paint, skin.team, facing
        case Part.SLEEVE:
            return (paint,)
        case Part.FIST | Part.STRIKE:
            return paint is None, skin.look
        case Part.FOOT:
            return (paint is None,)
