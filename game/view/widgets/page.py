"""A menu as laid out for one window size: its pictures, labels and controls, and the keyboard's focus.

Layouts are written in boxes (x, y, width, height) on a 960 x 540 sheet, which is scaled and centred.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pygame

from game.view import palette, text
from game.view.input.gamepad import button_of
from game.view.input.keyboard import is_click
from game.view.palette import Colour
from game.view.plates import plate
from game.view.sound import Sound
from game.view.widgets.button_face import ButtonFace, Style

Box = tuple[float, float, float, float]
Align = Literal["left", "centre", "top"]  # the last is at the left too; the others are halfway down

WIDTH, HEIGHT = 960, 540
_STEPS = {pygame.K_UP: -1, pygame.K_LEFT: -1, pygame.K_DOWN: 1, pygame.K_RIGHT: 1}
_SHOULDER_STEPS = {"lb": -1, "rb": 1}  # a gamepad's Shift+Tab and Tab
_SHRINK = 0.75  # how far text is made smaller to fit, before it is cut


class Page:
    def __init__(self, size: tuple[int, int], sound: Sound) -> None:
        self.size = size
        self.scale = min(size[0] / WIDTH, size[1] / HEIGHT)
        self.sound = sound
        self._faces: list[ButtonFace] = []
        self.labels: list[Label] = []
        self.controls: list[Control] = []
        self.focused: Control | None = None
        self._pictures: list[tuple[pygame.Surface, pygame.Rect]] = []
        self._pictures_over: list[tuple[pygame.Surface, pygame.Rect]] = []

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def rect(self, box: Box) -> pygame.Rect:
        left = (self.size[0] - WIDTH * self.scale) / 2 + box[0] * self.scale
        top = (self.size[1] - HEIGHT * self.scale) / 2 + box[1] * self.scale
        return pygame.Rect(round(left), round(top), self.px(box[2]), self.px(box[3]))

    def picture(self, picture: pygame.Surface, box: Box, over: bool = False) -> None:
        """Centred in `box`, beneath the controls or `over` them."""
        layer = self._pictures_over if over else self._pictures
        layer.append((picture, picture.get_rect(center=self.rect(box).center)))

    def button_face(self, box: Box, style: Style, action: Callable[[], object]) -> None:
        self._faces.append(ButtonFace(self.rect(box), self.px(10), self.px(2), style, action))

    def well(self, box: Box) -> None:
        """A sunken area."""
        self.picture(plate(self.rect(box).size, self.px(9), palette.NIGHT), box)

    def panel(self, box: Box, heading: str) -> None:
        x, y, width, height = box
        outline = (x - 3, y - 3, width + 8, height + 12)
        self.picture(plate(self.rect(outline).size, self.px(19), palette.INK), outline)
        face = plate(self.rect(box).size, self.px(16), palette.PANEL, palette.PANEL_LIGHT, self.px(2))
        self.picture(face, box)
        Label(self, (x + 24, y + 10, width - 48, 42), heading, 27, palette.GOLD, outline=True)
        rule = (x + 24, y + 55, width - 48, 2)
        self.picture(plate(self.rect(rule).size, 0, palette.PANEL_LIGHT), rule)

    def focus(self, control: "Control") -> None:
        if control is not self.focused:
            self.blur()
            self.focused = control
            control.focus()

    def blur(self) -> None:
        if self.focused:
            self.focused.blur()
        self.focused = None

    def handle(self, event: pygame.Event) -> bool:
        """Whether a control or the focus had a use for `event`."""
        if is_click(event):
            for control in self.controls:
                if control.rect.collidepoint(event.pos):
                    self.focus(control)
        if self.focused and self.focused.handle(event):
            return True
        if event.type == pygame.KEYDOWN:
            return self._move_focus(event)
        for control in self.controls:
            control.point(event)
        return any(face.handle(event) for face in self._faces)

    def update(self, dt: float) -> None:
        if self.focused:
            self.focused.update()

    def draw(self, surface: pygame.Surface) -> None:
        surface.fblits(self._pictures)
        if self.focused:
            ring = self.focused.rect.inflate(2 * self.px(3), 2 * self.px(3))
            surface.blit(plate(ring.size, self.px(12), palette.PAPER), ring)
        for control in self.controls:
            control.draw_under(surface)
        for face in self._faces:
            face.draw(surface)
        surface.fblits(self._pictures_over)
        for label in self.labels:
            surface.fblits(label.lines)

    def _move_focus(self, event: pygame.Event) -> bool:
        backwards = event.mod & pygame.KMOD_SHIFT
        step = (-1 if backwards else 1) if event.key == pygame.K_TAB else _STEPS.get(event.key)
        step = step or _SHOULDER_STEPS.get(button_of(event) or "")
        if not step or not self.focused:
            return False
        in_order = self.controls[(self.controls.index(self.focused) + step) % len(self.controls)]
        by_place = button_of(event) and event.key in _STEPS and self._neighbour(self.focused.box, event.key)
        self.focus(by_place or in_order)
        self.sound.play("hover")
        return True

    def _neighbour(self, box: Box, arrow: int) -> "Control | None":
        """The nearest control that way, since a thumb goes by what it sees and not by the order of Tab."""
        axis = int(arrow in (pygame.K_UP, pygame.K_DOWN))

        def gap(other: Box, axis: int) -> float:
            return max(other[axis] - box[axis] - box[axis + 2], box[axis] - other[axis] - other[axis + 2], 0)

        def remoteness(control: Control) -> tuple[float, float]:
            other = control.box
            return gap(other, axis) + 8 * gap(other, 1 - axis), abs(other[1 - axis] - box[1 - axis])

        that_way = (
            control
            for control in self.controls
            if gap(control.box, axis) and (control.box[axis] - box[axis]) * _STEPS[arrow] > 0
        )
        return min(that_way, key=remoteness, default=None)


@dataclass(eq=False)
class Control:
    """Something that can hold the focus. The order of creation is the order of the Tab key."""

    page: Page
    box: Box
    name: str

    def __post_init__(self) -> None:
        self.rect = self.page.rect(self.box)
        self.page.controls.append(self)

    def handle(self, event: pygame.Event) -> bool:
        """Sees each event first while it has the focus, and says whether it used it."""
        return False

    def point(self, event: pygame.Event) -> None:
        """Sees the mouse, with or without the focus."""

    def focus(self) -> None: ...

    def blur(self) -> None: ...

    def update(self) -> None: ...

    def draw_under(self, surface: pygame.Surface) -> None: ...


@dataclass(eq=False)
class Label:
    """Any text, a player's included. It wraps if its box has room for more lines."""

    page: Page
    box: Box
    text: str
    size: float = 17
    colour: Colour = palette.PAPER
    align: Align = "left"
    outline: bool = False

    def __post_init__(self) -> None:
        self.lay_out()
        self.page.labels.append(self)

    def set(self, content: str) -> None:
        if content != self.text:
            self.text = content
            self.lay_out()

    def lay_out(self) -> None:
        """Call it after a change of box or colour."""
        box, largest = self.page.rect(self.box), self.page.px(self.size)
        for size in range(largest, round(largest * _SHRINK) - 1, -1):
            lines = text.wrap(self.text, size, box.width)
            room = max(1, box.height // text.line_height(size))
            if len(lines) <= room:
                break
        self.cut = len(lines) > room
        if self.cut:
            lines = (*lines[: room - 1], text.fit(" ".join(lines[room - 1 :]), size, box.width))
        self.lines = []
        for index, line in enumerate(lines):
            picture = text.render(line, size, self.colour, outline=palette.INK if self.outline else None)
            down = (index - (len(lines) - 1) / 2) * text.line_height(size)
            place = picture.get_rect(center=(box.centerx, box.centery + down))
            if self.align == "top":
                place.top = box.top + index * text.line_height(size)
            if self.align != "centre":
                place.left = box.left
            self.lines.append((picture, place))
