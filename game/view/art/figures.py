"""A fighter's figure: the sprites of its parts in one skin, which a pose then places (cut-out animation)."""

import math
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from string import Template
from typing import NamedTuple

import pygame

from game.sim.combat.characters import BUILT_IN
from game.view.art.poses import BUILDS, FRAMES, PLAIN, Clip, Mood, Move
from game.view.art.rig import FACINGS, turned
from game.view.art.sheets import Blit, Piece, Sprite, compose, sheet
from game.view.art.skeleton import STATURE, WEAPONS, Cutout, Layout, Part, layout, turning_cutouts
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import WHITE, Colour, fighter_colour

_PAINT = re.compile(r'fill="[#$]\w+"')
_ABOVE_NECK = (Part.HEAD, Part.FACE)
_FLASHING = (*_ABOVE_NECK, Part.BODY, Part.FIST, Part.STRIKE, Part.FOOT)  # the rest have too many pictures
_ESSENTIAL = (*_ABOVE_NECK, *WEAPONS, Part.BODY, Part.FOOT)
_GHOST_TINT, _GHOST_OPACITY = (60, 76, 100), 180
Figure = list[Sprite]  # posed, from the back to the front, around the fighter's position


class Skin(NamedTuple):
    look: int
    colour: Colour
    team: int
    build: str

    @staticmethod
    def of(look: int, colour: int, team: int, plain: bool = False) -> "Skin":
        return Skin(look, fighter_colour(colour, team), team, PLAIN if plain else BUILT_IN[look])


@cache
def _piece(part: Part, look: int, build: str) -> Piece:
    pieces = sheet("fighter") | sheet("outfits")
    if part in _ABOVE_NECK:
        return pieces[f"head-{look}"]
    if part in WEAPONS:
        return pieces[BUILDS[build].weapons[part is Part.RIGHT_WEAPON]]
    return pieces.get(f"{part}-{build}") or pieces[part]


def draw_cutout(cutout: Cutout, skin: Skin, mood: Mood, scale: float) -> Sprite:
    part, facing, degrees, length, width = cutout
    pieces, piece, build = sheet("fighter"), _piece(part, skin.look, skin.build), BUILDS[skin.build]
    shapes, box = [*piece.element], piece.box
    if part is Part.HEAD and (hair := sheet("outfits").get(f"hair-{skin.build}")):
        shapes, box = [*shapes, *hair.element], hair.box
    face = Mood.HURT if mood is Mood.FLASH else mood
    markup = Template(turned(shapes, facing, part is Part.FACE)).safe_substitute(
        eyes=pieces[f"eyes-{face}"].markup,
        mouth=pieces[f"mouth-{face}"].markup,
        crest=pieces[f"crest-{skin.team}"].markup,
        hand=pieces[f"head-{skin.look}"].data("hand"),
    )
    colour = skin.colour
    if _flashes(part, skin, mood):
        colour, markup = WHITE, _PAINT.sub('fill="#ffffff"', markup)
    size = build.head_size if part in _ABOVE_NECK else build.hand_size if part is Part.FIST else 1
    corners = product((box[0], box[0] + box[2]), (box[1], box[1] + box[3]))
    xs, ys = zip(*(pygame.Vector2(x * length, y * width).rotate(degrees) for x, y in corners), strict=True)
    piece = replace(piece, box=(min(xs) - 2, min(ys) - 2, max(xs) - min(xs) + 4, max(ys) - min(ys) + 4))
    markup = f'<g transform="rotate({degrees}) scale({length} {width})">{markup}</g>'
    return piece.draw(scale * STATURE * size, colour, markup)


def blits_of(figure: Figure, x: int, y: int) -> list[Blit]:
    return [(surface, (x + left, y + top)) for surface, left, top in figure]


class FigureCache:
    """Makes figures a cut-out at a time, within the frame budget."""

    def __init__(self, sprites: SpriteCache) -> None:
        self._sprites = sprites
        self._by_skin: dict[tuple[Skin, Mood], dict[Cutout, Sprite]] = {}
        self._by_part: dict[tuple[object, ...], dict[Cutout, Sprite]] = {}  # shared between skins
        self._low_detail: dict[tuple[Skin, int, Mood, Clip, int], Figure] = {}
        self._flattened: dict[tuple[object, ...], Sprite] = {}
        self._known: set[Skin] = set()
        self._wanted: deque[tuple[Callable[[], object], Iterator[Callable[[], object]]]] = deque()

    def figure(self, skin: Skin, mood: Mood, pose: Layout, exact: bool = False) -> Figure | None:
        """None while it is still being made. Unless `exact`, a limb may be at the nearest angle so far."""
        made = self._by_skin.get((skin, mood)) or self._meet(skin, mood)
        figure = []
        for cutout, x, y in pose:
            sprite = made.get(cutout) or self._make(skin, mood, cutout)
            if not (sprite or (not exact and (sprite := self._nearest(skin, mood, cutout)))):
                return None
            figure.append(Sprite(sprite[0], sprite[1] + x, sprite[2] + y))
        return figure

    def ghost(self, skin: Skin, facing: int) -> Sprite | None:
        """A pale, see-through figure in mid-dash. It is one picture, or its parts would show through."""
        key = skin, facing
        if key not in self._flattened:
            pose = layout(skin.build, Clip(Move.DASH), FRAMES // 2, facing, self._sprites.scale)
            if not (self._sprites.has_time and (figure := self.figure(skin, Mood.FIERCE, pose, exact=True))):
                return None
            self._flattened[key] = self._sprites.make(lambda: _faded(compose(blits_of(figure, 0, 0))))
        return self._flattened[key]

    def low_detail(self, skin: Skin, facing: int, mood: Mood, clip: Clip, frame: int) -> Figure | None:
        """The same figure in fewer sprites. None while it is still being made."""
        key = skin, facing, mood, clip, frame
        if key not in self._low_detail:
            if not (self._sprites.has_time and (figure := self._sprites.make(lambda: self._simplify(*key)))):
                return None
            self._low_detail[key] = figure
        return self._low_detail[key]

    def prepare(self) -> None:
        """Spends spare time on what the skins seen so far will need, taking them in turn."""
        while self._wanted and self._sprites.has_time:
            job, later = self._wanted[0]
            if self._sprites.make(job):
                self._wanted.popleft()
                if following := next(later, None):
                    self._wanted.append((following, later))

    def _simplify(self, skin: Skin, facing: int, mood: Mood, clip: Clip, frame: int) -> Figure | None:
        pose = layout(skin.build, clip, frame, facing, self._sprites.scale)
        if skin.build != PLAIN:  # six builds have too many poses to flatten, so these lose their arms instead
            return self.figure(skin, mood, tuple(at for at in pose if at[0].part in _ESSENTIAL), exact=True)
        # All looks share a body, and with it the colour of their fists.
        key = _part_key(Part.BODY, skin, mood), facing, clip, frame
        if key not in self._flattened:
            headless = tuple(at for at in pose if at[0].part not in _ABOVE_NECK)
            if not (body := self.figure(skin._replace(look=0), mood, headless, exact=True)):
                return None
            self._flattened[key] = compose(blits_of(body, 0, 0)).packed()
        head = self.figure(skin, mood, tuple(at for at in pose if at[0].part in _ABOVE_NECK), exact=True)
        return head and [self._flattened[key], *head]

    def _meet(self, skin: Skin, mood: Mood) -> dict[Cutout, Sprite]:
        if skin not in self._known:
            self._known.add(skin)
            jobs = self._jobs(skin)
            self._wanted.append((next(jobs), jobs))
        return self._by_skin.setdefault((skin, mood), {})

    def _jobs(self, skin: Skin) -> Iterator[Callable[[], object]]:
        """The most urgent first. Each is repeated until it returns something."""

        def posed(mood: Mood, move: Move, facing: int) -> Figure | None:
            pose = layout(skin.build, Clip(move), 0, facing, self._sprites.scale)
            return self.figure(skin, mood, pose, exact=True)

        facings = range(FACINGS)
        yield from (partial(posed, Mood.CALM, Move.IDLE, facing) for facing in facings)
        yield partial(posed, Mood.OUT, Move.HURT, 2)
        yield from (partial(posed, Mood.FIERCE, Move.IDLE, facing) for facing in facings)
        yield from (partial(self._make, skin, Mood.CALM, cutout) for cutout in turning_cutouts(skin.build))
        for mood, facing in product((Mood.HURT, Mood.FLASH), facings):
            yield partial(posed, mood, Move.HURT, facing)
        if skin.build != PLAIN:
            yield from (partial(self.ghost, skin, facing) for facing in facings)

    def _make(self, skin: Skin, mood: Mood, cutout: Cutout) -> Sprite | None:
        shared, sprites = self._by_part.setdefault(_part_key(cutout.part, skin, mood), {}), self._sprites
        if cutout not in shared:
            if not sprites.has_time:
                return None
            shared[cutout] = sprites.make(lambda: draw_cutout(cutout, skin, mood, sprites.scale).packed())
        self._by_skin.setdefault((skin, mood), {})[cutout] = shared[cutout]
        return shared[cutout]

    def _nearest(self, skin: Skin, mood: Mood, wanted: Cutout) -> Sprite | None:
        def distance(other: Cutout) -> float:
            turn = abs(math.remainder(other.degrees - wanted.degrees, 360))
            return turn + 40 * abs(other.length - wanted.length)

        made = self._by_part[_part_key(wanted.part, skin, mood)]
        nearest = min((other for other in made if other.facing == wanted.facing), key=distance, default=None)
        return made[nearest] if nearest else None


def _faded(sprite: Sprite) -> Sprite:
    tint = pygame.Surface(sprite.surface.get_size(), pygame.SRCALPHA)  # blending a blit is faster than a fill
    tint.fill((*_GHOST_TINT, 0))
    sprite.surface.blit(tint, special_flags=pygame.BLEND_RGBA_ADD)
    tint.fill((*WHITE, _GHOST_OPACITY))
    sprite.surface.blit(tint, special_flags=pygame.BLEND_RGBA_MULT)
    return sprite.packed()


def _flashes(part: Part, skin: Skin, mood: Mood) -> bool:
    return mood is Mood.FLASH and (part in _FLASHING or skin.build == PLAIN)


@cache
def _part_key(part: Part, skin: Skin, mood: Mood) -> tuple[object, ...]:
    """All that a part's pictures depend on, so that figures share what they can."""
    if part is Part.FACE:
        return part, skin.look, skin.build, mood
    piece, flashes = _piece(part, skin.look, skin.build), _flashes(part, skin, mood)
    return (
        piece.element,
        skin.build,
        flashes,
        not flashes and bool(re.search(r"\$(main|lit|shade)", piece.markup)) and skin.colour,
        "$crest" in piece.markup and skin.team,
        "$hand" in piece.markup and skin.look,
    )
