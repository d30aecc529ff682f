"""Draws a ClientWorld: the arena, the fighters and all that happens to them.

Drawing is in software, so the time per frame is bounded in two ways. New sprites are made within a frame
budget, and a crowd is drawn at a lower level of detail.
"""

import math
from collections.abc import Callable, Iterator
from itertools import chain

import pygame

from game.client import events
from game.client.player import Player
from game.client.world import ClientWorld
from game.sim.combat.characters import Slot
from game.sim.facts import Phase
from game.sim.units import Point
from game.view import palette
from game.view.art import aim, enemies, markers, status
from game.view.art.arena_art import ArenaArt
from game.view.art.effects import Effects
from game.view.art.pen import ScreenPen
from game.view.art.pit_mask import sparing_pits
from game.view.art.weather import Storm, draw_motes
from game.view.camera import Camera
from game.view.feedback import Feedback
from game.view.hazards import HazardPainter, picture_jobs
from game.view.hazards.walls import RaisedWalls
from game.view.humans import BaseHuman, CtrlHuman, SyncHuman
from game.view.humans.animation import layout_jobs
from game.view.humans.context import DrawContext, Fixtures, Layers
from game.view.humans.crowding import BarStack, BuriedFighters
from game.view.humans.enemy import EnemyHuman
from game.view.humans.nameplate import legible_names
from game.view.input.bindings import Bindings
from game.view.modes import mode_view
from game.view.terrain.painter import TerrainPainter
from game.view.turns import is_eventful

# Seconds of a frame that may go on making new pictures: without `prepare`, and when ground is missing.
BUDGET, LOADING_BUDGET = 0.0002, 0.004
REPAINT_BUDGET = 0.0015  # the same, when tiles have changed; between frames, if `prepare` is called
_COUNTDOWN_BUDGET = (
    0.003  # between frames, however slow the machine, so that the fight finds its pictures made
)
_STRETCH = 0.1  # seconds of loading between two frames of a menu
CROWD = 48  # fighters on the screen; more than this are drawn at low detail
_BUSY = 8  # fighters on the screen; with more, only the player's surroundings get every particle
FULL_ROOM = 96  # fighters in the room; more than this need a wider view
_LEAD = 0.26  # seconds of walking that the camera aims ahead
_MARKER_LINGER = 0.3  # seconds
_STEERING_GAP = 0.25  # seconds; orders closer than this move the marker without restarting it


class WorldView:
    def __init__(self, world: ClientWorld, size: tuple[int, int]) -> None:
        self.world = world
        self.camera = Camera(size, (world.arena.width, world.arena.height), world.rules.attack_range)
        self.humans: pygame.sprite.Group[BaseHuman] = pygame.sprite.Group()
        self.shake = self.flashes = self.labels = True
        self.listening = True  # False while a menu or the chat has the input
        self.ready = False  # the first frames of an arena go on making its pictures
        self.still = False  # whether the last update moved nothing
        self._sprites_made = self._prepared = False
        self._can_wait = False  # for `prepare`, since it was called after the last frame
        self._effects = Effects(self.camera)
        self._context = DrawContext(
            world, self.camera, self._effects, ArenaArt(world.arena.base, world.rules.pickups, self.camera)
        )
        self._storm = Storm(self.camera)
        self._terrain = TerrainPainter(self._context)
        self._feedback = Feedback(world, self._effects)
        self._jobs = self._picture_jobs()
        self._walls = RaisedWalls(self._effects)
        self._hazards = HazardPainter(world, self._context.turns)
        self._pickups = Fixtures(self._context, 0, self._paint_pickups)
        self._raised_walls = Fixtures(self._context, 2, self._paint_walls)
        self._bars, self._buried = BarStack(self._context), BuriedFighters(self._context)
        self._rules = world.rules
        self._mode = mode_view(world)
        self._by_id: dict[int, BaseHuman] = {}
        self._controls: tuple[Player, Bindings] | None = None
        self._followed: int | None = None
        self.free: Point | None = None  # where the camera was panned to, if it follows nobody
        self._dt = 0.0  # of the last update
        self._goal: Point | None = None
        self._clicked_at = self._ordered_at = -math.inf

    @property
    def followed(self) -> int | None:
        """The fighter that the camera was told to follow, while it is in the room."""
        return self._followed if self._followed in self.world.fighters else None

    @property
    def local(self) -> CtrlHuman | None:
        human = self._by_id.get(self.world.my_id)
        return human if isinstance(human, CtrlHuman) else None

    def control(self, player: Player, bindings: Bindings) -> None:
        """Makes the player's own fighter a CtrlHuman."""
        self._controls = player, bindings
        self._sync_humans()

    def handle(self, event: pygame.Event) -> None:
        if self.listening and self.local:
            self.local.handle(event)

    def follow(self, fighter_id: int | None) -> None:
        """None goes back to the player's own fighter, or else to the middle of the arena."""
        self._followed, self.free = fighter_id, None

    def pan(self, dx: float, dy: float) -> None:
        """Frees the camera, and moves it by so many units."""
        x, y = self.free or (self.camera.x, self.camera.y)
        self._followed, self.free = None, self.camera.within_bounds(x + dx, y + dy)

    def resize(self, size: tuple[int, int]) -> None:
        arena, context = self.world.arena.base, self._context
        self._rules, self._mode = self.world.rules, mode_view(self.world)
        context.zoomed_out = len(self.world.fighters) > FULL_ROOM
        self.camera.frame(size, (arena.width, arena.height), self._rules.attack_range, context.zoomed_out)
        self._storm, context.rises = Storm(self.camera), {}
        if not context.art.suits(arena, self._rules.pickups, self.camera):
            context.art = ArenaArt(arena, self._rules.pickups, self.camera, context.art)
            self.ready = self._sprites_made = False
            for human in self.humans:
                human.clear_sprites()
        self._jobs = self._picture_jobs()

    def update(self, dt: float, camera_dt: float | None = None) -> None:
        """Call once after each advance of the world, whose events it shows.

        `camera_dt` is the real time that has passed, where the world runs at another speed.
        """
        world, context = self.world, self._context
        overrun = len(world.fighters) > FULL_ROOM and not context.zoomed_out  # until the next match
        if overrun or world.arena.base is not context.art.arena or world.rules is not self._rules:
            self.resize(self.camera.size)
        # Turning ready a frame late leaves that frame free for the HUD, which then paints all its cards.
        self.ready = self._sprites_made
        self._can_wait, self._prepared = self._prepared, False
        context.art.sprites.set_budget(LOADING_BUDGET if not self.ready else 0 if self._can_wait else BUDGET)
        context.flashes = self._feedback.flashes = self.flashes
        context.subject = self._feedback.subject = world.fighters.get(self.followed or world.my_id)
        context.disarmed = {
            each.owner for each in world.projectiles if getattr(each.source.part, "returns", False)
        }
        me = world.me
        self._effects.focus = (me.x, me.y) if me and me.alive and world.rules.has_characters else None
        self._effects.now += dt
        self._dt = dt
        camera_dt = dt if camera_dt is None else camera_dt
        goes_on = dt and self.ready and not world.restarted
        context.turns.advance(camera_dt if goes_on else 0, self._effects.busy, is_eventful(world))
        self._sync_humans()
        for event in world.events:
            self._show(event)
        for id in self._by_id.keys() - world.fighters.keys():
            self._by_id.pop(id).kill()
        if self.local and not self.listening:
            self.local.let_go()
        self.humans.update(dt)
        self._feedback.update()
        self._walls.update(world.arena, dt)
        context.art.scenery.follow(world.arena)
        self.camera.shake(self._terrain.update() * self.shake)
        view = self.camera.view
        self._move_camera(camera_dt)
        self.still = self.ready and not (dt or context.art.scenery.is_stale()) and view == self.camera.view

    def draw(self, surface: pygame.Surface) -> None:
        art, effects, camera = self._context.art, self._effects, self.camera
        scenery, sprites = art.scenery, art.sprites
        if not self.ready:
            if not scenery.load():
                surface.fill(palette.NIGHT)
                return
        elif not scenery.is_painted() or (scenery.is_stale() and not self._can_wait):
            sprites.set_budget(REPAINT_BUDGET if scenery.is_painted() else LOADING_BUDGET)
            scenery.load()
            sprites.set_budget(0 if self._can_wait else BUDGET)
        sprites.screen = surface
        seen = self._humans_in_view()
        layers = self._paint_layers(seen)
        self._sprites_made = self._sprites_made or sprites.has_time

        pen = ScreenPen(surface, camera, sprites, effects.now)
        self._hazards.arrange(pen, effects.low_detail)
        scenery.draw_ground(surface)
        self._mode.draw_ground(pen)
        self._terrain.draw_ground(pen)
        effects.draw_ground(surface, sprites)
        with sparing_pits(surface, camera, self.world.arena, self._hazards.ground_boxes()):
            self._hazards.draw_ground(surface)
        surface.fblits(layers.ground)
        affected = [human.fighter for human in seen if not status.SHOWN.isdisjoint(human.effects)]
        if effects.low_detail:
            affected = [fighter for fighter in affected if fighter is self._feedback.subject]
        for fighter in affected:
            status.draw_behind(pen, fighter, self.world.rules)
        effects.draw_below(surface, sprites)
        surface.fblits(layers.upright())
        for fighter in affected:
            status.draw_in_front(pen, fighter, self.world.rules)
        if (radius := self.world.ring_radius) is not None:
            self._storm.draw(surface, sprites, radius, effects.now)
        self._terrain.draw_air(surface)
        self._hazards.draw_air(surface)
        effects.draw_above(surface, sprites)
        draw_motes(surface, camera, scenery.theme.variants("mote"), effects.now)
        surface.fblits(layers.labels)
        if self.labels:
            effects.words.draw(surface, sprites, effects.now, self._context.label_boxes)

    def prepare(self, seconds: float) -> None:
        """Makes pictures that later frames will need, the most urgent first."""
        art = self._context.art
        least = REPAINT_BUDGET if art.scenery.is_stale() else BUDGET
        art.sprites.set_budget(
            max(seconds, _COUNTDOWN_BUDGET if self.world.phase is Phase.COUNTDOWN else least)
        )
        self._prepared = True
        if art.scenery.load() and not self._sprites_made:
            self._paint_layers(self._humans_in_view())  # only for the pictures that it makes
        elif self.ready:
            art.sprites.catch_up()
            art.figures.prepare()
            art.scenery.prepare()
            while art.sprites.has_time and (job := next(self._jobs, None)):
                art.sprites.make(job)

    def load(self) -> None:
        """In place of `prepare` behind a menu, which is slow to draw and has nothing else that moves."""
        if not self.ready:
            self.prepare(_STRETCH)

    def _picture_jobs(self) -> Iterator[Callable[[], object]]:
        sprites, rules = self._context.art.sprites, self.world.rules
        return chain(
            layout_jobs(rules, sprites.scale),  # they are quick to make in a row, and slow one by one
            enemies.picture_jobs(rules, sprites),
            picture_jobs(self.world, sprites),
            self._terrain.picture_jobs(),
            status.picture_jobs(rules, sprites),
        )

    def _sync_humans(self) -> None:
        """Gives each fighter its human."""
        for id, fighter in self.world.fighters.items():
            human = self._by_id.get(id)
            own = self._controls if id == self.world.my_id else None
            if human and human.fighter is fighter and (type(human) is CtrlHuman) == bool(own):
                continue
            if human:
                human.kill()
            kind = EnemyHuman if fighter.npc else SyncHuman
            human = CtrlHuman(fighter, self._context, *own) if own else kind(fighter, self._context)
            self._by_id[id] = human
            self.humans.add(human)

    def _show(self, event: events.Event) -> None:
        now = self._effects.now
        if isinstance(event, events.Ordered):
            if now > self._ordered_at + _STEERING_GAP:
                self._clicked_at = now
            self._goal, self._ordered_at = (event.x, event.y), now
        elif not isinstance(event, events.PhaseChanged | events.Refused):
            if (fighter := getattr(event, "fighter", None)) and (human := self._by_id.get(fighter.id)):
                human.react(event)
            self._feedback.show(event)
            self._mode.react(event, self._context)
            if self.shake:
                self.camera.shake(self._feedback.shake_strength(event))

    def _move_camera(self, dt: float) -> None:
        subject = None if self.free else self.world.fighters.get(self.followed or self.world.my_id)
        x, y = (subject.x, subject.y) if subject else self.free or (0, 0)
        lead = (0.0, 0.0)
        if subject and subject.alive and subject.walking:
            ahead = self.world.rules.walk_speed * _LEAD
            lead = math.cos(subject.facing) * ahead, math.sin(subject.facing) * ahead
        aside_x, aside_y = self._mode.camera_offset(subject) if subject else (0, 0)
        if self.ready:
            self.camera.follow(x, y, (lead[0] + aside_x, lead[1] + aside_y), dt)
        else:
            self.camera.jump_to(x + aside_x, y + aside_y)

    def _humans_in_view(self) -> list[BaseHuman]:
        left, top, right, bottom = self.camera.view
        return [
            human
            for human in self._by_id.values()
            if left < (fighter := human.fighter).x < right and top < fighter.y < bottom and fighter.state.hp
        ]

    def _paint_pickups(self, layers: Layers) -> None:
        sprites = self._context.art.sprites
        layers.standing += markers.floating_pickups(self.world, self.camera, sprites, self._effects.now)
        if self.labels and (reader := self._context.subject) and reader.alive:
            caption = markers.pickup_caption(self.world, reader, self.camera, self._context.art.tags)
            layers.walls.append((math.inf, caption))  # under every fighter

    def _paint_walls(self, layers: Layers) -> None:
        self._walls.paint(layers, self.world, self.camera, self._context.art.sprites)

    def _find_buried(self, seen: list[BaseHuman]) -> None:
        standing = [(human.fighter.x, human.fighter.y, human.depth, human.fighter.id) for human in seen]
        self._buried.update(standing, paused=not self._dt)

    def _paint_layers(self, seen: list[BaseHuman]) -> Layers:
        world, camera, now, art = self.world, self.camera, self._effects.now, self._context.art
        layers = Layers()
        self._pickups.paint(layers)
        self._raised_walls.paint(layers)
        self._terrain.paint(layers)
        self._mode.paint(layers, self._context)
        local = self.local
        subject = self._by_id.get(self.followed or world.my_id)
        self._effects.low_detail = len(seen) > (CROWD * 3 // 4 if self._effects.low_detail else CROWD)
        self._effects.busy = len(seen) > _BUSY
        low_detail = self._effects.low_detail
        if self._context.turns.is_up(2):
            self._find_buried(seen if self.labels and not low_detail else [])
        for human in seen:
            if human is not subject:
                (human.paint_low_detail if low_detail else human.paint)(layers, self.labels)
        if subject and subject in seen:
            # Its label goes over everyone else's. In a crowd all of it does, or it would be lost.
            own = Layers() if self._effects.low_detail else layers
            subject.paint(own, self.labels)
            if own is not layers:
                layers.labels += [*own.ground, *own.upright(), *own.labels]
        if not self._effects.low_detail:
            layers.standing += art.scenery.veils((human.fighter.x, human.fighter.y) for human in seen)
        self._bars.update(self.followed or world.my_id, self._dt)
        names = layers.tethers + legible_names(self._context, self.followed or world.my_id)
        if self._effects.low_detail:
            layers.labels[:0] = names
        else:
            layers.standing.append((math.inf, names))  # under whatever flies, which matters more
        if local and local.fighter.alive:
            is_fresh = now < self._ordered_at + _MARKER_LINGER
            if self._goal and local.clicked_last and (local.fighter.walking or is_fresh):
                age = now - self._clicked_at
                layers.ground.append(markers.click_marker(self._goal, age, camera, art.sprites))
            if self.listening and world.phase in (Phase.LOBBY, Phase.COUNTDOWN, Phase.FIGHT):
                layers.ground += aim.guide(world, *local.aim(), camera, art.sprites)
                if (me := local.fighter).state.is_carrying(me.time):
                    layers.ground += aim.throw_guide(world, me, local.aim(Slot.SKILL)[0], camera, art.sprites)
        return layers
