"""A fighter's figure: the sprites of its parts in one skin, which a pose then places (cut-out animation)."""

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
from game.view.art.sheets import Figure, Piece, Sprite, compose, sheet
from game.view.art.skeleton import STATURE, WEAPONS, Cutout, Layout, Part, layout
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import WHITE, Colour, fighter_colour

_PAINT = re.compile(r'fill="[#$]\w+"')
_ABOVE_NECK = (Part.HEAD, Part.FACE)
_FLASHING = (*_ABOVE_NECK, Part.BODY, Part.FIST, Part.STRIKE, Part.FOOT)  # the rest have too many pictures
_ESSENTIAL = (*_ABOVE_NECK, *WEAPONS, Part.BODY, Part.FOOT)
_GHOST_TINT, _GHOST_OPACITY = (60, 76, 100), 180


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


def draw_part(part: Part, facing: int, skin: Skin, mood: Mood, scale: float) -> Sprite:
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
    # Without a clear margin, turning it would leave a jagged edge.
    return replace(piece, box=box).draw(scale * STATURE * size, colour, markup).cropped(margin=2)


def cut_out(drawing: Sprite, cutout: Cutout) -> Sprite:
    """A part stretched and turned, which takes a fraction of the time that rasterising it again would."""
    (picture, left, top), (_, _, degrees, length, width) = drawing, cutout
    if (degrees, length, width) == (0, 1, 1):
        return drawing
    across, down = picture.get_size()
    middle = pygame.Vector2((left + across / 2) * length, (top + down / 2) * width).rotate(degrees)
    if length != 1:
        picture = pygame.transform.smoothscale(picture, (across * length, down * abs(width)))
        picture.blit(picture.copy())  # shrinking leaves it not quite opaque, which is far slower to draw
    if width < 0:
        picture = pygame.transform.flip(picture, False, True)
    picture = pygame.transform.rotozoom(picture, -degrees, 1)
    across, down = picture.get_size()
    return Sprite(picture, round(middle.x - across / 2), round(middle.y - down / 2))


class FigureCache:
    """Makes figures a cut-out at a time, within the frame budget."""

    def __init__(self, sprites: SpriteCache) -> None:
        self._sprites = sprites
        self._by_skin: dict[tuple[Skin, Mood], dict[Cutout, Sprite]] = {}
        self._drawings: dict[tuple[object, ...], Sprite] = {}  # these two are shared between skins
        self._cutouts: dict[tuple[object, ...], Sprite] = {}
        self._low_detail: dict[tuple[Skin, int, Mood, Clip, int], Figure] = {}
        self._flattened: dict[tuple[object, ...], Sprite] = {}
        self._known: set[Skin] = set()
        self._wanted: deque[tuple[Callable[[], object], Iterator[Callable[[], object]]]] = deque()

    def figure(self, skin: Skin, mood: Mood, pose: Layout) -> Figure | None:
        """None while it is still being made."""
        made = self._by_skin.get((skin, mood)) or self._meet(skin, mood)
        figure = []
        for cutout, x, y in pose:
            if not (sprite := made.get(cutout) or self._make(skin, mood, cutout)):
                self._sprites.later((skin, mood), partial(self.figure, skin, mood, pose))
                return None
            figure.append((sprite[0], sprite[1] + x, sprite[2] + y))
        return figure

    def ghost(self, skin: Skin, facing: int) -> Sprite | None:
        """A pale, see-through figure in mid-dash. It is one picture, or its parts would show through."""
        key = skin, facing
        if key not in self._flattened:
            pose = layout(skin.build, Clip(Move.DASH), FRAMES // 2, facing, self._sprites.scale)
            if not (self._sprites.has_time and (figure := self._composed(skin, Mood.FIERCE, pose))):
                self._sprites.later(key, partial(self.ghost, *key))
                return None
            self._flattened[key] = self._sprites.make(lambda: _faded(figure))
        return self._flattened[key]

    def limp(self, skin: Skin) -> Sprite | None:
        """A knocked-out figure as one picture, to be turned. None while it is still being made."""
        if skin not in self._flattened:
            pose = layout(skin.build, Clip(Move.HURT), 0, 2, self._sprites.scale)
            if figure := self._composed(skin, Mood.OUT, pose):
                self._flattened[skin] = figure
        return self._flattened.get(skin)

    def low_detail(self, skin: Skin, facing: int, mood: Mood, clip: Clip, frame: int) -> Figure | None:
        """The same figure in fewer sprites. None while it is still being made."""
        key = skin, facing, mood, clip, frame
        if figure := self._low_detail.get(key):
            return figure
        if skin.build != PLAIN:  # six builds have too many poses to flatten, so these lose their arms instead
            figure = self.figure(skin, mood, _armless(skin.build, clip, frame, facing, self._sprites.scale))
        elif self._sprites.has_time:
            figure = self._sprites.make(lambda: self._flatten(*key))
        else:
            self._sprites.later(key, partial(self.low_detail, *key))
        if figure:
            self._low_detail[key] = figure
        return figure

    def prepare(self) -> None:
        """Spends spare time on what the skins seen so far will need, taking them in turn."""
        while self._wanted and self._sprites.has_time:
            job, later = self._wanted[0]
            if self._sprites.make(job):
                self._wanted.popleft()
                if following := next(later, None):
                    self._wanted.append((following, later))

    def _flatten(self, skin: Skin, facing: int, mood: Mood, clip: Clip, frame: int) -> Figure | None:
        pose = layout(skin.build, clip, frame, facing, self._sprites.scale)
        # All looks share a body, and with it the colour of their fists.
        key = _part_key(Part.BODY, skin, mood), facing, clip, frame
        if key not in self._flattened:
            headless = tuple(at for at in pose if at[0].part not in _ABOVE_NECK)
            if not (body := self._composed(skin._replace(look=0), mood, headless)):
                return None
            self._flattened[key] = body.packed()
        head = self.figure(skin, mood, tuple(at for at in pose if at[0].part in _ABOVE_NECK))
        return head and [self._flattened[key], *head]

    def _composed(self, skin: Skin, mood: Mood, pose: Layout) -> Sprite | None:
        """From the drawings, since the cut-outs are packed and would have to be unpacked."""
        blits = []
        for cutout, x, y in pose:
            if not (drawing := self._drawing(skin, mood, cutout)):
                return None
            blits.append(cut_out(drawing, cutout).at(x, y))
        return compose(blits)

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
            return self.figure(skin, mood, pose)

        facings = range(FACINGS)
        yield from (partial(posed, Mood.CALM, Move.IDLE, facing) for facing in facings)
        yield partial(self.limp, skin)
        yield from (partial(posed, Mood.FIERCE, Move.IDLE, facing) for facing in facings)
        if skin.build != PLAIN:
            yield from (partial(self.ghost, skin, facing) for facing in facings)
        for mood, facing in product((Mood.HURT, Mood.FLASH), facings):
            yield partial(posed, mood, Move.HURT, facing)

    def _make(self, skin: Skin, mood: Mood, cutout: Cutout) -> Sprite | None:
        """Only rasterising waits for the budget, so that a limb never lags behind its pose."""
        key = _part_key(cutout.part, skin, mood), *cutout[1:]
        if key not in self._cutouts:
            if not (drawing := self._drawing(skin, mood, cutout)):
                return None
            self._cutouts[key] = cut_out(drawing, cutout).packed()
        self._by_skin[skin, mood][cutout] = self._cutouts[key]
        return self._cutouts[key]

    def _drawing(self, skin: Skin, mood: Mood, cutout: Cutout) -> Sprite | None:
        part, facing, sprites = cutout.part, cutout.facing, self._sprites
        key = _part_key(part, skin, mood), facing
        if key not in self._drawings and sprites.has_time:
            self._drawings[key] = sprites.make(lambda: draw_part(part, facing, skin, mood, sprites.scale))
        return self._drawings.get(key)


@cache
def _armless(build: str, clip: Clip, frame: int, facing: int, scale: int) -> Layout:
    return tuple(at for at in layout(build, clip, frame, facing, scale) if at[0].part in _ESSENTIAL)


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
