"""The five round buttons under the health bar. Each shows a move, its key, and how ready it is."""

import functools
import math
from typing import NamedTuple

from game.client.drawn import DrawnFighter
from game.sim.combat import guard
from game.sim.rules import Rules
from game.view import palette
from game.view.art.ability_icons import icon_name
from game.view.hud.cards import LEAD, Card, Gui, shape
from game.view.input.bindings import Action, Bindings
from game.view.palette import Colour

SIDE, HEIGHT = 42, 45
STEPS = 24  # of a dial or a gauge
_KEY_SIZE = 9
_SHINE_FRAMES, _SHINE_TIME = 6, 70  # ms a frame
_MOUSE_BUTTONS = {"mouse 1": "M10 2V10H3V8Q3 2 10 2Z", "mouse 3": "M10 2V10H17V8Q17 2 10 2Z"}


class Button(NamedTuple):
    icon: str
    key: str = ""  # a label, or a name in `_MOUSE_BUTTONS`
    rim: Colour = palette.PAPER
    gauge: int = STEPS  # how much of the rim is lit
    shade: int = 0  # how much of the face is dark
    seconds: int = 0
    fill: Colour = palette.PANEL
    shine: int | None = None  # the frame of the rays around a special that is ready


def buttons(fighter: DrawnFighter, rules: Rules, bindings: Bindings | None) -> list[Button]:
    """One for each move that the fighter has. Without `bindings` it is someone else's, and shows no keys."""
    character, found = fighter.state.character, {}
    found[Action.ATTACK] = _cooling(
        icon_name(character.attack), fighter.attack_cooldown, character.attack.cooldown
    )
    if rules.dash_distance:
        found[Action.DASH] = _cooling("dash", fighter.dash_cooldown, fighter.state.dash_cooldown(rules))
    if rules.guard_time:
        found[Action.GUARD] = _guard(fighter, rules)
    if fighter.state.is_carrying(fighter.time):
        found[Action.SKILL] = Button("throw", rim=palette.GOLD)
    elif skill := character.skill:
        found[Action.SKILL] = _cooling(icon_name(skill), fighter.skill_cooldown, skill.cooldown)
    if special := character.special:
        found[Action.SPECIAL] = _special(icon_name(special), fighter)
    stunned = bool(fighter.stunned)
    return [_labelled(button, _key(bindings, action), stunned) for action, button in found.items()]


@functools.lru_cache(maxsize=16)
def _labelled(button: Button, key: str, stunned: bool) -> Button:
    return button._replace(key=key, shade=STEPS if stunned else button.shade)


def _cooling(icon: str, left: float, cooldown: float) -> Button:
    if not left:
        return Button(icon)
    seconds = math.ceil(left) if cooldown > 1.5 else 0  # a shorter wait is over before a number is read
    return Button(icon, gauge=0, shade=math.ceil(min(left / cooldown, 1) * STEPS), seconds=seconds)


def _guard(fighter: DrawnFighter, rules: Rules) -> Button:
    stamina = fighter.guard_stamina
    button = Button("guard", rim=palette.CYAN if stamina > 0.3 else palette.RED, gauge=round(stamina * STEPS))
    if fighter.guarding:
        return button._replace(fill=palette.shaded(palette.CYAN))
    resting = guard.ready_at(fighter.state, int(fighter.time), rules) > fighter.time
    return button._replace(shade=STEPS) if resting else button


def _special(icon: str, fighter: DrawnFighter) -> Button:
    if fighter.charge < 1:
        return Button(icon, rim=palette.GOLD, gauge=int(fighter.charge * STEPS), shade=STEPS)
    frame = int(fighter.time / _SHINE_TIME) % _SHINE_FRAMES
    return Button(icon, rim=palette.WHITE, fill=palette.lit(palette.GOLD, 0.45), shine=frame)


def _key(bindings: Bindings | None, action: Action) -> str:
    if not bindings:
        return ""
    name = bindings.inputs[action]
    return name if name in _MOUSE_BUTTONS and not bindings.gamepad else bindings.label(action)


@functools.lru_cache(maxsize=8 * STEPS)  # the same few come round again and again
def paint(gui: Gui, button: Button) -> Card:
    card, centre = gui.blank(SIDE, HEIGHT), (SIDE / 2, SIDE / 2)
    ready = button.shine is not None
    radius = 7 if ready else 7.4  # of 10
    face = _rays(button.shine or 0) if ready else f'<circle cx="10" cy="10" r="8.6" fill="rgb{palette.INK}"/>'
    face += f'<circle cx="10" cy="10" r="{radius}" fill="rgb{button.fill}"/>'
    card.place(shape(SIDE * gui.scale, face), centre)
    card.icon(button.icon, centre, 28)
    over = f'<path d="M10 10V2.6{_arc(7.4, -button.shade)}Z" fill="rgb{palette.NIGHT}" opacity=".66"/>'
    for colour, steps in ((palette.PANEL_LIGHT, STEPS), (button.rim, button.gauge)):
        rim = f'd="M10 {10 - radius}{_arc(radius, steps)}" stroke-width="{0.7 if ready else 1.3}"'
        over += f'<path {rim} fill="none" stroke="rgb{colour}"/>' if steps else ""
    card.place(shape(SIDE * gui.scale, over), centre)
    if button.seconds:
        card.write(str(button.seconds), (SIDE / 2, 19), LEAD, palette.WHITE, "center", outline=palette.INK)
    if button.key:
        _paint_key(gui, card, button.key, palette.GOLD if ready else palette.PAPER)
    return card


def _paint_key(gui: Gui, card: Card, key: str, colour: Colour) -> None:
    width = 20 if key in _MOUSE_BUTTONS else min(max(gui.measure(key, _KEY_SIZE) + 8, 15), SIDE)
    middle = SIDE / 2, HEIGHT - 7
    card.plate(((SIDE - width) / 2, HEIGHT - 14, width, 14), colour, 4, palette.INK, 1)
    if key in _MOUSE_BUTTONS:
        mouse = (
            f'<path d="{_MOUSE_BUTTONS[key]}" fill="rgb{palette.RED}"/>'
            f'<g fill="none" stroke="rgb{palette.INK}" stroke-width="1.7"><path d="M10 2V10M3 10H17"/>'
            '<rect x="3" y="2" width="14" height="16.5" rx="6"/></g>'
        )
        card.place(shape(12 * gui.scale, mouse), middle)
    else:
        card.write(key, (middle[0], middle[1] - 0.5), _KEY_SIZE, palette.INK, "center", room=SIDE - 4)


def _arc(radius: float, steps: int) -> str:
    """Path data from twelve o'clock, clockwise for positive `steps`."""
    turn = max(-0.999, min(steps / STEPS, 0.999)) * math.tau
    end = f"{10 + radius * math.sin(turn):.3f} {10 - radius * math.cos(turn):.3f}"
    return f"A{radius} {radius} 0 {int(abs(turn) > math.pi)} {int(turn > 0)} {end}"


def _rays(frame: int, count: int = 12) -> str:
    corners = []
    for index in range(2 * count):
        radius, turn = (9.4, 7.8)[index % 2], (index / 2 + frame / _SHINE_FRAMES) * math.tau / count
        corners.append(f"{10 + radius * math.sin(turn):.2f} {10 - radius * math.cos(turn):.2f}")
    outline = f'stroke="rgb{palette.INK}" stroke-width=".5"'
    return f'<path d="M{"L".join(corners)}Z" fill="rgb{palette.ORANGE}" {outline}/>'
