"""The player's own fighter, which turns input into orders and shows their predicted outcome."""

import math

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.player import Player
from game.sim import moves
from game.sim.combat.characters import Slot
from game.sim.moves import Refusal
from game.sim.orders import Attack, Guard, Order
from game.sim.units import RADIUS, Point
from game.view import palette
from game.view.art.poses import HEIGHT
from game.view.art.sheets import Figure
from game.view.art.tags import BAR_LIFT
from game.view.camera import TILT
from game.view.humans.base import BaseHuman
from game.view.humans.context import DrawContext
from game.view.input import pointer, stick_aim
from game.view.input.bindings import Action, Bindings

STEER_INTERVAL = 0.1  # seconds between orders while the walk button is held
_BOSS_SIZE = 2  # times as large as any other figure
_GUARD_REACH = 12  # units within which an enemy draws a gamepad's guard
_DASH_AIM = 20  # units; so far that the fighter's own motion does not bend the direction
_FIRM_TILT = 0.2  # a stick that springs back points anywhere as it nears the middle
_HOLD = 0.2  # seconds; a shorter press is a click, and gives one order


class CtrlHuman(BaseHuman):
    def __init__(self, fighter: DrawnFighter, context: DrawContext, player: Player, keys: Bindings) -> None:
        super().__init__(fighter, context)
        self._player, self._bindings = player, keys
        self._attacking = self._guarding = False  # whether the button for it is held
        self._must_lower_guard = self._guard_worn = False
        self._way: Point = 0, 0  # that the keys or the stick held when last read
        self.aim_help = True
        self.clicked_last = False  # whether the latest walk has a goal to mark
        self._ahead = fighter.facing  # where a gamepad aims while its sticks are at rest
        self.let_go()

    @property
    def allegiance(self) -> palette.Colour:
        return palette.YOU

    def handle(self, event: pygame.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._cursor = event.pos
        has_characters = self._player.world.rules.has_characters
        match self._bindings.pressed(event):
            case Action.WALK:
                self._player.move_to(*self._under_cursor())
                self._follow_in, self._way = _HOLD, self._held_way
                self.clicked_last = True
            case Action.ATTACK:
                self._player.attack(*self.aim()[0])
                self._attacking = has_characters
            case Action.DASH:
                self._player.dash(*self._dash_target())
            case Action.SKILL if has_characters:
                self._player.skill(*self.aim(Slot.SKILL)[0])
            case Action.SPECIAL if has_characters:
                self._player.special(*self.aim(Slot.SPECIAL)[0])
            case Action.GUARD if has_characters:
                self._player.guard(*self.aim(None)[0])
                self._guarding = self._must_lower_guard = True
                self._guard_worn = False

    def let_go(self) -> None:
        """Releases every button, while a menu or the chat has the input."""
        self._follow_in = math.inf
        self._attacking = self._guarding = False
        self._cursor = pointer.position()
        self._way = 0, 0
        self._listening = False  # until the end of the next update
        self._player.steer(0, 0)

    def aim(self, slot: Slot | None = Slot.ATTACK) -> tuple[Point, bool]:
        """Where an ability would go, or the guard for None, and whether that is at an enemy.

        A figure stands taller than the circle that can be hit, so pointing at its head means that circle.
        """
        if self._bindings.gamepad:
            if slot is Slot.SKILL and self.fighter.state.is_carrying(self.fighter.time):
                stick = self._bindings.right_stick
                return stick_aim.pass_target(self._context.world, self.fighter, stick, self._ahead), False
            ability = None if slot is None else self.fighter.state.character.ability(slot)
            stick, reach = self._bindings.right_stick, ability.range if ability else _GUARD_REACH
            return stick_aim.target(
                self._context.world, self.fighter, stick, self._ahead, reach, self.aim_help
            )
        spot = x, y = self._under_cursor()
        side = self.fighter.state.side
        enemies = [
            (other.x, other.y)
            for other in self._context.world.fighters.values()
            if abs(other.x - x) < RADIUS * _BOSS_SIZE  # which spares most of a crowd the rest
            for size in [_BOSS_SIZE if other.state.is_boss else 1]
            if abs(other.x - x) < RADIUS * size and -RADIUS < other.y - y < HEIGHT * size / TILT
            if other.alive and other.state.side != side and not self._may_be_led(other)
        ]
        return min(enemies, key=lambda enemy: math.dist(enemy, spot), default=spot), bool(enemies)

    def update(self, dt: float) -> None:
        if self._listening:
            self.walk_held_way()
        self._listening = True
        self._follow_in = self._follow_in - dt if self._bindings.held(Action.WALK) else math.inf
        if self._follow_in <= 0 and not any(self._way):
            self._follow_in = STEER_INTERVAL
            goal = self._under_cursor()
            if math.dist(goal, (self.fighter.x, self.fighter.y)) > RADIUS:  # or it would spin on the spot
                self._player.move_to(*goal)
                self.clicked_last = True
        self._repeat_held_moves()
        super().update(dt)

    def walk_held_way(self) -> None:
        """A click overrules the held direction until that changes or the click's walk is over."""
        way = self._held_way
        if any(way) and (way != self._way or self.fighter.state.track[-1].end <= self.fighter.time):
            self.clicked_last = False
        if not self.clicked_last:
            self._player.steer(*way)
        self._way = way
        for x, y in (way, stick_aim.on_ground(self._bindings.right_stick)):
            if math.hypot(x, y) > _FIRM_TILT:
                self._ahead = math.atan2(y, x)

    @property
    def _held_way(self) -> Point:
        keys = self._bindings.key_direction
        return keys if any(keys) else stick_aim.on_ground(self._bindings.left_stick)

    def _dash_target(self) -> Point:
        """A gamepad dashes the way that it walks, so that it can dodge without losing its aim."""
        if not self._bindings.gamepad:
            return self._under_cursor()
        sticks = self._held_way, stick_aim.on_ground(self._bindings.right_stick)
        x, y = next(filter(any, sticks), (math.cos(self._ahead), math.sin(self._ahead)))
        return self.fighter.x + x * _DASH_AIM / math.hypot(x, y), self.fighter.y + y * _DASH_AIM / math.hypot(
            x, y
        )

    def _may_be_led(self, enemy: DrawnFighter) -> bool:
        """The ground ahead of someone who walks up the screen lies behind their figure, and can be meant."""
        return self._player.world.rules.has_characters and enemy.walking and math.sin(enemy.facing) < -0.5

    def _repeat_held_moves(self) -> None:
        """A held button asks only for what is allowed, so that it brings no stream of refusals."""
        self._attacking &= self._bindings.held(Action.ATTACK)
        self._guarding &= self._bindings.held(Action.GUARD)
        if self._guarding:
            self._keep_guarding()
        elif self._must_lower_guard:
            self._player.lower_guard()
            self._must_lower_guard = self._player.connection.paused  # a paused match takes no orders
        elif self._attacking and not self._refusal(Attack(0, 0, 0, 0)):
            self._player.attack(*self.aim()[0])

    def _keep_guarding(self) -> None:
        """A guard that wears out says so once, and stays down until its key is pressed again."""
        if self._guard_worn:
            return
        if not (refusal := self._refusal(Guard(0, 0, 0))):
            self._player.guard(*self.aim(None)[0])
        elif refusal is Refusal.GUARD_WORN and self.fighter.guarding:
            self._guard_worn = True
            self._player.world.announce(events.Refused(refusal))

    def _refusal(self, order: Order) -> Refusal | None:
        world = self._player.world
        me = world.prediction.fighter or self.fighter.state
        obstacle = moves.obstacle(world.latest, me, order, self._player.connection.instant_for_order())
        return obstacle[0] if obstacle else None

    def _under_cursor(self) -> Point:
        return self._context.camera.to_world(self._cursor)

    def _rings(self) -> Figure:
        item, team = self._context.art.sprites.item, self.fighter.team
        return [item("ring-you"), *([item(f"ring-{team}", palette.TEAM_COLOURS[team])] if team else [])]

    def _labels(self) -> Figure:
        labels = super()._labels()
        sprites, effects, name = self._context.art.sprites, self._context.effects, self._nameplate.name
        y = -round(BAR_LIFT * sprites.scale)
        if name:
            y = name.bounds.bottom if self.fighter.id in self._context.names_hidden else name.top
        y -= round(abs(math.sin(effects.now * 4)) * 0.1 * sprites.scale)
        return [*labels, sprites.item("you", zoom=2.2 if effects.low_detail else 1.3).moved(0, y)]
