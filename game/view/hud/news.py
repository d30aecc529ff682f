"""A mode's announcements, under the score bar. Those that come together take turns."""

from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette
from game.view.hud.cards import NUMBER, Card, Gui
from game.view.hud.cues import BANNER_TOP, lay_banner
from game.view.modes.base import Banner

_NEWS_TIME = 2600  # ms
_LEAST, _LEAST_LOUD = 900, 1600  # ms before the next may take its place
_RIBBON_HEIGHT, _RIBBON_WIDEST = 34, 420


class News:
    def __init__(self, world: ClientWorld) -> None:
        self._world = world
        self._shown: Banner | None = None
        self._since = 0.0
        self._waiting: Banner | None = None  # only the newest, so that none is told long after its time

    def add(self, banner: Banner) -> None:
        shown, waiting = self._shown, self._waiting
        if not shown or banner.loud > shown.loud:
            self._shown, self._since, self._waiting = banner, self._world.time, None
        elif banner == shown:
            self._since = self._since if waiting else self._world.time
        elif not waiting or banner.loud >= waiting.loud:
            self._waiting = banner

    def update(self) -> None:
        if not (shown := self._shown):
            return
        world, age = self._world, self._world.time - self._since
        is_overtaken = world.phase is Phase.ROUND_OVER and self._since < world.sim.phase_since
        is_due = 0 <= age < _NEWS_TIME + (_LEAST if self._waiting else 0)  # a replay can jump either way
        if is_overtaken or not is_due:
            self._shown = self._waiting = None
        elif self._waiting and age >= (_LEAST_LOUD if shown.loud else _LEAST):
            self._shown, self._since, self._waiting = self._waiting, self._world.time, None

    def lay_out(self, gui: Gui) -> bool:
        """False if there is nothing to say."""
        if (shown := self._shown) and shown.loud:
            gui.lay(gui.card(_paint_ribbon, shown.words, shown.colour), (gui.width / 2, BANNER_TOP), "midtop")
        elif shown:
            lay_banner(gui, shown.words, shown.colour)
        return shown is not None


def _paint_ribbon(gui: Gui, words: str, colour: palette.Colour) -> Card:
    needed = gui.measure(words, NUMBER)
    size = NUMBER * min(1, (_RIBBON_WIDEST - 40) / max(needed, 1))
    width = gui.measure(words, size) + 40
    card = gui.panel(width, _RIBBON_HEIGHT, palette.shaded(colour, 0.15), 12, palette.PAPER)
    card.write(words, (width / 2, _RIBBON_HEIGHT / 2), size, palette.WHITE, "center", outline=palette.INK)
    return card
