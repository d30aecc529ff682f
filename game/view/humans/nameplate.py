"""The labels over a fighter: its health bar, name, team badge and the icons of its pickups."""

import math

from game.client.drawn import DrawnFighter
from game.sim.combat.effects import EFFECTS
from game.view import palette
from game.view.art.sheets import Blit, Sprite
from game.view.art.tags import BAR_LIFT, BAR_STEPS, BAR_WIDTH
from game.view.humans.context import DrawContext
from game.view.text.language import language
from game.view.text.names import fighter_name

_DRAIN_PAUSE, _DRAIN_RATE = 0.3, 24  # seconds, and bar steps a second


class Nameplate:
    def __init__(self, fighter: DrawnFighter, context: DrawContext) -> None:
        self._fighter, self._context = fighter, context
        self.hit_at = -math.inf
        self._bar_before = 0  # in steps, before the last hit
        self.name: Sprite | None = None
        self._name_key: object = None

    def show_damage(self, damage: int) -> None:
        self.hit_at, health = self._context.effects.now, self._fighter.max_hp
        self._bar_before = min((self._fighter.hp + damage) * BAR_STEPS // health, BAR_STEPS)

    def bar(self, colour: palette.Colour) -> Sprite:
        context, effects = self._context, self._context.effects
        full = min(math.ceil(self._fighter.hp * BAR_STEPS / self._fighter.max_hp), BAR_STEPS)
        draining = self._bar_before - max(0.0, effects.now - self.hit_at - _DRAIN_PAUSE) * _DRAIN_RATE
        return context.art.tags.bar(full, full if effects.low_detail else int(max(full, draining)), colour)

    def paint(self, labels: list[Blit], x: int, y: int, colour: palette.Colour) -> None:
        fighter, tags, sprites = self._fighter, self._context.art.tags, self._context.art.sprites
        labels.append(self.bar(colour).at(x, y))
        key = tags, colour, language()
        if not self.name or key != self._name_key:
            tint = palette.WHITE if colour is palette.ENEMY else palette.lit(colour, 0.6)
            self.name, self._name_key = tags.name(fighter_name(fighter), tint), key
        if self.name:
            labels.append(self.name.at(x, y))
        scale = sprites.scale
        y -= round(BAR_LIFT * scale)
        if fighter.team:
            labels.append(sprites.item(f"badge-{fighter.team}").at(x - round(BAR_WIDTH * 0.6 * scale), y))
        for place, name in enumerate(name for name in fighter.effects if EFFECTS[name].tile):
            right = round((BAR_WIDTH * 0.68 + place * 0.3) * scale)
            labels.append(sprites.item(name, zoom=0.42).at(x + right, y))
