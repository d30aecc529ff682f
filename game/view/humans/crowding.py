"""Keeps a pile of fighters readable. Nobody is moved: their bars give way, and the buried are found."""

import math
from collections.abc import Iterable

import pygame

from game.view.art.floating_words import lift_clear
from game.view.humans.context import DrawContext, NameTag

_GLIDE = 14  # units a second
_HOLD = 0.3  # seconds for which a bar stays up after it could come down, so that it does not bob
_HIGHEST = 5  # units; a taller stack would say nothing about who is where
# Units across and along the ground, within which a figure and its labels cover some of another figure.
_FIGURE_WIDTH, _FIGURE_DEPTH = 0.95, 2.6
_BURIED, _SEEN = 0.5, 0.36  # shares of a figure that are covered; the gap between them stops a flicker
_FACE_COMES, _FACE_GOES = 0.15, 0.3  # seconds for which a fighter must first be hidden, or be in sight

Standing = tuple[float, float, float, int]  # x, y, the depth at which it is drawn, and the fighter's id


def _buried_among(standing: Iterable[Standing], were_buried: set[int]) -> set[int]:
    """The ids of those who are mostly covered by others."""
    row, covered = sorted(standing), dict[int, float]()
    for index, (x, y, depth, id) in enumerate(row):
        for other_x, other_y, other_depth, other in row[index + 1 :]:
            if (across := 1 - (other_x - x) / _FIGURE_WIDTH) <= 0:
                break
            if (along := 1 - abs(other_y - y) / _FIGURE_DEPTH) > 0:
                back = id if (depth, id) < (other_depth, other) else other
                covered[back] = covered.get(back, 0) + across * along
    return {id for id, share in covered.items() if share > (_SEEN if id in were_buried else _BURIED)}


class BuriedFighters:
    """Finds who needs a face beside their bar. Someone who only passes behind another does not."""

    def __init__(self, context: DrawContext) -> None:
        self._context = context
        self._changes: dict[int, float] = {}  # when a face is due to come or go, by fighter

    def update(self, standing: Iterable[Standing], paused: bool) -> None:
        context, now = self._context, self._context.effects.now
        buried = _buried_among(standing, context.buried) - {context.world.my_id}  # who has an arrow
        self._changes = {
            id: self._changes.get(id, now + (_FACE_COMES if id in buried else _FACE_GOES))
            for id in buried ^ context.buried
        }
        for id in [id for id, due in self._changes.items() if paused or due <= now]:
            context.buried ^= {id}
            del self._changes[id]


class BarStack:
    """Health bars and percentages that would overlap glide up, each over those below it."""

    def __init__(self, context: DrawContext) -> None:
        self._context = context
        self._goals: dict[int, int] = {}  # the pixels by which each must rise, if any
        self._held: dict[int, float] = {}  # until when each keeps its height

    def update(self, first: int, dt: float) -> None:
        """The bar of the fighter `first` stays. Call it before `legible_names`. It shows a frame late."""
        context, old = self._context, self._context.rises
        if context.turns.is_up(1):
            self._choose_goals(first, paused=not dt)
        if not dt:  # as in a replay that is paused, where a glide would never end
            context.rises = self._goals
        elif self._goals != old:
            most, goals = math.ceil(_GLIDE * context.camera.scale * dt), self._goals
            context.rises = {
                id: rise
                for id in goals.keys() | old.keys()
                if (rise := min(max(goals.get(id, 0), old.get(id, 0) - most), old.get(id, 0) + most))
            }

    def _choose_goals(self, first: int, paused: bool) -> None:
        """In the order in which they are shown, so that bars do not swap as their fighters jostle."""
        context, now, goals, held = self._context, self._context.effects.now, self._goals, self._held
        self._goals, self._held = {}, {}
        taken: list[pygame.Rect] = []
        for id, _, name, bar in sorted(context.name_tags, key=lambda tag: _priority(tag, first)):
            box = bar.move(0, context.rises.get(id, 0))
            lift, until = lift_clear(box, taken), now + _HOLD
            if lift < goals.get(id, 0) and now < held[id] and not paused:
                kept = box.move(0, lift - goals[id])
                if kept.collidelist(taken) < 0:
                    box, lift, until = kept, goals[id], held[id]
            if lift:
                self._goals[id], self._held[id] = min(lift, _HIGHEST * context.camera.scale), until
            taken.append(box)
            if id == first == context.world.my_id:
                taken.append(arrow_in(name))


def arrow_in(name: pygame.Rect) -> pygame.Rect:
    """The player's arrow stands over their name, and takes its place while that is left out."""
    return name.inflate(name.height - name.width, 0)


def _priority(tag: NameTag, first: int) -> tuple[bool, int, int]:
    id, _, _, bar = tag
    return id != first, -bar.centery, id
