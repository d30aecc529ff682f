"""Particles and other short visual effects: shock waves, trails, sparks and knock-outs.

They are solid and shrink away instead of fading, because software blends translucent pixels slowly
and a solid shape reads on any ground.
"""

import math
import random
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, TypeVar

import pygame
import pygame.gfxdraw

from game.client.drawn import DrawnFighter
from game.sim.units import Point
from game.view.art import outlines
from game.view.art.floating_words import FloatingWords
from game.view.art.pen import ScreenPen
from game.view.art.sheets import Blit, Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import GOLD, PAPER, WHITE, Colour, lit, shaded

CHEST = 0.36  # units above the ground, where waves fly and blows land
WAVE_FLIGHT = 0.08  # seconds
_NEAR, _BUSY_NEAR = 10.0, 6.0  # units from the focus
_CRESCENT_STEP = 10  # degrees between the directions that are rasterised
_CRESCENT_GAP = 1.5  # units
_SPIN_STEP = 15  # degrees between the pictures of a tumble, which makes 60 a second

# The sizes that a particle passes through.
SHRINK = (1, 1, 0.8, 0.6, 0.4, 0.2)
POP = (0.6, 1, 1, 0.8, 0.4)
_SMALL_POP = (0.6, 0.8, 0.6, 0.4)
SPREAD = (0.4, 0.6, 0.8, 1, 1)
_POOF = (1.8, 1.8, 1.4, 1, 0.6, 0.4)

Queued = TypeVar("Queued")


@dataclass(slots=True)
class Shape:
    life: ClassVar[float]  # seconds
    born: float

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        raise NotImplementedError


Drawn = TypeVar("Drawn", bound=Shape)


@dataclass(slots=True)
class _Particle:
    name: str
    colour: Colour
    sizes: tuple[float, ...]
    born: float
    life: float
    x: float
    y: float
    dx: float
    dy: float
    hop: float = 0  # the height of its arc
    size: float = 0  # as it was last drawn
    sprite: Sprite | None = None


@dataclass(slots=True)
class _Wave(Shape):
    life = 0.3
    start: Point
    angle: float
    reach: float
    colour: Colour
    width: float

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        fade = max(0.0, age - WAVE_FLIGHT) / (self.life - WAVE_FLIGHT)
        head = self.reach * min(1, 0.25 + 0.75 * age / WAVE_FLIGHT)
        # Thrown away from the viewer, it must clear the thrower's head before it shows.
        fist = 0.7 + 0.6 * max(0.0, -math.sin(self.angle))
        tail = min(fist, head) + max(0.0, head - fist) * fade**2
        origin = _raised(camera, *self.start)
        step = pygame.Vector2(math.cos(self.angle) * camera.scale, math.sin(self.angle) * camera.scale_y)
        width = self.width * camera.scale * (1 - fade**1.5)
        _comet(surface, origin + step * tail, origin + step * head, width, self.colour)
        degrees = round(step.as_polar()[1] / _CRESCENT_STEP) * _CRESCENT_STEP
        for index, size in enumerate((1.2, 0.9, 0.7, 0.5)):
            along = head - 0.25 - index * _CRESCENT_GAP
            if along > max(tail - 0.3, fist + 0.4) and (zoom := round(size * (1 - fade**2) / 0.3) * 0.3):
                x, y = origin + step * along
                surface.blit(*sprites.item("crescent", WHITE, zoom, degrees).at(round(x), round(y)))


@dataclass(slots=True)
class Streak(Shape):
    """The trail behind a dash. Whoever dashes keeps `head` and `born` up to date."""

    life = 0.2
    tail: Point
    head: Point
    colour: Colour

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        fade = age / self.life
        head = _raised(camera, *self.head)
        tail = _raised(camera, *self.tail).lerp(head, min(fade, 1))
        aside = (head - tail).rotate(90)
        if aside.length() >= 1:
            aside.scale_to_length(camera.scale * 0.3)
            for lane, length, width in ((-1, 0.7, 0.09), (1, 0.55, 0.09), (0, 1, 0.2)):
                start, end = head.lerp(tail, length) + aside * lane, head + aside * lane
                _comet(surface, start, end, width * camera.scale * (1 - fade), self.colour, smooth=False)


@dataclass(slots=True)
class _Tumble(Shape):
    life = 0.5
    figure: pygame.Surface
    start: Point
    angle: float
    turned: tuple[int, pygame.Surface] | None = None  # by how many degrees, as it was last drawn

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        progress = age / self.life
        x, y = camera.to_screen(*_thrown(self.start, self.angle, progress))
        height = 0.55 + 4.4 * progress * (1 - progress)
        spin = round(-math.copysign(460, math.cos(self.angle)) * progress / _SPIN_STEP) * _SPIN_STEP
        if not self.turned or self.turned[0] != spin:
            self.turned = spin, pygame.transform.rotate(self.figure, spin)
        picture = self.turned[1]
        surface.blit(picture, picture.get_rect(center=(x, y - height * camera.scale)))


@dataclass(slots=True)
class _Ring(Shape):
    life = 0.3
    at: Point
    colour: Colour
    radius: float

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        pen, left = ScreenPen(surface, camera, sprites, age), 1 - age / self.life
        points = pen.place(outlines.circle(self.radius), *self.at, zoom=1 - 0.7 * left**2)
        pen.stroke(points, self.colour, 0.22 * left, closed=True)
        pen.stroke(points, WHITE, 0.09 * left, closed=True)


class Effects:
    """Each kind has a limit, past which the oldest go early: a crowd costs little more than a duel."""

    def __init__(self, camera: Camera) -> None:
        self.now = 0.0
        self.low_detail = False  # then only the newest third of each kind is drawn
        # With a focus, hits between others have no numbers, and what is far from it has few particles.
        self.focus: Point | None = None
        self.busy = False  # then less counts as near
        self._camera = camera
        self._random = random.Random(0)
        self._dust: deque[_Particle] = deque(maxlen=48)
        self._sparks: deque[_Particle] = deque(maxlen=72)
        self._streaks: deque[Shape] = deque(maxlen=8)
        self._waves: deque[Shape] = deque(maxlen=14)
        self._top_waves: deque[Shape] = deque(maxlen=6)
        self._on_ground: deque[Shape] = deque(maxlen=4)
        self._tumbles: deque[Shape] = deque(maxlen=4)
        self.words = FloatingWords(camera)

    def wave(self, at: Point, angle: float, reach: float, colour: Colour, piercing: bool, own: bool) -> None:
        end = at[0] + math.cos(angle) * reach, at[1] + math.sin(angle) * reach
        if self._camera.sees(*at) or self._camera.sees(*end) or reach > self._camera.reach:
            wave = _Wave(self.now, at, angle, reach, colour, 0.4 if piercing else 0.3)
            (self._top_waves if own or piercing else self._waves).append(wave)
            self.scatter("spark", GOLD, end, count=3, reach=0.6, delay=WAVE_FLIGHT)

    def streak(self, start: Point, colour: Colour) -> Streak:
        streak = Streak(self.now, start, start, colour)
        if self._camera.sees(*start):
            self._streaks.append(streak)
            self.dust(start, count=3, reach=0.6)
        return streak

    def impact(self, at: Point, colour: Colour) -> None:
        # Characters are hit often, and a full burst would keep them hidden.
        self.scatter("burst", colour, at, sizes=_SMALL_POP if self.focus else POP, life=0.16)
        self.scatter("spark", colour, at, count=5, reach=1.3)

    def number(self, label: str, colour: Colour, at: Point, side: float, about: object = None) -> None:
        """It replaces any number that is `about` the same thing."""
        if self._camera.sees(*at) and not (self.focus and colour == WHITE):
            self.words.number(self.now, label, colour, at, side, about)

    def call_out(
        self, words: str, colour: Colour, fighter: DrawnFighter, size: float, seconds: float
    ) -> None:
        """It replaces any words that are still over that fighter."""
        self.words.call_out(self.now, words, colour, fighter, size, seconds)

    def ring(self, at: Point, colour: Colour, radius: float) -> None:
        if self._camera.sees(*at):
            self.add_below(_Ring(self.now, at, colour, radius))

    def add_below(self, shape: Shape) -> None:
        self._on_ground.append(shape)

    def add_above(self, shape: Shape) -> None:
        self._top_waves.append(shape)

    def add_tumble(self, shape: Shape) -> None:
        self._tumbles.append(shape)

    def knock_out(self, figure: Sprite | None, at: Point, angle: float) -> None:
        if figure and self._camera.sees(*at) and not (self.is_far(at) and self._is_tumbling()):
            self._tumbles.append(_Tumble(self.now, figure.surface, at, angle))
        self.hoop(at, GOLD)
        landing = _thrown(at, angle, 1)
        delay = _Tumble.life - 0.04
        self.scatter("puff", WHITE, landing, count=6, reach=1, life=0.45, delay=delay, sizes=_POOF)
        self.scatter("star", GOLD, landing, count=5, reach=1.5, life=0.55, delay=delay)

    def hoop(self, at: Point, colour: Colour) -> None:
        if self._camera.sees(*at):
            self._dust.append(_Particle("hoop", colour, SPREAD, self.now, 0.2, *at, 0, 0))

    def dust(self, at: Point, count: int = 1, reach: float = 0.15) -> None:
        if self._camera.sees(*at) and not self.is_far(at):
            sizes = SHRINK[3 if count == 1 else 1 :]
            for dx, dy in self._directions(count, reach):
                self._dust.append(_Particle("puff", PAPER, sizes, self.now, 0.32, at[0], at[1] + 0.1, dx, dy))

    def scatter(
        self,
        name: str,
        colour: Colour,
        at: Point,
        *,
        count: int = 1,
        reach: float = 0,
        life: float = 0.3,
        delay: float = 0,
        sizes: tuple[float, ...] = SHRINK,
        hop: float = 0,
    ) -> None:
        """Throws pieces of a sheet outwards at chest height."""
        if self._camera.sees(*at):
            x, y = at[0], at[1] - CHEST * 1.5
            for dx, dy in self._directions(
                min(count, 2) if self.low_detail or self.is_far(at) else count, reach
            ):
                self._sparks.append(_Particle(name, colour, sizes, self.now + delay, life, x, y, dx, dy, hop))

    def draw_ground(self, surface: pygame.Surface, sprites: SpriteCache) -> None:
        """What goes under the marks of attacks too."""
        self._draw_shapes(self._on_ground, surface, sprites)

    def draw_below(self, surface: pygame.Surface, sprites: SpriteCache) -> None:
        """What goes under the fighters, so that a near miss hides nobody."""
        surface.fblits(self._placed(self._dust, sprites))
        self._draw_shapes(self._streaks, surface, sprites)
        self._draw_shapes(self._waves, surface, sprites)

    def draw_above(self, surface: pygame.Surface, sprites: SpriteCache) -> None:
        for shapes in (self._top_waves, self._tumbles):
            self._draw_shapes(shapes, surface, sprites)
        surface.fblits(self._placed(self._sparks, sprites))

    def is_far(self, at: Point) -> bool:
        return self.focus is not None and math.dist(at, self.focus) > (_BUSY_NEAR if self.busy else _NEAR)

    def _is_tumbling(self) -> bool:
        return any(self.now < tumble.born + tumble.life for tumble in self._tumbles)

    def _directions(self, count: int, reach: float) -> list[Point]:
        first = self._random.uniform(0, math.tau)
        throws = [(first + n * math.tau / count, reach * self._random.uniform(0.6, 1)) for n in range(count)]
        return [(math.cos(angle) * length, math.sin(angle) * length) for angle, length in throws]

    def _newest(self, queue: deque[Queued]) -> Iterable[Queued]:
        return list(queue)[-((queue.maxlen or 0) // 3) :] if self.low_detail else queue

    def _draw_shapes(self, shapes: deque[Drawn], surface: pygame.Surface, sprites: SpriteCache) -> None:
        while shapes and self.now >= shapes[0].born + shapes[0].life:
            shapes.popleft()
        for shape in self._newest(shapes) if shapes else ():
            if self.now < shape.born + shape.life:
                shape.draw(surface, self._camera, sprites, self.now - shape.born)

    def _placed(self, particles: deque[_Particle], sprites: SpriteCache) -> list[Blit]:
        while particles and self.now >= particles[0].born + particles[0].life:
            particles.popleft()
        blits, now, place = [], self.now, self._camera.place
        for particle in self._newest(particles):
            progress = (now - particle.born) / particle.life
            if 0 <= progress < 1:
                size = particle.sizes[int(progress * len(particle.sizes))]
                if size != particle.size or not particle.sprite:
                    # One that stays put is the heart of its effect, and must not wait for the budget.
                    find = sprites.optional_item if particle.dx or self.low_detail else sprites.item
                    particle.size, particle.sprite = size, find(particle.name, particle.colour, size)
                if sprite := particle.sprite:
                    left, hop = 1 - progress, particle.hop
                    eased = 1 - left * left * (0.7 if hop else 1)
                    x, y = particle.x + particle.dx * eased, particle.y + particle.dy * eased
                    blits.append(place(sprite, x, y - hop * 4 * progress * left))
        return blits


def _raised(camera: Camera, x: float, y: float) -> pygame.Vector2:
    return pygame.Vector2(camera.to_screen(x, y)) - (0, CHEST * camera.scale)


def _thrown(start: Point, angle: float, progress: float) -> Point:
    distance = 2.2 * progress * (2 - progress)
    return start[0] + math.cos(angle) * distance, start[1] + math.sin(angle) * distance


def _comet(
    surface: pygame.Surface,
    tail: pygame.Vector2,
    head: pygame.Vector2,
    width: float,
    colour: Colour,
    smooth: bool = True,
) -> None:
    """A bright dart, `width` pixels to each side near its head and pointed at its tail."""
    length = head.distance_to(tail)
    if length < 2 or width < 1:
        return
    forward = (head - tail) / length
    shoulder = head - forward * min(width * 1.6, length / 2)
    aside = forward.rotate(90) * width
    for share, fill in ((1, lit(colour, 0.15)), (0.45, WHITE)):
        tip = shoulder.lerp(tail, 0.5 + share / 2)
        corners = tip, shoulder + aside * share, head, shoulder - aside * share
        pygame.draw.polygon(surface, fill, corners)
        if smooth and share == 1:
            pygame.gfxdraw.aapolygon(surface, corners, shaded(colour, 0.45))
