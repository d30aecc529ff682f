"""The shrine, its ring on the ground, the place that it goes to next, and who holds it."""

import math

from game.client import events
from game.client.drawn import DrawnFighter
from game.sim.facts import Phase
from game.sim.modes.base import Marker
from game.sim.modes.hill import Hill, worth
from game.view import palette
from game.view.art import outlines
from game.view.art.pen import Pen, ScreenPen
from game.view.camera import TILT
from game.view.hud import sides
from game.view.hud.cards import Gui
from game.view.hud.mode_cards import Chip, lay_chips, lay_hint
from game.view.humans.context import DrawContext, Layers
from game.view.modes.base import Banner, ModeView, Pointer
from game.view.modes.dial import draw_dial
from game.view.palette import Colour
from game.view.text.language import _
from game.view.text.names import fighter_name

_HOVER, _SKY = 0.75, 14  # units above the ground: at rest, and out of sight
_FLIGHT = 450  # ms to rise before a move, and to come down after it
_ROOF: Colour = (64, 176, 160)  # while nobody holds it


class HillView(ModeView):
    @property
    def _hill(self) -> Hill:
        assert isinstance(self.world.mode, Hill)
        return self.world.mode

    def react(self, event: events.Event, context: DrawContext) -> None:
        if not (isinstance(event, events.Announced) and (shrine := self._marker("shrine"))):
            return
        place, effects = (shrine.x, shrine.y), context.effects
        if event.what == "shrine-point":
            effects.number(f"+{event.number}", palette.lit(self._colour(shrine)), (shrine.x, shrine.y - 1), 1)
        elif event.what in ("shrine-taken", "shrine-moved", "shrine-golden"):
            effects.ring(place, self._colour(shrine), shrine.radius)
            effects.scatter("spark", self._colour(shrine), place, count=6, reach=shrine.radius, life=0.5)

    def draw_ground(self, pen: ScreenPen) -> None:
        for marker in self.world.markers:
            place = marker.x, marker.y
            if marker.kind == "shrine":
                colour = self._colour(marker)
                pen.baked(place, _draw_ring, marker.radius, colour, self._is_contested)
                share = 1 - marker.progress  # of its stay, which is left
            else:
                colour = self._next_colour
                pen.baked(place, _draw_outline, marker.radius, colour)
                pen.stamp("shrine-icon", *place, zoom=1.1 + 0.1 * (pen.now * 2 % 1 < 0.5), lift=0.1)
                share = marker.progress
            draw_dial(pen, place, marker.radius - 0.28, 0.16, share, palette.lit(colour, 0.5))

    def paint(self, layers: Layers, context: DrawContext) -> None:
        world, sprites, shrine = self.world, context.art.sprites, self._marker("shrine")
        if not (shrine and (state := self._hill.shrine(world.sim))):
            return
        from_move = min(world.time - state.since, self._hill.moves_in(world.sim, world.time))
        aloft = 1 - min(max(from_move / _FLIGHT, 0), 1) if world.phase is Phase.FIGHT else 0
        lift = _HOVER + _SKY * aloft**2 + 0.07 * math.sin(context.effects.now * 2.2)
        roof = self._colour(shrine) if self._is_held(shrine) or self._is_golden else _ROOF
        layers.ground.append(sprites.shadow(0.5).at(*context.camera.to_screen(shrine.x, shrine.y)))
        picture = sprites.item("shrine", roof).at(*context.camera.to_screen(shrine.x, shrine.y - lift / TILT))
        layers.walls.append((shrine.y, [picture]))  # under the fighters, who crowd round it

    def lay_out(self, gui: Gui, subject: DrawnFighter | None) -> None:
        world, shrine = self.world, self._marker("shrine")
        if not shrine or world.phase is not Phase.FIGHT:
            return
        seconds = math.ceil(self._hill.moves_in(world.sim, world.time) / 1000)
        held = Chip("shrine-icon", self._colour(shrine), "×2" if self._is_golden else "")
        is_moving = self._marker("next-shrine") is not None
        lay_chips(
            gui, held, Chip("hourglass", palette.ORANGE if is_moving else palette.PANEL_LIGHT, str(seconds))
        )
        if not (subject and subject is world.me and subject.alive):
            return
        if self._is_contested and math.dist((subject.x, subject.y), shrine[1:3]) <= shrine.radius:
            lay_hint(gui, _("Contested! Drive them out"), palette.ORANGE)
        elif self._hill.is_far_behind(world.sim, subject.state.side):
            lay_hint(gui, _("Catching up: you score twice as fast"), palette.GOLD)

    def banner(self, news: events.Announced) -> Banner | None:
        match news.what:
            case "shrine-stirs" if news.number > 1:
                return Banner(_("A golden shrine is coming"), palette.GOLD)
            case "shrine-stirs":
                return Banner(_("The shrine is about to move"), palette.PAPER)
            case "shrine-golden":
                return Banner(_("The golden shrine counts double!"), palette.GOLD, loud=True)
            case "lead-taken" if news.by and news.by is self.world.me and not news.by.team:
                return Banner(_("You take the lead"), palette.YOU)
            case "nearly-won" if news.by and news.by is self.world.me and not news.by.team:
                return Banner(_("You need only {count} more").format(count=news.number), palette.YOU)
            case "lead-taken" if news.by:
                return Banner(_("{name} takes the lead").format(name=_side_name(news.by)), self._ink(news.by))
            case "nearly-won" if news.by:
                words = _("{name} needs only {count} more").format(
                    name=_side_name(news.by), count=news.number
                )
                return Banner(words, self._ink(news.by))
        return None

    def pointers(self, subject: DrawnFighter | None) -> list[Pointer]:
        return [
            Pointer(marker.x, marker.y, self._colour(marker), "shrine-icon", marker.radius)
            if marker.kind == "shrine"
            else Pointer(marker.x, marker.y, self._next_colour, "hourglass")
            for marker in self.world.markers
        ]

    @property
    def _is_contested(self) -> bool:
        return bool((state := self._hill.shrine(self.world.sim)) and state.contested)

    @property
    def _is_golden(self) -> bool:
        return bool((state := self._hill.shrine(self.world.sim)) and worth(state.stay) > 1)

    @property
    def _next_colour(self) -> Colour:
        state = self._hill.shrine(self.world.sim)
        return palette.GOLD if state and worth(state.stay + 1) > 1 else palette.PAPER

    def _marker(self, kind: str) -> Marker | None:
        return next((marker for marker in self.world.markers if marker.kind == kind), None)

    def _is_held(self, shrine: Marker) -> bool:
        return shrine.side in (palette.TEAM_COLOURS if self.world.rules.teams else self.world.fighters)

    def _colour(self, shrine: Marker) -> Colour:
        if not self._is_held(shrine):
            return (
                palette.GOLD if self._is_golden else palette.ORANGE if self._is_contested else palette.PAPER
            )
        if self.world.rules.teams:
            return palette.TEAM_COLOURS[shrine.side]
        return self._ink(self.world.fighters[shrine.side])

    def _ink(self, fighter: DrawnFighter) -> Colour:
        return palette.TEAM_COLOURS.get(
            fighter.team, palette.YOU if fighter is self.world.me else palette.VIOLET
        )


def _side_name(fighter: DrawnFighter) -> str:
    return sides.team_name(fighter.team) if fighter.team else fighter_name(fighter)


def _draw_ring(pen: Pen, radius: float, colour: Colour, broken: bool) -> None:
    """Thick and faint inside, so that it is not taken for the mark of an attack."""
    rim = pen.place(outlines.circle(radius), 0, 0)
    pen.tint(rim, colour, 46)
    if broken:
        _draw_outline(pen, radius, colour, 0.16)
    else:
        pen.stroke(rim, palette.INK, 0.24, closed=True)
        pen.stroke(rim, colour, 0.16, closed=True)
    for turn in range(4):
        stone = pen.place(
            ((0.3, 0), (0, 0.3), (-0.3, 0), (0, -0.3)), *outlines.polar(radius, turn * math.pi / 2)
        )
        pen.fill(stone, palette.lit(colour), palette.INK)


def _draw_outline(pen: Pen, radius: float, colour: Colour, width: float = 0.09) -> None:
    for dash in range(12):
        line = pen.place(
            outlines.arc(radius, (dash - 0.3) * math.tau / 12, (dash + 0.3) * math.tau / 12), 0, 0
        )
        pen.stroke(line, palette.INK, width + 0.08)
        pen.stroke(line, colour, width)
