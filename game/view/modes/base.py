"""What a mode can add to the picture. It overrides the hooks that it needs, in a class such as `HillView`.

The world view and the HUD each have their own instance, and call their own group of hooks. An announcement
plays the sound of its name, if there is one.
"""

from typing import TYPE_CHECKING, NamedTuple

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.units import Point
from game.view.input.bindings import Bindings
from game.view.palette import Colour

if TYPE_CHECKING:
    from game.view.art.pen import ScreenPen
    from game.view.hud.cards import Gui
    from game.view.humans.context import DrawContext, Layers


class Banner(NamedTuple):
    words: str
    colour: Colour
    loud: bool = False  # for a turn in the match: it is large, and waits for no quiet one


class Pointer(NamedTuple):
    """A place that is marked on the minimap, and by an arrow at the screen's edge while it is out of view."""

    x: float
    y: float
    colour: Colour
    icon: str  # as `Card.icon` takes it
    radius: float = 0  # units, for a ring on the minimap


class ModeView:
    corner: Point = 0, 0  # the size of the top left corner that its cards fill, and arrows keep out of

    def __init__(self, world: ClientWorld, bindings: Bindings | None = None) -> None:
        self.world = world
        self.bindings = bindings  # for naming keys; the world view and a replay have none

    # For the world view.

    def react(self, event: events.Event, context: "DrawContext") -> None:
        """Start the effects of an event."""

    def draw_ground(self, pen: "ScreenPen") -> None:
        """On the floor, under everything else."""

    def paint(self, layers: "Layers", context: "DrawContext") -> None:
        """Add what stands among the fighters."""

    def camera_offset(self, subject: DrawnFighter) -> Point:
        """How far the camera aims to one side of the fighter that it follows."""
        return 0, 0

    # For the HUD.

    def lay_out(self, gui: "Gui", subject: DrawnFighter | None) -> None:
        """Cards of its own, beside the score bar and the rest."""

    def lay_beside_board(self, gui: "Gui", subject: DrawnFighter | None, top_left: Point) -> None:
        """While the scores are held open, in place of `lay_out`."""

    def banner(self, news: events.Announced) -> Banner | None:
        return None

    def pointers(self, subject: DrawnFighter | None) -> list[Pointer]:
        return []
