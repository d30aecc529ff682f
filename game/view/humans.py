"""The fighters on the screen: `CtrlHuman` is the player's own, and `SyncHuman` is everyone else."""

import math
from dataclasses import dataclass, field
from operator import itemgetter

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.player import Player
from game.client.world import ClientWorld
from game.sim.combat.effects import EFFECTS
from game.sim.units import RADIUS, Point
from game.view import palette
from game.view.art.arena_art import ArenaArt
from game.view.art.effects import POP, Effects, Streak
from game.view.art.figures import Figure, LowDetailFigure, Skin, pose_figure
from game.view.art.poses import FRAMES, HEIGHT, KEY_FRAMES, MOODS, Mood, Move, layout
from game.view.art.rig import facing_of
from game.view.art.sheets import Blit, Sprite, compose
from game.view.art.tags import BAR_LIFT, BAR_STEPS, BAR_WIDTH
from game.view.camera import TILT, Camera
from game.view.input.bindings import Action, Bindings
from game.view.palette import Colour
from game.view.text.fighter_names import fighter_name
from game.view.text.language import language

STEER_INTERVAL = 0.1  # seconds between orders while the walk button is held
_HOLD = 0.2  # seconds; a shorter press is a click, and gives one order
_STRIDE = 2.1  # units walked in a full cycle of both feet
_STRIKE, _STRIKE_SHARE = 0.15, 0.4  # however long an attack lasts, this share of it takes these seconds
_REEL = 0.28
_FLASH = 0.08
_DRAIN_PAUSE, _DRAIN_RATE = 0.3, 24  # seconds, and bar steps a second
_LOW_DETAIL_BAR_TIME = 1.0  # seconds
_DROP = 0.18  # seconds in which a fighter falls into the arena


@dataclass(slots=True)
class DrawContext:
    """What all the humans on one stage share."""

    world: ClientWorld
    camera: Camera
    effects: Effects
    art: ArenaArt
    flashes: bool = True
    zoomed_out: bool = False  # the room is so full that the view is zoomed out


@dataclass(slots=True)
class Layers:
    """One frame's pictures, from the ground upwards."""

    ground: list[Blit] = field(default_factory=list)
    standing: list[tuple[float, list[Blit]]] = field(default_factory=list)  # each with its world y
    labels: list[Blit] = field(default_factory=list)

    def upright(self) -> list[Blit]:
        """All that stands, from the back to the front."""
        return [blit for _, blits in sorted(self.standing, key=itemgetter(0)) for blit in blits]


class BaseHuman(pygame.sprite.Sprite):
    """Animates one fighter. It is drawn in parts, between the walls, so it has no single `image`."""

    def __init__(self, fighter: DrawnFighter, context: DrawContext) -> None:
        super().__init__()
        self.fighter = fighter
        self.move = Move.IDLE
        self._context = context
        self._progress = 0.0
        self._facing, self._mood = facing_of(fighter.facing), Mood.CALM
        self._skin = self._choose_skin()
        self._gesture = Move.IDLE
        self._gesture_start = self._gesture_end = 0.0
        self._aim = 0.0
        self._hit_at = self._spawned_at = -math.inf
        self._blow = math.pi / 2  # the direction of the last hit taken
        self._steps = 0.0
        self._bar_before = 0  # in steps, before the last hit
        self._streak: Streak | None = None
        self._figure: Figure | None = None
        self._low_detail: LowDetailFigure | None = None
        self._low_detail_pose: object = None
        self._name: Sprite | None = None
        self._name_language = language()
        self._name_colour = palette.WHITE

    @property
    def allegiance(self) -> Colour:
        """The colour of its health bar."""
        raise NotImplementedError

    def clear_sprites(self) -> None:
        """Forgets pictures that were made for another scale."""
        self._figure = self._name = self._low_detail = self._low_detail_pose = None

    def react(self, event: events.Event) -> None:
        """Shows something that this fighter did, or that was done to it."""
        effects, rules = self._context.effects, self._context.world.rules
        here, colour = (self.fighter.x, self.fighter.y), self._skin.colour
        match event:
            case events.WindUp():
                self._start(Move.WIND_UP, rules.wind_up + _STRIKE, event.angle)
            case events.Attack():
                self._start(Move.ATTACK, max(0.7 * min(rules.attack_time, 1.5), 2 * _STRIKE), event.angle)
                tint = palette.VIOLET if event.piercing else colour
                own = self.fighter is self._context.world.me
                effects.wave(
                    here, event.angle, min(event.reach, rules.attack_range), tint, event.piercing, own
                )
            case events.Dash():
                self._start(
                    Move.DASH, rules.dash_time + 0.06, math.atan2(event.y - here[1], event.x - here[0])
                )
                self._streak = effects.streak(here, colour)
            case events.Hit():
                self._take(event)
            case events.KnockOut():
                effects.knock_out(self._limp_figure(), here, self._blow)
            case events.Spawned():
                self._spawned_at, self._gesture_end = effects.now, 0
                self._skin = self._choose_skin()
                effects.hoop(here, colour)
                effects.dust(here, count=5, reach=1)
            case events.PickedUp():
                tint = EFFECTS[event.pickup.kind].colour
                effects.hoop(here, tint)
                effects.scatter("spark", tint, here, count=7, reach=1.4, life=0.5)

    def update(self, dt: float) -> None:
        fighter, context = self.fighter, self._context
        now = context.effects.now
        if fighter.team != self._skin.team:
            self._skin = self._choose_skin()
        if self._streak:
            self._streak.head, self._streak.fed = (fighter.x, fighter.y), now
            if not fighter.dashing:
                self._streak = None
        angle = fighter.facing
        if now < self._gesture_end and not (fighter.walking and now > self._gesture_start + 1.5 * _STRIKE):
            self.move, self._progress, angle = self._gesture, self._gesture_progress(now), self._aim
        elif fighter.walking:
            self._stride(dt)
        elif fighter.state.side == context.world.winner:
            self.move, self._progress, angle = Move.CHEER, now * 1.8 % 1, math.pi / 2
        else:
            self.move, self._progress = Move.IDLE, (now * 1.1 + fighter.id * 0.37) % 1
        self._facing = facing_of(angle)
        self._mood = Mood.FLASH if now < self._hit_at + _FLASH and context.flashes else MOODS[self.move]

    def paint(self, layers: Layers, labelled: bool) -> None:
        fighter, context, move = self.fighter, self._context, self.move
        art, now = context.art, context.effects.now
        scale, facing, mood = art.sprites.scale, self._facing, self._mood
        # Until a new outfit is ready, the last one does for a frame or two.
        self._figure = art.figures.figure(self._skin, facing, mood) or self._figure
        if not self._figure:
            return
        x, y = context.camera.to_screen(fighter.x, fighter.y)
        layers.ground.append(art.tags.shadow.at(x, y))
        self._paint_ring(layers, x, y)
        if (falling := 1 - (now - self._spawned_at) / _DROP) > 0:
            y -= round(falling * (2 - falling) * 1.6 * scale)
        figure = pose_figure(self._figure, layout(move, int(self._progress * FRAMES), facing, scale), x, y)
        powered = self._is_powered()
        if powered:
            self._paint_powers(figure, x, y)
        layers.standing.append((fighter.y, figure))
        if labelled:
            self._paint_label(layers.labels, x, y, powered)

    def paint_low_detail(self, layers: Layers, labelled: bool) -> None:
        """Plainer, since a crowd's names and rings would hide it. Health shows only after a hit."""
        fighter, context = self.fighter, self._context
        art, frames = context.art, KEY_FRAMES[self.move]
        pose = self._skin, self._facing, self._mood, self.move, frames[int(self._progress * len(frames))]
        if pose != self._low_detail_pose and (low_detail := art.figures.low_detail(*pose)):
            self._low_detail, self._low_detail_pose = low_detail, pose
        if not self._low_detail:
            return
        x, y = context.camera.to_screen(fighter.x, fighter.y)
        figure = [(picture, (x + left, y + top)) for picture, left, top in self._low_detail]
        if self._is_powered():
            self._paint_powers(figure, x, y)
        if not context.zoomed_out:
            layers.ground.append(art.tags.shadow.at(x, y))
        layers.standing.append((fighter.y, figure))
        if self._skin.team:
            self._paint_ring(layers, x, y)
        if labelled and context.effects.now < self._hit_at + _LOW_DETAIL_BAR_TIME:
            layers.labels.append(self._bar().at(x, y))

    def _is_powered(self) -> bool:
        time = self.fighter.time
        return any(time < end for _, end in self.fighter.state.effects.values())

    def _bar(self) -> Sprite:
        context = self._context
        full = min(math.ceil(self.fighter.hp * BAR_STEPS / context.world.rules.health), BAR_STEPS)
        draining = (
            self._bar_before - max(0.0, context.effects.now - self._hit_at - _DRAIN_PAUSE) * _DRAIN_RATE
        )
        shown = full if context.effects.low_detail else int(max(full, draining))
        return context.art.tags.bar(full, shown, self.allegiance)

    def _choose_skin(self) -> Skin:
        fighter = self.fighter
        return Skin(fighter.look, palette.fighter_colour(fighter.colour, fighter.team), fighter.team)

    def _start(self, gesture: Move, seconds: float, angle: float) -> None:
        self._gesture, self._aim = gesture, angle
        self._gesture_start = self._context.effects.now
        self._gesture_end = self._gesture_start + seconds

    def _gesture_progress(self, now: float) -> float:
        age, length = now - self._gesture_start, self._gesture_end - self._gesture_start
        if self._gesture is not Move.ATTACK:
            return age / length
        if age < _STRIKE:
            return _STRIKE_SHARE * age / _STRIKE
        return _STRIKE_SHARE + (1 - _STRIKE_SHARE) * (age - _STRIKE) / (length - _STRIKE)

    def _stride(self, dt: float) -> None:
        fighter, rules = self.fighter, self._context.world.rules
        pace = math.prod(factor for _, end, factor in fighter.state.paces(rules) if fighter.time < end)
        hasty = pace > 1
        before = self._steps
        # A slow walk takes shorter steps, or it would look like slow motion.
        self._steps += dt * max(rules.walk_speed / _STRIDE, 1.9) * pace
        self.move, self._progress = Move.WALK, self._steps % 1
        if self._context.effects.low_detail:
            return
        if int(self._steps * 2) != int(before * 2):
            self._context.effects.dust((fighter.x, fighter.y))
        if hasty and int(self._steps * 5) != int(before * 5):
            self._context.effects.scatter("spark", palette.GOLD, (fighter.x, fighter.y + 0.3), reach=0.4)

    def _take(self, hit: events.Hit) -> None:
        fighter, effects = self.fighter, self._context.effects
        here = fighter.x, fighter.y
        if hit.by:
            self._blow = math.atan2(fighter.y - hit.by.y, fighter.x - hit.by.x)
        if not hit.damage:
            effects.impact(here, palette.CYAN)
            effects.hoop(here, palette.CYAN)
            return
        self._hit_at = effects.now
        self._bar_before = min(
            (fighter.hp + hit.damage) * BAR_STEPS // self._context.world.rules.health, BAR_STEPS
        )
        me = self._context.world.me
        if hit.by:
            self._start(Move.HURT, _REEL, self._blow + math.pi)
            effects.impact(
                (here[0] - math.cos(self._blow) * 0.45, here[1] - math.sin(self._blow) * 0.45), palette.ORANGE
            )
        else:
            effects.scatter("puff", palette.VIOLET, here, count=3, reach=0.8, sizes=POP)
        tint = palette.RED if fighter is me else palette.GOLD if me and hit.by is me else palette.WHITE
        if tint is not palette.WHITE or not effects.low_detail:
            effects.number(f"-{hit.damage}", tint, here, -math.cos(self._blow))

    def _limp_figure(self) -> Sprite | None:
        art = self._context.art
        outfit = art.figures.figure(self._skin, 2, Mood.OUT) or self._figure
        return (
            compose(pose_figure(outfit, layout(Move.HURT, 0, 2, art.sprites.scale), 0, 0)) if outfit else None
        )

    def _paint_ring(self, layers: Layers, x: int, y: int) -> None:
        ring = self._context.art.sprites.item(f"ring-{self._skin.team}", self.allegiance)
        layers.ground.append(ring.at(x, y))

    def _paint_powers(self, figure: list[Blit], x: int, y: int) -> None:
        fighter, now, sprites = self.fighter, self._context.effects.now, self._context.art.sprites
        middle = y - round(0.6 * sprites.scale)
        if fighter.protected or fighter.shield:
            tint = palette.GOLD if fighter.protected else palette.CYAN
            figure.append(sprites.item("bubble", tint, 1.08 if now * 3 % 1 < 0.5 else 1.12).at(x, middle))
        if fighter.pierce:
            for third in range(3):
                angle = now * 5 + third * math.tau / 3
                across, near = math.cos(angle) * 0.66 * sprites.scale, math.sin(angle) * 0.3 * sprites.scale
                spark = sprites.item("spark", palette.VIOLET).at(
                    x + round(across), middle + round(near * 1.2)
                )
                figure.insert(len(figure) if near > 0 else 0, spark)

    def _paint_label(self, labels: list[Blit], x: int, y: int, powered: bool) -> None:
        fighter, art, colour = self.fighter, self._context.art, self.allegiance
        labels.append(self._bar().at(x, y))
        if not self._name or colour is not self._name_colour or language() != self._name_language:
            tint = palette.WHITE if colour is palette.ENEMY else palette.lit(colour, 0.6)
            self._name, self._name_colour = art.tags.name(fighter_name(fighter), tint), colour
            self._name_language = language()
        if self._name:
            labels.append(self._name.at(x, y))
        if powered or self._skin.team:
            scale = art.sprites.scale
            y -= round(BAR_LIFT * scale)
            if self._skin.team:
                labels.append(
                    art.sprites.item(f"badge-{self._skin.team}").at(x - round(BAR_WIDTH * 0.6 * scale), y)
                )
            powers = [name for name in fighter.effects if EFFECTS[name].tile]
            for place, kind in enumerate(powers):
                labels.append(
                    art.sprites.item(kind, zoom=0.42).at(
                        x + round((BAR_WIDTH * 0.68 + place * 0.3) * scale), y
                    )
                )


class SyncHuman(BaseHuman):
    """Someone else, shown in the server's recent past."""

    @property
    def allegiance(self) -> Colour:
        return palette.TEAM_COLOURS.get(self.fighter.team, palette.ENEMY)


class CtrlHuman(BaseHuman):
    """The player's own fighter: turns input into orders, and shows their predicted outcome."""

    def __init__(
        self, fighter: DrawnFighter, context: DrawContext, player: Player, bindings: Bindings
    ) -> None:
        super().__init__(fighter, context)
        self._player, self._bindings = player, bindings
        self._cursor = pygame.mouse.get_pos()
        self._steer_in = math.inf

    @property
    def allegiance(self) -> Colour:
        return palette.YOU

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._cursor = event.pos
        match self._bindings.pressed(event):
            case Action.WALK:
                self._player.move_to(*self._under_cursor())
                self._steer_in = _HOLD
            case Action.ATTACK:
                self._player.attack(*self.aim()[0])
            case Action.DASH:
                self._player.dash(*self._under_cursor())

    def let_go(self) -> None:
        """For as long as a menu or the chat has the input."""
        self._steer_in = math.inf
        self._cursor = pygame.mouse.get_pos()

    def aim(self) -> tuple[Point, bool]:
        """Where an attack would go, and whether the cursor is on an enemy.

        A figure stands taller than the circle that can be hit, so pointing at its head means that circle.
        """
        spot = x, y = self._under_cursor()
        side = self.fighter.state.side
        enemies = [
            (other.x, other.y)
            for other in self._context.world.fighters.values()
            if abs(other.x - x) < RADIUS and -RADIUS < other.y - y < HEIGHT / TILT
            if other.alive and other.state.side != side
        ]
        return min(enemies, key=lambda enemy: math.dist(enemy, spot), default=spot), bool(enemies)

    def update(self, dt: float) -> None:
        self._steer_in = self._steer_in - dt if self._bindings.held(Action.WALK) else math.inf
        if self._steer_in <= 0:
            self._steer_in = STEER_INTERVAL
            goal = self._under_cursor()
            if math.dist(goal, (self.fighter.x, self.fighter.y)) > RADIUS:  # or it would spin on the spot
                self._player.move_to(*goal)
        super().update(dt)

    def _under_cursor(self) -> Point:
        return self._context.camera.to_world(self._cursor)

    def _paint_ring(self, layers: Layers, x: int, y: int) -> None:
        sprites = self._context.art.sprites
        layers.ground.append(sprites.item("ring-you").at(x, y))
        if team := self.fighter.team:
            layers.ground.append(sprites.item(f"ring-{team}", palette.TEAM_COLOURS[team]).at(x, y))

    def _paint_label(self, labels: list[Blit], x: int, y: int, powered: bool) -> None:
        super()._paint_label(labels, x, y, powered)
        sprites = self._context.art.sprites
        bob = abs(math.sin(self._context.effects.now * 4)) * 0.1
        above = self._name.top if self._name else -round(BAR_LIFT * sprites.scale)
        labels.append(
            sprites.item("you", zoom=2.2 if self._context.effects.low_detail else 1.3).at(
                x, y + above - round(bob * sprites.scale)
            )
        )
