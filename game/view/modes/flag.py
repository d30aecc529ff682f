"""The scrolls and their stands, the mark on a carrier, and what each team should do now."""

import math
from typing import NamedTuple

from game.client import events
from game.client.drawn import DrawnFighter
from game.common.phrases import N_
from game.sim.facts import Phase
from game.sim.modes.flag import REACH, TEAMS, Flag, Status
from game.sim.throws import flight_time
from game.sim.units import Point
from game.view import palette
from game.view.art import outlines
from game.view.art.pen import Pen, ScreenPen
from game.view.camera import TILT
from game.view.hud import sides
from game.view.hud.cards import Gui
from game.view.hud.mode_cards import Chip, lay_chips, lay_hint
from game.view.humans.context import DrawContext, Layers
from game.view.input.bindings import Action
from game.view.modes.base import Banner, ModeView, Pointer
from game.view.modes.dial import draw_dial
from game.view.palette import TEAM_COLOURS
from game.view.text.language import _
from game.view.text.names import fighter_name

# Heights above the ground, in units.
_HANGING, _LYING, _IN_HAND, _ARC, _OVERHEAD = 0.82, 0.25, 1.0, 1.8, 3.0
_LAST_CALL = 5  # seconds of a stand-off in which the hint counts down too
_THROW_MEMORY = 2000  # ms; the server has answered a predicted throw by then
_NEWS = {
    "scroll-stolen": N_("{name} has stolen {scroll}!"),
    "scroll-dropped": N_("{name} has dropped {scroll}"),
    "scroll-returned": N_("{name} has returned {scroll}"),
    "scroll-won": N_("{name} scores for the {team}!"),
}
_OWN_NEWS = {
    "scroll-stolen": N_("You have stolen {scroll}!"),
    "scroll-dropped": N_("You have dropped {scroll}"),
    "scroll-returned": N_("You have returned {scroll}"),
    "scroll-won": N_("You score!"),
}


class _Shown(NamedTuple):
    status: int
    place: Point
    progress: float = 0
    carrier: DrawnFighter | None = None


class _OwnThrow(NamedTuple):
    at: float
    start: Point
    event: events.Threw


class FlagView(ModeView):
    _own_throw: _OwnThrow | None = None

    @property
    def _flag(self) -> Flag:
        assert isinstance(self.world.mode, Flag)
        return self.world.mode

    def react(self, event: events.Event, context: DrawContext) -> None:
        world, effects = self.world, context.effects
        if isinstance(event, events.Threw) and event.fighter is world.me:
            self._own_throw = _OwnThrow(world.own_time, (event.fighter.x, event.fighter.y), event)
        elif isinstance(event, events.Announced) and event.by and event.number in TEAMS:
            place, colour = (event.by.x, event.by.y), TEAM_COLOURS[event.number]
            effects.hoop(place, colour)
            if event.what == "scroll-won":
                effects.ring(place, palette.GOLD, 3)
                effects.scatter("star", palette.GOLD, place, count=12, reach=3.2, life=0.8)
                effects.scatter("spark", colour, place, count=8, reach=2, life=0.6)

    def draw_ground(self, pen: ScreenPen) -> None:
        for team in TEAMS:
            colour, shown = TEAM_COLOURS[team], self._shown(team)
            pen.baked(self._flag.stand(self.world.sim, team), _draw_base, team)
            if shown.carrier:
                pen.baked(shown.place, _draw_halo, int(pen.now * 12) % 4)
            elif shown.status != Status.HOME:
                pen.shadow(*shown.place, 0.4)
            if shown.status == Status.DROPPED:
                draw_dial(pen, shown.place, 1.1, 0.24, 1 - shown.progress, palette.lit(colour))

    def paint(self, layers: Layers, context: DrawContext) -> None:
        sprites, to_screen, bob = (
            context.art.sprites,
            context.camera.to_screen,
            math.sin(context.effects.now * 4),
        )
        for team in TEAMS:
            colour, shown = TEAM_COLOURS[team], self._shown(team)
            (x, y), stand = shown.place, self._flag.stand(self.world.sim, team)
            frame = [sprites.item("stand", colour).at(*to_screen(*stand))]
            layers.walls.append((stand[1], frame))  # under the fighters, who walk through it
            if shown.status == Status.HOME:
                frame.append(sprites.item("scroll", colour, 1.1).at(*to_screen(x, y - _HANGING / TILT)))
            elif shown.status == Status.DROPPED:
                rolled = sprites.item("scroll-rolled", colour, 1.1, 340)
                layers.standing.append((y, [rolled.at(*to_screen(x, y - (_LYING + 0.06 * bob) / TILT))]))
            elif shown.carrier:
                lift = _OVERHEAD + 0.4 * (shown.carrier is self.world.me) + 0.06 * bob
                layers.labels.append(sprites.item("scroll", colour, 1.1).at(*to_screen(x, y - lift / TILT)))
            else:
                lift = _IN_HAND + _ARC * 4 * shown.progress * (1 - shown.progress)
                rolled = sprites.item("scroll-rolled", colour, 1.1, round(shown.progress * 12) * 30 % 360)
                layers.labels.append(rolled.at(*to_screen(x, y - lift / TILT)))

    def lay_out(self, gui: Gui, subject: DrawnFighter | None) -> None:
        world = self.world
        if world.phase is not Phase.FIGHT:
            return
        lay_chips(gui, *map(self._chip, TEAMS))
        me = subject if subject and subject is world.me and subject.alive and subject.team else None
        if (until := self._flag.stand_off_until) and (seconds := self._seconds_to(until)) <= _LAST_CALL:
            lay_hint(gui, _("Both scrolls fly home in {count} s").format(count=seconds), palette.ORANGE)
        elif me and me.state.is_carrying(me.time):
            is_blocked = self._flag.scroll(me.team).is_away
            words = [_("Win your own scroll back to score") if is_blocked else _("Run it home!")]
            if self.bindings:
                words.append(_("{key} throws it").format(key=self.bindings.label(Action.SKILL)))
            lay_hint(gui, "  ·  ".join(words), palette.GOLD)
        elif me and (advice := self._advice(me)):
            lay_hint(gui, advice, palette.GOLD)

    def banner(self, news: events.Announced) -> Banner | None:
        if news.what == "scrolls-recalled":
            return Banner(_("Stand-off! Both scrolls fly home"), palette.PAPER)
        if news.what not in _NEWS or (team := news.number) not in TEAMS:
            return None
        scroll = _("the blue scroll") if team == 1 else _("the red scroll")
        if not news.by:
            words = _("The blue scroll flies home") if team == 1 else _("The red scroll flies home")
            return Banner(words, TEAM_COLOURS[team])
        gainer = 3 - team if news.what in ("scroll-stolen", "scroll-won") else team
        details = {"name": fighter_name(news.by), "scroll": scroll, "team": sides.team_name(gainer)}
        words = _OWN_NEWS[news.what] if news.by is self.world.me else _NEWS[news.what]
        return Banner(_(words).format(**details), TEAM_COLOURS[gainer], loud=news.what == "scroll-won")

    def pointers(self, subject: DrawnFighter | None) -> list[Pointer]:
        """A carrier is shown the way home, in place of the scroll in its hands."""
        found = []
        for team in TEAMS:
            shown = self._shown(team)
            if not (subject and shown.carrier is subject):
                found.append(Pointer(*shown.place, TEAM_COLOURS[team], "scroll-icon", REACH * 1.5))
            elif self._flag.scroll(own := 3 - team).is_away:
                found.append(Pointer(*self._flag.stand(self.world.sim, own), TEAM_COLOURS[own], "stand-icon"))
        return found

    def _advice(self, me: DrawnFighter) -> str:
        """For someone whose hands are empty."""
        own, theirs = self._flag.scroll(me.team), self._flag.scroll(3 - me.team)
        if own.status == Status.DROPPED:
            return _("Touch your scroll to send it home")
        if own.is_away:
            return _("Knock out the thief!")
        return _("Guard your carrier") if theirs.status in (Status.CARRIED, Status.THROWN) else ""

    def _chip(self, team: int) -> Chip:
        """With the seconds until the scroll flies home, if it is going to."""
        scroll, stand_off = self._flag.scroll(team), self._flag.stand_off_until
        if scroll.status == Status.DROPPED:
            until = min(scroll.until, stand_off or scroll.until)
            return Chip("hourglass", TEAM_COLOURS[team], str(self._seconds_to(until)))
        if scroll.is_away:
            rim = palette.GOLD if self.world.time % 600 < 300 else TEAM_COLOURS[team]
            return Chip("stand-icon", rim, str(self._seconds_to(stand_off)) if stand_off else "!")
        return Chip("scroll-icon", TEAM_COLOURS[team])

    def _seconds_to(self, instant: int) -> int:
        return math.ceil(min(max(instant - self.world.time, 0) / 1000, 999))

    def _shown(self, team: int) -> _Shown:
        """As everyone else is drawn, in the past, unless the player's own fighter has it or has thrown it."""
        world, scroll, me = self.world, self._flag.scroll(team), self.world.me
        if me and me.team == 3 - team and me.state.is_carrying(me.time) and world.phase is Phase.FIGHT:
            return _Shown(Status.CARRIED, (me.x, me.y), carrier=me)
        holder, throw = world.fighters.get(scroll.holder), self._own_throw
        if me and me.team == 3 - team and throw and 0 <= world.own_time - throw.at < _THROW_MEMORY:
            is_unanswered = scroll.status == Status.CARRIED and holder is me
            is_mine = scroll.status == Status.THROWN and scroll.since < throw.at + flight_time(0)
            if is_unanswered or is_mine:
                return _predicted_flight(throw, world.own_time)
        if scroll.status == Status.CARRIED and holder:
            return _Shown(Status.CARRIED, (holder.x, holder.y), carrier=holder)
        return _Shown(
            scroll.status, self._flag.place(world.sim, team, world.time), scroll.progress(world.time)
        )


def _predicted_flight(throw: _OwnThrow, time: float) -> _Shown:
    (x, y), event = throw.start, throw.event
    share = min((time - throw.at) / flight_time(math.dist(throw.start, (event.x, event.y))), 1)
    end = event.receiver or event
    return _Shown(Status.THROWN, (x + (end.x - x) * share, y + (end.y - y) * share), share)


def _draw_base(pen: Pen, team: int) -> None:
    """Round for the first team and pointed for the second, like the rings under their fighters."""
    reach = REACH * 1.35
    outline = outlines.circle(REACH) if team == 1 else ((reach, 0), (0, reach), (-reach, 0), (0, -reach))
    rim = pen.place(outline, 0, 0, zoom=1.15)
    pen.tint(rim, TEAM_COLOURS[team], 70)
    pen.stroke(rim, palette.INK, 0.2, closed=True)
    pen.stroke(rim, TEAM_COLOURS[team], 0.12, closed=True)


def _draw_halo(pen: Pen, frame: int) -> None:
    for ray in range(8):
        angle = (ray + frame / 4) * math.tau / 8
        point = pen.place(((0.75, -0.2), (1.2, 0), (0.75, 0.2)), 0, 0, angle)
        pen.fill(point, palette.GOLD, palette.INK)
