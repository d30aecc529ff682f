"""The labels over a fighter: its health bar, name, team badge and the icons of its pickups."""

import math

import pygame

from game.client.drawn import DrawnFighter
from game.sim.combat.effects import EFFECTS
from game.view import palette
from game.view.art.figures import Skin
from game.view.art.sheets import Blit, Figure, Sprite
from game.view.art.tags import BAR_LIFT, BAR_STEPS, BAR_WIDTH
from game.view.humans.context import DrawContext
from game.view.humans.crowding import arrow_in
from game.view.text.language import language
from game.view.text.names import fighter_name

_DRAIN_PAUSE, _DRAIN_RATE = 0.3, 24  # seconds, and bar steps a second
_NOTCH, _MOST_NOTCHES = 25, 8  # a bar has a notch for so many points of health, so a tough fighter's has more
_FACE_AND_CHEST = 1.3  # units below a health bar
_FACE_ASIDE = 0.2  # units from the end of a bar to the middle of the face beside it
_ROW, _FACE_ROW = 0.27, 0.5  # units that a bar takes in a stack, without a face and with one
_STAY_HIDDEN = 0.5  # seconds, so that a name does not flicker as fighters jostle


class Nameplate:
    def __init__(self, fighter: DrawnFighter, context: DrawContext) -> None:
        self._fighter, self._context = fighter, context
        self.hit_at = -math.inf
        self._bar_before = 0  # in steps, before the last hit
        self._percent: tuple[object, Sprite] | None = None  # what it shows, and the picture
        self.name: Sprite | None = None
        self._name_key: object = None
        self._labels: tuple[object, Figure] = None, []  # what they show, and the sprites
        self._boxes: tuple[pygame.Surface, pygame.Rect, pygame.Rect] | None = None  # as in a NameTag
        self._bar_key: object = None  # all that the bar shows, unless it is draining

    def show_damage(self, damage: int) -> None:
        self.hit_at, health = self._context.effects.now, self._fighter.max_hp
        self._bar_key = None
        self._bar_before = min((self._fighter.hp + damage) * BAR_STEPS // health, BAR_STEPS)

    def bar(self, colour: palette.Colour) -> Sprite:
        if not self._context.world.mode.has_health:
            return self._percentage(colour)
        context, effects, fighter = self._context, self._context.effects, self._fighter
        key = fighter.state.hp, fighter.state.character.health, colour, effects.low_detail, context.art
        if key == self._bar_key:
            return self._bar
        full = min(math.ceil(fighter.hp * BAR_STEPS / fighter.max_hp), BAR_STEPS)
        draining = self._bar_before - max(0.0, effects.now - self.hit_at - _DRAIN_PAUSE) * _DRAIN_RATE
        parts = (
            min(round(fighter.max_hp / _NOTCH), _MOST_NOTCHES) if context.world.rules.has_characters else 4
        )
        if effects.low_detail:
            draining, parts = 0, 4
        self._bar: Sprite = context.art.tags.bar(full, int(max(full, draining)), colour, parts)
        self._bar_key = None if draining > full else key
        return self._bar

    def labels(self, colour: palette.Colour, effects: list[str], buried: Skin | None) -> Figure:
        """About the fighter's position. They are all but the name, which waits for `legible_names`.

        A fighter who is hidden by others gives its skin as `buried`, and so has its face beside its bar.
        """
        fighter, tags, sprites = self._fighter, self._context.art.tags, self._context.art.sprites
        scale, bar, is_charged = sprites.scale, self.bar(colour), fighter.charge == 1
        name_key = tags, colour, language(), fighter.name
        face = buried and tags.face(buried, colour)
        shown = bar, is_charged, name_key, fighter.team, effects, face
        if self.name and shown == self._labels[0]:
            return self._labels[1]
        y = -round(BAR_LIFT * scale)
        labels: Figure = [bar]
        if is_charged:
            labels.insert(0, sprites.item("charged", palette.GOLD).moved(0, y))
        if not self.name or name_key != self._name_key:
            tint = palette.WHITE if colour is palette.ENEMY else palette.lit(colour, 0.6)
            self.name, self._name_key = tags.name(fighter_name(fighter), tint), name_key
        if face:
            labels.append(face.moved(bar.left - round(_FACE_ASIDE * scale), bar.bounds.centery))
        elif team := fighter.team:
            labels.append(sprites.item(f"badge-{team}").moved(-round(BAR_WIDTH * 0.6 * scale), y))
        for place, name in enumerate([name for name in effects if EFFECTS[name].tile]) if effects else ():
            right = round((BAR_WIDTH * 0.68 + place * 0.3) * scale)
            labels.append(sprites.item(name, zoom=0.42).moved(right, y))
        box = _row(bar, labels, round((_FACE_ROW if face else _ROW) * scale))
        name_lift = round((_FACE_ROW - _ROW) / 2 * scale) if face else 0
        self._boxes = self.name and (self.name.surface, self.name.bounds.move(0, -name_lift), box)
        self._labels = shown, labels
        return labels

    def offer_name(self, x: int, y: int) -> None:
        """To this frame's `legible_names`."""
        if self._boxes:
            picture, name, bar = self._boxes
            self._context.name_tags.append((self._fighter.id, picture, name.move(x, y), bar.move(x, y)))

    def _percentage(self, colour: palette.Colour) -> Sprite:
        tags, percent = self._context.art.tags, self._fighter.percent
        if not self._percent or self._percent[0] != (tags, percent, colour):
            self._percent = (tags, percent, colour), tags.percentage(percent, colour)
        return self._percent[1]


def _row(bar: Sprite, labels: Figure, height: int) -> pygame.Rect:
    """The room that a bar and its icons take. The icons' tips reach out of it, which keeps a stack low."""
    box = bar.bounds.unionall([picture.get_rect(topleft=(left, top)) for picture, left, top in labels])
    return box.inflate(0, min(max(bar.surface.height, height) - box.height, 0))


def legible_names(context: DrawContext, first: int) -> list[Blit]:
    """Takes this frame's names, and leaves out those that would overprint a name or a health bar.

    The name of the fighter `first` goes before the others, and none lies across its figure.
    """
    tags, context.name_tags = sorted(context.name_tags, key=lambda tag: (tag[0] != first, tag[0])), []
    now, names = context.effects.now, []
    hidden = context.names_hidden = {id: until for id, until in context.names_hidden.items() if until > now}
    taken = context.label_boxes = [bar for _, _, _, bar in tags]
    figure = pygame.Rect()
    for index, (id, picture, place, bar) in enumerate(tags):
        corner, arrow = place.topleft, None
        if id == first == context.world.my_id:
            arrow = arrow_in(place)
            place = place.union(arrow.move(0, -place.height))
        if place.colliderect(figure) or place.collidelistall(taken) not in ([], [index]):
            hidden[id] = now + _STAY_HIDDEN
        if id not in hidden:
            taken.append(place)
            names.append((picture, corner))
        elif arrow:
            taken.append(arrow)
        if id == first:
            figure = pygame.Rect(bar.bottomleft, (bar.width, _FACE_AND_CHEST * context.camera.scale))
    return names
