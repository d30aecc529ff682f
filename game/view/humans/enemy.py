"""The sprite of an enemy in a cooperative mode. It is one picture for each pose, with no name over it."""

import math

from game.client import events
from game.client.drawn import DrawnFighter
from game.sim.facts import Cause
from game.view import palette
from game.view.art import enemies
from game.view.art.effects import POP
from game.view.art.enemies import Pose
from game.view.art.sheets import UNIT, Sprite, blits_of
from game.view.art.tags import BAR_LIFT
from game.view.humans.base import SyncHuman
from game.view.humans.context import DrawContext, Layers
from game.view.plates import unpacked
from game.view.terrain import falls

_FLASH, _REEL, _FOLLOW_THROUGH = 0.07, 0.2, 0.3  # seconds
_RISE = 0.3  # seconds in which it comes up out of the ground
_STRIDE = 1.9  # units walked in a cycle, by one of a player's height
_LEAP_HEIGHT = 2.2  # units
_LEAST_TURN = 0.2  # of a facing's eastward share; without it, one that walks north would flicker
_SMOKE: palette.Colour = (120, 72, 160)


class EnemyHuman(SyncHuman):
    def __init__(self, fighter: DrawnFighter, context: DrawContext) -> None:
        super().__init__(fighter, context)
        self._name = enemies.figure_of(fighter.state.character)
        piece = enemies.piece_of(self._name)
        self._top, self._girth = (int(piece.data(key)) / UNIT for key in ("top", "girth"))
        self._gait = piece.data("gait")
        self._west = False
        self._strides = fighter.id * 0.37

    def clear_sprites(self) -> None:
        self._picture: Sprite | None = None

    def react(self, event: events.Event) -> None:
        effects, here = self._context.effects, (self.fighter.x, self.fighter.y)
        match event:
            case events.Hit() if event.cause is not Cause.FALL:
                self._show_hit(event)
            case events.KnockOut(cause=Cause.FALL):
                falls.fighter(effects, self._context.world.arena, self.fighter, self._picture)
            case events.KnockOut():
                size = round(self._top)
                effects.scatter("puff", _SMOKE, here, count=5 * size, reach=0.8 * size, life=0.45, sizes=POP)
                effects.scatter("spark", palette.GOLD, here, count=3 * size, reach=1.4 * size, hop=0.6)
                if self.fighter.state.is_boss:
                    effects.knock_out(self._picture, here, self._blow)
            case events.Spawned():
                self._spawned_at = effects.now

    def update(self, dt: float) -> None:
        fighter = self.fighter
        self.effects = [name for name, (_, end) in fighter.state.effects.items() if fighter.time < end]
        if abs(east := math.cos(fighter.facing)) > _LEAST_TURN:
            self._west = east < 0
        if fighter.walking:
            self._strides += dt * fighter.state.character.walk_speed / (_STRIDE * math.sqrt(self._top))
        elif fighter.charging and int(self._context.effects.now * 30) % 2:
            self._context.effects.dust((fighter.x, fighter.y))

    def paint(self, layers: Layers, labelled: bool) -> None:
        fighter, context = self.fighter, self._context
        sprites, now = context.art.sprites, context.effects.now
        pose = self._current_pose(now)
        self._picture = enemies.posed(sprites, self._name, pose, self._west) or self._picture
        if not self._picture:
            return
        x, y = context.camera.to_screen(fighter.x, fighter.y)
        layers.ground.append(sprites.shadow(self._girth).at(x, y + round(0.08 * sprites.scale)))
        layers.ground += blits_of(self._rings(), x, y)
        y -= round(self._height(now) * sprites.scale)
        shown = self._picture
        if (risen := (now - self._spawned_at) / _RISE) < 1:
            whole = shown.surface.get_rect()
            sunk = round(whole.height * (1 - risen) ** 2)
            shown = Sprite(
                unpacked(shown.surface).subsurface(0, 0, whole.width, whole.height - sunk),
                shown.left,
                shown.top + sunk,
            )
        layers.standing.append((fighter.y, [shown.at(x + round(self._shudder(now) * sprites.scale), y)]))
        if labelled and fighter.hp < fighter.max_hp and not fighter.state.is_boss:
            lift = round((self._top + 0.2 - BAR_LIFT) * sprites.scale)
            layers.labels.append(self._nameplate.bar(palette.ENEMY).at(x, y - lift))

    paint_low_detail = paint

    def _current_pose(self, now: float) -> Pose:
        """What it is about to do matters most, so a hit never hides a wind-up."""
        fighter, action = self.fighter, self.fighter.action
        flash = self._context.flashes and now < self._hit_at + _FLASH
        if action and action.elapsed < action.ability.wind_up:
            return enemies.WINDING_UP[action.elapsed > 0.35 * action.ability.wind_up]
        if action and action.elapsed < action.ability.commitment + _FOLLOW_THROUGH:
            return enemies.STRIKING
        if flash and not fighter.state.is_boss:  # a boss is hit so often that it would strobe
            return enemies.REELING._replace(flash=True)
        if (
            fighter.knocked
            or "stun" in self.effects
            or (now < self._hit_at + _REEL and not fighter.state.is_boss)
        ):
            return enemies.REELING
        if fighter.walking:
            return enemies.WALKING[int(self._strides * 4) % 4]
        return enemies.STANDING[int(now * 2.5 + self._strides) % 2]

    def _height(self, now: float) -> float:
        if leap := self.fighter.leap:
            return 4 * leap * (1 - leap) * _LEAP_HEIGHT
        if self._gait == "hover":
            return 0.12 + 0.07 * math.sin(now * 3.5 + self.fighter.id)
        if self.fighter.walking:
            return abs(math.sin(self._strides * math.tau)) * (0.32 if self._gait == "hop" else 0.05)
        return 0
