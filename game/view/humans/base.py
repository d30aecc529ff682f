"""A fighter's sprite, which shows its state and reacts to its events.

Its pictures are chosen when its animation steps, which the fighters do in turns. A frame only places them.
"""

import math
from typing import NamedTuple

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.sim.combat.effects import EFFECTS
from game.sim.facts import SPRING_TIME, Cause, Phase
from game.view import palette
from game.view.art import markers, outlines
from game.view.art.effects import POP, Streak
from game.view.art.figures import Skin
from game.view.art.poses import PLAIN, Clip, Mood, Move
from game.view.art.sheets import Figure, blits_of, compose, moved
from game.view.art.skeleton import Layout, Part, layout
from game.view.camera import TILT
from game.view.humans.animation import STRIKE, Animator
from game.view.humans.context import DrawContext, Layers
from game.view.humans.nameplate import Nameplate
from game.view.terrain import falls

_REEL, _FLASH, _LOW_DETAIL_BAR_TIME = 0.28, 0.08, 1.0  # seconds after a hit
_FLURRY = 0.4  # seconds; hits closer than this add up in one number
_DROP = 0.18  # seconds in which a fighter falls into the arena
_BLOCK, _PARRY = 0.16, 0.3  # seconds
_SHUDDER, _SHUDDER_REACH = 0.1, 0.07  # seconds and units, after a hit
_SUBJECT_FORWARD = 0.5  # units; so that those who crowd onto the player's spot do not bury it
_CROWD_STEP = 1 / 20  # seconds between the steps of another's animation, in a crowd
_CROWD_FRAMES, _LONGEST_STEP = 7, 1 / 7  # frames between steps far off in a crowd, and seconds at most
_NEAR = 5.0  # units from the fighter in view
_AFTERIMAGE = 0.95  # units behind a dash


class _Sprites(NamedTuple):
    """All that is drawn of a fighter, by layer, about its position."""

    ground: Figure
    standing: Figure
    labels: Figure
    lift: int = 0  # pixels by which all but the ground are raised


_NOTHING = _Sprites([], [], [])


class BaseHuman(pygame.sprite.Sprite):
    """It is drawn in parts, sorted by depth among the walls, so it has no single `image`."""

    def __init__(self, fighter: DrawnFighter, context: DrawContext) -> None:
        super().__init__()
        self.fighter, self._context = fighter, context
        self.animator, self._nameplate = Animator(), Nameplate(fighter, context)
        self._skin, self._mood = self._choose_skin(), Mood.CALM
        self._spawned_at = self._hit_at = -math.inf
        self._blow = math.pi / 2  # the direction of the last hit taken
        self._flurry: dict[palette.Colour, int] = {}  # its damage so far, by the colour of its number
        self._streak: Streak | None = None
        self.effects: list[str] = []  # the names of those that are not over
        self._stepped_at, self._due = context.effects.now, -math.inf  # of its animation
        self._drop = 0.0  # units that it has yet to fall into the arena
        self._is_buried = False  # as its sprites show it
        self.clear_sprites()

    @property
    def allegiance(self) -> palette.Colour:
        """The colour of its health bar."""
        return palette.TEAM_COLOURS.get(self.fighter.team, palette.ENEMY)

    @property
    def depth(self) -> float:
        """Whoever has more is drawn in front."""
        forward = _SUBJECT_FORWARD if self.fighter is self._context.subject else 0
        return self.fighter.y + self.animator.height + forward

    def clear_sprites(self) -> None:
        """Forgets pictures that were made for another scale."""
        self._figure: Figure = []
        self._low_detail: Figure = []
        self._posed: object = None  # what `_figure` shows, unless it is a stand-in
        self._sprites: _Sprites | None = None  # these two last until the next step
        self._crowd_sprites: _Sprites | None = None

    def react(self, event: events.Event) -> None:
        """Shows something that this fighter did, or that was done to it."""
        effects, world, play = self._context.effects, self._context.world, self.animator.play
        here, colour = (self.fighter.x, self.fighter.y), self._skin.colour
        rules, now = world.rules, effects.now
        if not effects.low_detail:  # a crowd's events come in bursts, and can wait for their turns
            self._due = now
        match event:
            case events.WindUp(ability=None):
                play(Move.WIND_UP, now, rules.wind_up + STRIKE, event.angle)
            case events.Attack(ability=None):
                play(Move.ATTACK, now, max(0.7 * min(rules.attack_time, 1.5), 2 * STRIKE), event.angle)
                tint = palette.VIOLET if event.piercing else colour
                reach = min(event.reach, rules.attack_range)
                effects.wave(here, event.angle, reach, tint, event.piercing, own=self.fighter is world.me)
            case events.Dash():
                play(Move.DASH, now, rules.dash_time + 0.06, math.atan2(event.y - here[1], event.x - here[0]))
                self._streak = effects.streak(here, colour)
            case events.Blocked():
                play(Move.BLOCK, now, _BLOCK, self.fighter.facing)
            case events.Parried():
                play(Move.PARRY, now, _PARRY, self.fighter.facing)
            case events.Hit() if event.cause is not Cause.FALL:
                self._show_hit(event)
            case events.KnockOut():
                limp = self._context.art.figures.limp(self._skin)
                if not limp and self._figure:
                    limp = compose(blits_of(self._figure, 0, 0))
                if event.cause is Cause.FALL:
                    falls.fighter(effects, world.arena, self.fighter, limp)
                else:
                    effects.knock_out(limp, here, self._blow)
            case events.Sprung():
                play(Move.CHEER, now, SPRING_TIME / 1000, math.atan2(event.y - here[1], event.x - here[0]))
            case events.Spawned():
                self._spawned_at, self._skin = now, self._choose_skin()
                play(Move.IDLE, now, 0, 0)
                effects.hoop(here, colour)
                effects.dust(here, count=5, reach=1)
            case events.PickedUp():
                tint = EFFECTS[event.pickup.kind].colour
                effects.hoop(here, tint)
                effects.scatter("spark", tint, here, count=7, reach=1.4, life=0.5)

    def update(self, dt: float) -> None:
        context, effects = self._context, self._context.effects
        has_turn = not effects.low_detail and context.turns.is_up(self.fighter.id)
        if has_turn or effects.now >= self._due or not dt:
            self._step()
            self._due = effects.now + self._wait(dt)

    def _wait(self, dt: float) -> float:
        """Seconds until its next step at the latest. In a crowd they differ, which spreads the steps."""
        fighter, subject, effects = self.fighter, self._context.subject, self._context.effects
        is_airborne = (self.animator.height or self._drop) and not effects.low_detail
        if fighter is subject or self._streak or is_airborne:
            return 0
        if not effects.low_detail:
            return _CROWD_STEP
        is_near = subject and math.hypot(fighter.x - subject.x, fighter.y - subject.y) < _NEAR
        # By the clock alone, a slow frame would give the next one more steps, and so make it slower still.
        step = _CROWD_STEP if is_near else min(max(_CROWD_STEP, _CROWD_FRAMES * dt), _LONGEST_STEP)
        return step * (0.7 + 0.4 * (fighter.id * 0.37 % 1))

    def _step(self) -> None:
        fighter, context, animator = self.fighter, self._context, self.animator
        effects, before = context.effects, animator.strides
        dt, self._stepped_at = effects.now - self._stepped_at, effects.now
        self._sprites = self._crowd_sprites = None
        self.effects = [name for name, (_, end) in fighter.state.effects.items() if fighter.time < end]
        skin, plain = self._skin, not context.world.rules.has_characters
        restyled = (fighter.team, fighter.look, fighter.colour) != (skin.team, skin.look, self._colour)
        if restyled or plain != (skin.build == PLAIN):
            self._skin = self._choose_skin()
        if self._streak:
            self._streak.head, self._streak.born = (fighter.x, fighter.y), effects.now
            if not fighter.dashing:
                self._streak = None
        animator.update(fighter, self._skin.build, context.world, effects.now, dt)
        flashing = context.flashes and effects.now < self._hit_at + _FLASH
        self._mood = Mood.FLASH if flashing else animator.mood
        falling = 1 - (effects.now - self._spawned_at) / _DROP
        self._drop = falling * (2 - falling) * 1.6 if falling > 0 else 0
        if effects.low_detail:
            return
        if int(animator.strides * 2) != int(before * 2):
            effects.dust((fighter.x, fighter.y))
        if animator.pace > 1 and int(animator.strides * 5) != int(before * 5):
            for effect in markers.active_effects(fighter):
                if effect.speed:
                    effects.scatter("spark", effect.colour, (fighter.x, fighter.y + 0.3), reach=0.4)

    def paint(self, layers: Layers, labelled: bool) -> None:
        if self._is_buried != (self.fighter.id in self._context.buried):
            self._is_buried, self._sprites = not self._is_buried, None
        sprites = self._sprites or self._dress(labelled)
        self._sprites = sprites if self._posed else None  # a stand-in is not kept
        if sprites.standing:
            x, y = self._place(sprites, layers)
            if labelled:
                self._nameplate.offer_name(x, y)

    def paint_low_detail(self, layers: Layers, labelled: bool) -> None:
        """For a crowd, which names and rings would hide. Health shows only after a hit."""
        sprites = self._crowd_sprites = self._crowd_sprites or self._dress_for_crowd(labelled)
        self._place(sprites, layers)

    def _place(self, sprites: _Sprites, layers: Layers) -> tuple[int, int]:
        """Returns the point that the labels are about. For so few sprites, plain loops are the quickest."""
        fighter, (ground, standing, labels, lift) = self.fighter, sprites
        x, y = self._context.camera.to_screen(fighter.x, fighter.y)
        for picture, left, top in ground:
            layers.ground.append((picture, (x + left, y + top)))
        y -= lift
        blits = []
        for picture, left, top in standing:
            blits.append((picture, (x + left, y + top)))
        layers.standing.append((self.depth, blits))
        if labels and fighter.id in self._context.rises:
            y -= (rise := self._context.rises[fighter.id])
            layers.tethers.append(self._context.art.tags.tether(rise, self.allegiance).at(x, y))
        for picture, left, top in labels:
            layers.labels.append((picture, (x + left, y + top)))
        return x, y

    def _dress(self, labelled: bool) -> _Sprites:
        art, now, animator = self._context.art, self._context.effects.now, self.animator
        scale = art.sprites.scale
        if not (ghosts := self._ghosts() if self.effects else []):
            self._pose_figure()
        if not self._figure or animator.vanished:
            return _NOTHING
        figure = ghosts or moved(self._figure, round(self._shudder(now) * scale), 0)
        return _Sprites(
            [art.tags.shadow, *self._rings()],
            markers.with_aura(figure, self.effects, art.sprites, now) if self.effects else figure,
            self._labels() if labelled else [],
            round((self._drop + animator.height) * scale),
        )

    def _dress_for_crowd(self, labelled: bool) -> _Sprites:
        animator, context = self.animator, self._context
        art, now = context.art, context.effects.now
        pose = self._skin, animator.facing, self._mood, animator.clip, animator.key_frame
        figure = art.figures.low_detail(*pose) or self._low_detail
        if self._mood is not Mood.FLASH:  # or it would stay white while the next pose is being made
            self._low_detail = figure
        if not figure or animator.vanished:
            return _NOTHING
        ground: Figure = [] if context.zoomed_out else [art.tags.shadow]
        was_hit = now < self._hit_at + _LOW_DETAIL_BAR_TIME
        return _Sprites(
            ground + self._rings() if self._skin.team else ground,
            markers.with_aura(figure, self.effects, art.sprites, now) if self.effects else figure,
            [self._nameplate.bar(self.allegiance)] if was_hit and labelled else [],
            round(animator.height * art.sprites.scale),
        )

    def _choose_skin(self) -> Skin:
        fighter, plain = self.fighter, not self._context.world.rules.has_characters
        self._colour: int = fighter.colour
        return Skin.of(fighter.look, fighter.colour, fighter.team, plain)

    def _pose_figure(self) -> None:
        """Until a new figure is ready, a calm one or the last one is drawn for a frame or two."""
        fighter, animator, skin = self.fighter, self.animator, self._skin
        # The feet keep walking under an attack or a guard, or the figure would slide.
        strides = (
            fighter.walking and skin.build != PLAIN and (animator.clip.style or animator.move is Move.GUARD)
        )
        stride, disarmed = animator.stride_frame if strides else None, fighter.id in self._context.disarmed
        wanted = skin, self._mood, animator.clip, animator.frame, animator.facing, stride, disarmed
        if wanted != self._posed:
            figures, pose = self._context.art.figures, self._pose(stride)
            figure = figures.figure(skin, self._mood, pose)
            self._posed = wanted if figure else None
            self._figure = figure or figures.figure(skin, Mood.CALM, pose) or self._figure

    def _pose(self, stride: int | None = None) -> Layout:
        animator, build, scale = self.animator, self._skin.build, self._context.art.sprites.scale
        pose = layout(build, animator.clip, animator.frame, animator.facing, scale)
        if stride is not None:
            walk = layout(build, Clip(Move.WALK), stride, animator.facing, scale)
            feet = (at for at in walk if at[0].part is Part.FOOT)
            pose = (*feet, *(at for at in pose if at[0].part is not Part.FOOT))
        if self.fighter.id in self._context.disarmed:
            pose = tuple(at for at in pose if at[0].part is not Part.RIGHT_WEAPON)
        return pose

    def _ghosts(self) -> Figure:
        """While attacks pass through it, the figure is see-through and leaves an afterimage."""
        fighter, context = self.fighter, self._context
        if not (self.animator.move is Move.DASH and fighter.state.is_under("dodge", fighter.time)):
            return []
        if not (ghost := context.art.figures.ghost(self._skin, self.animator.facing)):
            return []
        dx, dy = outlines.polar(_AFTERIMAGE * context.camera.scale, fighter.facing)
        return [ghost.moved(-round(dx), -round(dy * TILT)), ghost]

    def _shudder(self, now: float) -> float:
        """Units to one side. It shows a hit even on a fighter whose pose goes on."""
        age = now - self._hit_at
        if age >= _SHUDDER or self._skin.build == PLAIN:
            return 0
        return math.cos(age * 95) * _SHUDDER_REACH

    def _show_hit(self, hit: events.Hit) -> None:
        fighter, effects, me = self.fighter, self._context.effects, self._context.world.me
        here = x, y = fighter.x, fighter.y
        if hit.by:
            self._blow = math.atan2(y - hit.by.y, x - hit.by.x)
        warming_up = self._context.world.phase is Phase.LOBBY  # a hit is felt there, but has no number
        if not (hit.damage or warming_up):
            effects.impact(here, palette.CYAN)
            effects.hoop(here, palette.CYAN)
            return
        is_flurry, self._hit_at = effects.now < self._hit_at + _FLURRY, effects.now
        if hit.by:
            self.animator.play(Move.HURT, effects.now, _REEL, self._blow + math.pi)
            effects.impact((x - math.cos(self._blow) * 0.45, y - math.sin(self._blow) * 0.45), palette.ORANGE)
        elif hit.cause not in (Cause.BLAST, Cause.FIRE):
            effects.scatter("puff", palette.VIOLET, here, count=3, reach=0.8, sizes=POP)
        if warming_up:
            return
        self._nameplate.show_damage(hit.damage)
        self._flurry = self._flurry if is_flurry else {}
        tint = palette.RED if fighter is me else palette.GOLD if me and hit.by is me else palette.WHITE
        if tint is not palette.WHITE or not effects.low_detail:
            total = self._flurry[tint] = self._flurry.get(tint, 0) + hit.damage
            label = f"-{total}" if self._context.world.mode.has_health else f"+{total}%"
            effects.number(label, tint, here, -math.cos(self._blow), about=(fighter, tint))

    def _rings(self) -> Figure:
        return [self._context.art.sprites.item(f"ring-{self._skin.team}", self.allegiance)]

    def _labels(self) -> Figure:
        return self._nameplate.labels(self.allegiance, self.effects, self._skin if self._is_buried else None)


class SyncHuman(BaseHuman):
    """Another player's fighter, interpolated in the server's recent past."""
