"""The score bar, at the top: the clock between the two teams, or between the player and the best rival."""

import math
from typing import NamedTuple

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette
from game.view.hud import sides
from game.view.hud.cards import BODY, LEAD, MARGIN, NUMBER, SMALL, Card, Gui, pill
from game.view.text.language import _, phrase
from game.view.text.names import fighter_name

_CLOCK, _WING, _GAP = 96, 144, 3
WIDTH, HEIGHT = _CLOCK + 2 * (_WING + _GAP), 46
_HURRY = 15  # seconds


class _Side(NamedTuple):
    name: str
    score: int
    colour: palette.Colour
    team: int = 0


class MatchClock:
    """The time limit runs on between rounds, but only a round's fight is told when it ends."""

    def __init__(self, world: ClientWorld) -> None:
        self._world = world
        self._deadline = 0
        self._heard_in: tuple[int, bool] | None = None

    def update(self) -> None:
        if self._world.phase is Phase.FIGHT:
            self._deadline, self._heard_in = self._world.sim.phase_until, self._period

    @property
    def seconds(self) -> int | None:
        """None for someone who came in between two rounds."""
        world = self._world
        if world.phase is Phase.FIGHT:
            return math.ceil(world.time_left or 0)
        if world.phase is Phase.COUNTDOWN and world.round == 1:
            return math.ceil(world.rules.time_limit)
        if self._heard_in == self._period:
            return max(math.ceil((self._deadline - world.time) / 1000), 0)
        return None

    @property
    def _period(self) -> tuple[int, bool]:
        """Each match has its own deadline, and so has its sudden death."""
        return self._world.sim.started_at, self._world.sudden_death


def clock_text(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(int(seconds), 60))


def lay_out(gui: Gui, world: ClientWorld, subject: DrawnFighter | None, clock: MatchClock) -> None:
    rules, middle = world.rules, gui.width / 2
    if world.phase is Phase.LOBBY:
        gui.lay(gui.card(pill, _("Warm-up: nobody gets hurt")), (middle, MARGIN), "midtop")
        return
    if world.mode.cooperative:  # there is no rival, so the mode has a bar of its own
        return
    if not world.mode.has_end:
        words = _("Fighters: {count}").format(count=len(world.fighters))
        if subject:
            words += "  ·  " + _("Knock-outs: {count}").format(count=subject.kills)
        gui.lay(gui.card(pill, words), (middle, MARGIN), "midtop")
        return
    for side, outward in zip(_sides(world, subject), (-1, 1), strict=False):
        wing = gui.card(_paint_wing, side, rules.score_limit, outward)
        gui.lay(wing, (middle + outward * (WIDTH - _WING) / 2, MARGIN + HEIGHT / 2))
    goal = _("Sudden death") if world.sudden_death else phrase(world.mode.status_line(world.sim))
    card = gui.card(_paint_clock, clock.seconds, world.round, goal, world.sudden_death)
    gui.lay(card, (middle, MARGIN), "midtop")


def _sides(world: ClientWorld, subject: DrawnFighter | None) -> list[_Side]:
    """The two teams, or else the subject and the best of the rest."""
    if world.rules.teams:
        scores = world.mode.scores(world.sim).items()
        return [_Side(sides.team_name(team), score, sides.team_ink(team), team) for team, score in scores]
    ranked = sides.ranking(world)
    best = ranked[:2]
    pair = [subject, *(fighter for fighter in best if fighter is not subject)] if subject else best

    def side(fighter: DrawnFighter) -> _Side:
        place = 1 + sum(other.score > fighter.score for other in ranked)  # equals share a place
        # The rival's place is plain to see, and beside its score would be read as part of it.
        has_place = fighter is subject and ranked[0].score
        label = f"{place}. {fighter_name(fighter)}" if has_place else fighter_name(fighter)
        return _Side(label, fighter.score, sides.name_colour(world, fighter))

    return [side(fighter) for fighter in pair[:2]]


def _paint_wing(gui: Gui, side: _Side, limit: int, outward: int) -> Card:
    """The number stands next to the clock, and the bar grows towards it."""
    card = gui.panel(_WING, 38)
    inner, outer = ("midleft", "midright")[::outward]

    def from_edge(distance: float) -> float:
        return _WING - distance if outward > 0 else distance

    taken = card.write(str(side.score), (from_edge(_WING - 9), 16), NUMBER, side.colour, inner)
    start = 25 if side.team else 9
    if side.team:
        card.team_mark(side.team, (from_edge(14), 16), 6.5)
    card.write(side.name, (from_edge(start), 16), BODY, side.colour, outer, room=_WING - 13 - start - taken)
    length = (_WING - 18) * min(1, side.score / limit)
    card.plate((9, 30, _WING - 18, 4), palette.PANEL_LIGHT, 2)
    card.plate((min(from_edge(9), from_edge(9 + length)), 30, length, 4), side.colour, 2)
    return card


def _paint_clock(gui: Gui, seconds: int | None, round: int, goal: str, sudden_death: bool) -> Card:
    hurry = sudden_death or (seconds is not None and seconds <= _HURRY)
    card = gui.panel(_CLOCK, HEIGHT, palette.NIGHT, 12, palette.ORANGE if hurry else palette.PANEL_LIGHT)
    words = _("Round {number}").format(number=round) if seconds is None else clock_text(seconds)
    size, ink = LEAD if seconds is None else NUMBER, palette.ORANGE if hurry else palette.PAPER
    card.write(words, (_CLOCK / 2, 17), size, ink, "center", room=_CLOCK - 8 if seconds is None else None)
    card.write(
        goal,
        (_CLOCK / 2, 35),
        SMALL,
        palette.ORANGE if sudden_death else palette.MUTED,
        "center",
        room=_CLOCK - 8,
    )
    return card
