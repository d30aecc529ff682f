"""Sumo's cracks, the trail of a launch, the blast of a ring-out, and its words."""

import math
from dataclasses import dataclass

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.arena.crumbling import crumbling
from game.sim.facts import Cause
from game.sim.modes.sumo import cracked_rings, is_falling
from game.sim.units import Point, milliseconds
from game.view import palette
from game.view.art.effects import CHEST, POP, Shape
from game.view.art.pen import ScreenPen
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT, Camera
from game.view.hud.cards import Gui
from game.view.hud.mode_cards import lay_hint
from game.view.humans.context import DrawContext, Layers
from game.view.input.bindings import Bindings
from game.view.modes.base import Banner, ModeView, Pointer
from game.view.text.language import _
from game.view.text.names import fighter_name

_LEAN, _MOST_LEAN = 0.5, 3.5  # of the camera: a share of the way to the middle, and at most so many units
_FALL_SHOWN = 600  # ms
_STAGES = 3  # of a crack
_TREMBLE = 0.035  # units, in the last stage
_PUFF_GAP = 0.7  # units between the puffs of a trail
_PUFF_SIZES = (1.4, 1.4, 1, 0.8, 0.6, 0.4)
_RAYS = ((-0.3, 0.6), (0.3, 0.6), (0, 1))  # of a blast: the turn, and the share of its length


@dataclass(slots=True)
class _Trail(Shape):
    """A comet's tail, which follows the fighter for as long as it flies."""

    life = 0.3
    start: Point
    head: Point
    colour: palette.Colour
    puffs: int = 0

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        pen, left = ScreenPen(surface, camera, sprites, age), 1 - age / self.life
        angle = math.atan2(self.start[1] - self.head[1], self.start[0] - self.head[0])
        _flare(pen, self.head, angle, math.dist(self.start, self.head) * left, 0.42 * left, self.colour)


@dataclass(slots=True)
class _Blast(Shape):
    """Rays that shoot back over the platform from where someone went over."""

    life = 0.45
    at: Point
    angle: float
    colour: palette.Colour

    def draw(self, surface: pygame.Surface, camera: Camera, sprites: SpriteCache, age: float) -> None:
        pen, share = ScreenPen(surface, camera, sprites, age), age / self.life
        length, width = 7 * min(0.3 + 5 * share, 1), 0.75 * (1 - share**2)
        for turn, size in _RAYS:
            _flare(pen, self.at, self.angle + turn, length * size, width * size, self.colour)


def _flare(
    pen: ScreenPen, at: Point, angle: float, length: float, width: float, colour: palette.Colour
) -> None:
    for share, fill in ((1, colour), (0.45, palette.WHITE)):
        wide, shoulder = width * share, min(2 * width, length / 3)
        outline = (0, 0), (shoulder, wide), (length * (0.5 + share / 2), 0), (shoulder, -wide)
        pen.fill(pen.place(outline, *at, angle, lift=CHEST), fill)


class SumoView(ModeView):
    def __init__(self, world: ClientWorld, bindings: Bindings | None = None) -> None:
        super().__init__(world, bindings)
        self._trails: dict[DrawnFighter, _Trail] = {}
        self._prompted = 0  # the end of the last flight in which the player was told to dash

    def react(self, event: events.Event, context: DrawContext) -> None:
        effects = context.effects
        match event:
            case events.Launched(fighter):
                here, colour = (fighter.x, fighter.y), palette.percent_colour(max(fighter.percent, 50))
                trail = self._trails[fighter] = _Trail(effects.now, here, here, colour)
                effects.add_below(trail)
                effects.ring(here, colour, min(event.distance / 4, 2.6))
                effects.scatter("burst", colour, here, sizes=(1, 1.6, 1.6, 1, 0.6), life=0.2)
            case events.KnockOut(fighter, by, Cause.FALL) if by:
                colour = palette.fighter_colour(fighter.colour, fighter.team)
                x, y = self._middle(fighter)
                angle = math.atan2(y - fighter.y, x - fighter.x)
                effects.add_above(_Blast(effects.now, (fighter.x, fighter.y), angle, colour))
            case events.Announced("recovered", fighter) if fighter:
                effects.scatter("spark", palette.CYAN, (fighter.x, fighter.y), count=6, reach=1.4, sizes=POP)
                effects.call_out(_("Recovered!"), palette.CYAN, fighter, 0.48, 0.8)

    def draw_ground(self, pen: ScreenPen) -> None:
        arena, camera = self.world.arena.base, pen.camera
        for ring, growth in self._cracks():
            stage = int(growth * _STAGES)
            turns = [pen.sprites.item(f"crack-{stage}", degrees=90 * n, squash=TILT) for n in range(4)]
            sway = _TREMBLE * math.sin(pen.now * 55) if stage == _STAGES - 1 else 0
            pen.surface.fblits(
                [
                    turns[hash(tile) % 1009 % 4].at(*camera.to_screen(at[0] + sway, at[1]))
                    for tile in crumbling(arena).rings[ring]
                    if camera.sees(*(at := arena.centre(tile)))
                ]
            )

    def paint(self, layers: Layers, context: DrawContext) -> None:
        effects, me = context.effects, self.world.me
        for fighter, trail in list(self._trails.items()):
            trail.head, trail.born = (fighter.x, fighter.y), effects.now
            if trail.puffs < (puffs := int(math.dist(trail.start, trail.head) / _PUFF_GAP)):
                trail.puffs = puffs
                effects.scatter("puff", palette.PAPER, trail.head, reach=0.3, life=0.6, sizes=_PUFF_SIZES)
            if not (fighter.alive and fighter.knocked and fighter.id in self.world.fighters):
                del self._trails[fighter]
        early = milliseconds(self.world.rules.early_click)  # a dash that is ordered so soon is kept
        if (
            me
            and (reels_until := me.state.ends("reeling")) != self._prompted
            and reels_until - early <= me.time
        ):
            self._prompted = reels_until
            if not me.dash_cooldown and is_falling(self.world.latest, me.state, int(me.time)):
                effects.call_out(_("Dash!"), palette.CYAN, me, 0.66, 0.65)

    def camera_offset(self, subject: DrawnFighter) -> Point:
        """Toward the middle, where the others are. After a fall, the camera goes all the way back."""
        x, y = self._middle(subject)
        x, y = x - subject.x, y - subject.y
        is_gone = not subject.alive and subject.time > subject.state.died_at + _FALL_SHOWN
        share = 1 if is_gone else min(_LEAN, _MOST_LEAN / max(math.hypot(x, y), 1))
        return x * share, y * share

    def lay_out(self, gui: Gui, subject: DrawnFighter | None) -> None:
        arena = self.world.arena.base
        if not (subject and subject.alive and subject is self.world.me):
            return
        plan = crumbling(arena)
        ring = plan.ring_of.get(arena.tile_at(subject.x, subject.y))
        if ring in dict(self._cracks()) and ring != len(plan.rings) - 1:
            lay_hint(gui, _("Get off the cracks!"), palette.RED)

    def banner(self, news: events.Announced) -> Banner | None:
        match news:
            case events.Announced("cracking", number=0):
                return Banner(_("The last ground is going! The lowest percentage wins"), palette.RED)
            case events.Announced("cracking", number=left) if (
                left == len(crumbling(self.world.arena.base).rings) - 1
            ):
                return Banner(_("The edge is crumbling!"), palette.ORANGE)
            case events.Announced("last-two"):
                return Banner(_("Two are left!"), palette.GOLD, loud=True)
            case events.Announced("fell-together", winner, percent) if winner:
                words = _("All fell together: {name} was the least hurt, at {percent}%")
                return Banner(words.format(name=fighter_name(winner), percent=percent), palette.GOLD)
        return None

    def pointers(self, subject: DrawnFighter | None) -> list[Pointer]:
        """While there are cracks, the ground that will be left."""
        rings = crumbling(self.world.arena.base).rings
        for ring, _growth in self._cracks()[-1:]:
            if left := sum(map(len, rings[ring + 1 :])):
                return [
                    Pointer(*self._middle(subject), palette.ORANGE, "platform", math.sqrt(left / math.pi))
                ]
        return []

    def _cracks(self) -> list[tuple[int, float]]:
        """At the player's own instant, like all else to avoid. They last until the ground has gone."""
        world = self.world
        cracks = dict(cracked_rings(world.sim, world.own_time))
        rings = crumbling(world.arena.base).rings
        for ring, _growth in cracked_rings(world.sim, world.time):
            if not world.arena.is_pit(*world.arena.centre(rings[ring][0])):
                cracks.setdefault(ring, 0.99)
        return sorted(cracks.items())

    def _middle(self, near: DrawnFighter | None) -> Point:
        return crumbling(self.world.arena.base).middle((near.x, near.y) if near else (0, 0))
