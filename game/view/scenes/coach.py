"""What the dojo draws over the fight: the task, the progress through the course, and the ring to walk to."""

import math
from typing import NamedTuple

import pygame

from game.client.dojo.drills import COURSE, MARK_RADIUS, Dashing, Drill, Guarding, Walking
from game.client.dojo.session import Dojo
from game.common.phrases import N_
from game.view import palette, text
from game.view.app import Size
from game.view.camera import Camera
from game.view.hud.cards import BODY, LEAD, MARGIN, NUMBER, SMALL, Card, Gui, mark, pill
from game.view.input.bindings import Action, Bindings
from game.view.text.language import _
from game.view.text.names import described

_WIDTH, _PAD, _HEAD, _LINE, _FOOT = 470, 16, 46, 21, 26
BOTTOM = MARGIN + _HEAD + 4 * _LINE + _FOOT  # of a card with a hint
_ON_GAMEPAD = {  # in place of the words that speak of the cursor
    Walking.advice: N_("Push the left stick toward the ring."),
    Dashing.advice: N_("Walk toward your partner, and press {key} once the attack is on its way."),
    Guarding.task: N_("Aim the right stick at your partner, and hold {key} when an attack comes. Stop two."),
    Guarding.advice: N_("A guard covers only the side that you aim at, and it wears out."),
}


class Instruction(NamedTuple):
    title: str
    task: str
    about: str  # the ability
    hint: str
    footer: str
    step: int
    done: int
    needed: int


class Coach:
    def __init__(self, dojo: Dojo, bindings: Bindings, size: Size) -> None:
        self._dojo = dojo
        self._bindings = bindings
        self.resize(size)

    @property
    def instruction(self) -> Instruction | None:
        if not (drill := self._dojo.drill):
            return None
        task, hint = (self._fill(words, drill) for words in (drill.instruction, drill.hint))
        about = described(drill.ability.about) if drill.ability else ""
        title = _("Well done!") if drill.passed else _(drill.title)
        footer, step = _("{key}: skip or leave").format(key=self._menu_key), COURSE.index(type(drill))
        return Instruction(title, task, about, hint, footer, step, drill.done, drill.needed)

    def resize(self, size: Size) -> None:
        self._gui = Gui(size)

    def draw_mark(self, surface: pygame.Surface, camera: Camera) -> None:
        if not ((drill := self._dojo.drill) and drill.mark):
            return
        radius = MARK_RADIUS * (0.94 + 0.06 * math.sin(self._dojo.training.now / 160))
        ring = pygame.Rect(0, 0, 2 * radius * camera.scale, 2 * radius * camera.scale_y)
        ring.center = x, y = camera.to_screen(*drill.mark)
        line, unit = max(2, camera.scale // 9), camera.scale
        pygame.draw.ellipse(surface, palette.INK, ring.inflate(line, line), 2 * line)
        pygame.draw.ellipse(surface, palette.GOLD, ring, line)
        y -= round(unit * (0.25 + 0.25 * abs(math.sin(self._dojo.training.now / 220))))
        arrow = (x, y), (x - unit * 0.4, y - unit * 0.6), (x + unit * 0.4, y - unit * 0.6)
        pygame.draw.polygon(surface, palette.GOLD, arrow)
        pygame.draw.aalines(surface, palette.INK, True, arrow)

    def draw(self, surface: pygame.Surface) -> None:
        gui = self._gui
        if instruction := self.instruction:
            card = gui.card(_paint, instruction)
        else:
            words = _("Free practice. {key}: change your character or your partner")
            card = gui.card(pill, words.format(key=self._menu_key), palette.GOLD)
        gui.lay(card, (gui.width / 2, MARGIN), "midtop")
        if self._dojo.slowed:
            slowed = gui.card(pill, _("Slow motion"), palette.CYAN, palette.CYAN)
            gui.lay(slowed, (gui.width / 2, MARGIN + card.height + 6), "midtop")
        gui.draw(surface)

    @property
    def _menu_key(self) -> str:
        return self._bindings.prompt("Esc", "start")

    def _fill(self, words: str, drill: Drill) -> str:
        words = _ON_GAMEPAD.get(words, words) if self._bindings.gamepad else words
        key = self._bindings.label(Action(drill.move)) if drill.move else ""
        return described(words).format(
            key=key, ability=described(drill.ability.name) if drill.ability else ""
        )


def _paint(gui: Gui, instruction: Instruction) -> Card:
    title, task, about, hint, footer, step, done, needed = instruction
    room = round((_WIDTH - 2 * _PAD) * gui.scale)
    lines = [
        (line, size, ink)
        for words, size, ink in (
            (task, LEAD, palette.PAPER),
            (about, BODY, palette.MUTED),
            (hint, BODY, palette.CYAN),
        )
        if words
        for line in text.wrap(words, round(size * gui.scale), room)
    ]
    colour = palette.GREEN if done == needed else palette.GOLD
    card = gui.panel(_WIDTH, _HEAD + len(lines) * _LINE + _FOOT, radius=12, rim=colour)
    left = _PAD + card.write(title, (_PAD, 25), NUMBER, colour)
    for index in range(needed):
        dot = mark(7 * gui.scale, palette.GREEN if index < done else palette.PANEL_LIGHT)
        card.place(dot, (left + 18 + index * 19, 26))
    card.write(footer, (_WIDTH - _PAD, 25), SMALL + 1, palette.MUTED, "midright")
    for index, (line, size, ink) in enumerate(lines):
        card.write(line, (_PAD, _HEAD + (index + 0.5) * _LINE), size, ink)
    span = (_WIDTH - 2 * _PAD + 4) / len(COURSE)
    for index in range(len(COURSE)):
        fill = palette.GREEN if index < step else colour if index == step else palette.PANEL_LIGHT
        card.plate((_PAD + index * span, card.height - 17, span - 4, 5), fill, 2.5)
    return card
