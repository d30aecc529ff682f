"""The warning that the round trip is longer than the server's lag compensation reaches."""

from game.view import palette
from game.view.hud import vitals
from game.view.hud.cards import MARGIN, Gui, pill
from game.view.text.language import _

_RAISE_TIME, _CLEAR_TIME = 2.0, 5.0  # seconds for which the link must stay slow, or stay well
_HYSTERESIS = 30  # ms under the limit at which the link counts as well again
_ABOVE_VITALS = 40  # clear of the pickups' timers


class LagWarning:
    """Under the default rules, a well-aimed attack starts to miss some 50 ms past the rewind."""

    def __init__(self) -> None:
        self.shown = False
        self._limit = 0
        self._contrary = 0.0  # seconds for which the link has contradicted `shown`

    def update(self, dt: float, rtt: float, most_rewind: int) -> None:
        """`rtt` is in seconds. `most_rewind` is in ms, and 0 where there is no such limit."""
        self._limit = most_rewind
        slow = most_rewind > 0 and rtt * 1000 > most_rewind - _HYSTERESIS * self.shown
        self._contrary = 0 if slow == self.shown else self._contrary + dt
        if self._contrary >= (_CLEAR_TIME if self.shown else _RAISE_TIME):
            self.shown, self._contrary = slow, 0

    def lay_out(self, gui: Gui) -> None:
        words = _("Ping over {limit} ms: attacks may miss").format(limit=self._limit)
        place = gui.above_bottom(MARGIN + vitals.HEIGHT + _ABOVE_VITALS)
        gui.lay(gui.card(pill, words, palette.lit(palette.ORANGE)), place, "midbottom")
