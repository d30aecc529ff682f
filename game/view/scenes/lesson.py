"""A match in the netcode lesson: it adds the panel of switches, and the ghosts."""

import pygame

from game.common.phrases import N_
from game.sim.units import RADIUS
from game.tools.lesson import LessonConnection
from game.tools.switches import Switch
from game.view import palette
from game.view.app import Size
from game.view.hud.cards import BODY, MARGIN, SMALL, Card, Gui
from game.view.scenes.match import MatchScene
from game.view.text.language import _, language

_NAMES = {
    Switch.PREDICTION: N_("Prediction"),
    Switch.RECONCILIATION: N_("Reconciliation"),
    Switch.INTERPOLATION: N_("Interpolation"),
    Switch.LAG_COMPENSATION: N_("Lag compensation"),
    Switch.GHOSTS: N_("Ghosts"),
    Switch.UDP: N_("UDP"),
    Switch.CABLE: N_("Cable"),
}
_KEYS = {pygame.K_1 + index: switch for index, switch in enumerate(_NAMES)}
_CUT_KEY = pygame.K_1 + len(_NAMES)
_WIDTH, _HEAD, _ROW, _FOOT = 214, 42, 18, 36
_ABOVE_CONTROLS = 205
_GHOST_HEIGHT = 1.5  # units

_Row = tuple[str, str, palette.Colour]  # a name, its state, and the colour of that


class LessonScene(MatchScene):
    _gui: Gui | None = None

    @property
    def _connection(self) -> LessonConnection:
        assert isinstance(self.player.connection, LessonConnection)
        return self.player.connection

    def handle(self, event: pygame.Event) -> None:
        free = event.type == pygame.KEYDOWN and not (
            self.hud.typing or self.app.settings.bindings.pressed(event)
        )
        if free and event.key in _KEYS:
            self._connection.toggle(_KEYS[event.key])
        elif free and event.key == _CUT_KEY:
            self._connection.cut()
        else:
            super().handle(event)

    def resize(self, size: Size) -> None:
        super().resize(size)
        self._gui = None

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        if self.app.top is self and self.world_view.ready:
            self._draw_panel(surface)

    def _draw_world(self, surface: pygame.Surface) -> None:
        super()._draw_world(surface)
        if self.world_view.ready:
            self._draw_ghosts(surface)

    def _draw_ghosts(self, surface: pygame.Surface) -> None:
        camera = self.world_view.camera
        across, height = round(2 * RADIUS * camera.scale), round(_GHOST_HEIGHT * camera.scale)
        for id, place in self._connection.ghosts().items():
            colour = palette.YOU if id == self.player.world.my_id else palette.WHITE
            body = pygame.Rect(0, 0, across, height + across // 3)
            body.midbottom = camera.to_screen(place[0], place[1] + RADIUS)
            pygame.draw.rect(surface, palette.INK, body.inflate(2, 2), 4, across // 2)
            pygame.draw.rect(surface, colour, body, 2, across // 2)

    def _draw_panel(self, surface: pygame.Surface) -> None:
        gui = self._gui = self._gui or Gui(self.app.size)
        connection, link = self._connection, self.player.link
        made_up = connection.lesson.conditions
        added = _("Added: {lag} ± {jitter} ms, {loss}% loss").format(
            lag=round(made_up.rtt * 1000), jitter=round(made_up.jitter * 1000), loss=round(made_up.loss * 100)
        )
        measured = _("Measured: {lag} ms over {channel}").format(
            lag=round(link.rtt * 100) * 10, channel=link.transport.upper()
        )
        cut = _("Cut TCP"), "" if connection.only_bots else _("bots only"), palette.MUTED
        card = gui.card(_paint, added, measured, (*map(self._row, _NAMES), cut), language())
        gui.lay(card, (gui.width - MARGIN, gui.height - _ABOVE_CONTROLS), "bottomright")
        gui.draw(surface)

    def _row(self, switch: Switch) -> _Row:
        name = _(_NAMES[switch])
        if self._connection.is_locked(switch):
            return name, _("bots only"), palette.MUTED
        return (
            (name, _("On"), palette.GREEN)
            if self._connection.is_on(switch)
            else (name, _("Off"), palette.RED)
        )


def _paint(gui: Gui, added: str, measured: str, rows: tuple[_Row, ...], _language: str) -> Card:
    card = gui.panel(_WIDTH, _HEAD + len(rows) * _ROW + _FOOT, radius=8)
    card.write(added, (8, 13), SMALL)
    card.write(measured, (8, 28), SMALL)
    for index, (name, state, colour) in enumerate(rows):
        y = _HEAD + (index + 0.5) * _ROW
        card.write(str(index + 1), (8, y), BODY, palette.GOLD)
        card.write(name, (24, y), BODY)
        card.write(state, (_WIDTH - 8, y), BODY, colour, "midright")
    card.write(_("A ghost is the server's newest word,"), (8, card.height - 25), SMALL, palette.MUTED)
    card.write(_("carried on to the present."), (8, card.height - 12), SMALL, palette.MUTED)
    return card
