"""Words and arrows that come and go: the countdown, banners, refused orders and hits from off screen."""

import math
from collections import deque

import pygame

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.common.phrases import N_
from game.sim.facts import Phase
from game.sim.moves import Refusal
from game.view import palette, text
from game.view.camera import ABOVE_FEET, BELOW_FEET, Camera
from game.view.hud import sides
from game.view.hud.cards import BODY, HEADING, HUGE, Card, Gui, caption, pill, shape
from game.view.sound import STREAK
from game.view.text.language import _, phrase
from game.view.text.names import fighter_name

BANNER_TOP = 64
_HEADLINE, _LINE = 148, 30
_INK = 52  # the height of a headline's letters
_APART = 50  # from the middle of the countdown's number to its lines
_OWN_WEIGHT = 100  # hiding the subject is worse than hiding all its neighbours
_NEAR = 8  # units
_LINES_RISE = 166  # above the bottom: the countdown's lines end over the character picker
_CALL_TIME, _PRAISE_TIME, _REMARK_TIME, _ARROW_TIME = 800, 2200, 1100, 1600  # ms
_GOAL_TIME = 6000  # ms for which someone who missed the countdown is told the goal
_ARROW_DISTANCE = 84
_NAME_ROOM = 130
_REFUSALS = {
    Refusal.DOWN: N_("You are knocked out"),
    Refusal.NOT_FIGHTING: N_("Wait for the fight"),
    Refusal.WALKING: N_("Stand still to attack"),
    Refusal.ATTACKING: N_("Still attacking"),
    Refusal.DASH_COOLING: N_("Dash is not ready"),
    Refusal.SKILL_COOLING: N_("Skill is not ready"),
    Refusal.NOT_CHARGED: N_("Land hits to charge your special"),
    Refusal.GUARD_WORN: N_("Your guard needs a rest"),
    Refusal.STUNNED: N_("You are stunned"),
    Refusal.EMPTY_HANDED: "",
    Refusal.REELING: N_("Too soon: wait for the end of your flight"),
    Refusal.NOT_IN_THIS_MODE: N_("No dash in this mode"),
}
# With characters, clicking faster than one can attack is how people play, and is no mistake.
_REFUSALS_WITH_CHARACTERS = _REFUSALS | {
    Refusal.ATTACKING: "",
    Refusal.NOT_IN_THIS_MODE: N_("You do not have that move"),
}


class Cues:
    """Times are the world's, so that cues stop, slow down and rewind with a replay."""

    def __init__(self, world: ClientWorld) -> None:
        self._world = world
        self._called = -math.inf
        self._came_late = world.time if world.phase is Phase.FIGHT and world.mode.has_end else -math.inf
        self._praise = -math.inf, ""
        self._remark = -math.inf, "", palette.ORANGE  # under the fighter
        self._was_charged = True
        self._arrows: deque[tuple[float, DrawnFighter]] = deque(maxlen=4)

    def update(self, camera: Camera, subject: DrawnFighter | None) -> None:
        now = self._world.time
        while self._arrows and self._arrows[-1][0] > now:
            self._arrows.pop()  # a replay has gone back
        if (me := self._world.me) and (me.charge == 1) != self._was_charged:
            self._was_charged = me.charge == 1
            since = now if self._was_charged else -math.inf  # it goes as soon as the special is spent
            self._remark = since, _("Your special is ready!"), palette.GOLD
        for event in self._world.events:
            match event:
                case events.PhaseChanged(Phase.FIGHT):
                    self._called = now
                case events.Refused(reason):
                    refusals = _REFUSALS_WITH_CHARACTERS if self._world.rules.has_characters else _REFUSALS
                    if refusals[reason]:
                        self._remark = now, _(refusals[reason]), palette.ORANGE
                case events.KnockOut(fighter, by) if by and by is self._world.me and not fighter.npc:
                    name = text.fit(fighter_name(fighter), BODY, _NAME_ROOM)
                    words = _("You knocked out {name}").format(name=name)
                    if by.streak >= STREAK:
                        words += "  ·  " + _("{count} in a row!").format(count=by.streak)
                    self._praise = now, words
                case events.Hit(fighter, by) if by and fighter is subject and not camera.sees(by.x, by.y):
                    self._arrows.append((now, by))

    def lay_banner(self, gui: Gui) -> None:
        me, radius = self._world.me, self._world.ring_radius
        if me and me.alive and radius is not None and math.hypot(me.x, me.y) > radius:
            lay_banner(gui, _("Get inside the ring!"), palette.VIOLET)
        elif me and me.alive and self._left(self._praise[0], _PRAISE_TIME):
            lay_banner(gui, self._praise[1], palette.GOLD)
        elif me and me.alive and self._left(self._came_late, _GOAL_TIME):
            lay_banner(gui, *self._briefing()[0])

    def lay_headline(self, gui: Gui, camera: Camera, subject: DrawnFighter | None) -> None:
        """It keeps clear of the subject, whom the player is trying to find, and of those who stand near."""
        world, middle = self._world, gui.width / 2
        calling = self._left(self._called, _CALL_TIME)
        if world.phase not in (Phase.COUNTDOWN, Phase.ROUND_OVER) and not calling:
            return
        own = _figure_box(gui, camera, subject)
        others = [_figure_box(gui, camera, fighter) for fighter in self._neighbours(subject)]

        def hidden(top: float, width: float, height: float) -> int:
            box = pygame.FRect(middle - width / 2, top, width, height)
            return len(box.collidelistall(others)) + _OWN_WEIGHT * own.colliderect(box)

        def hidden_by_headline(y: float, width: float = HUGE) -> int:
            return hidden(y - _INK / 2, width, _INK)

        heights = _HEADLINE, max(own.bottom + 45, _HEADLINE)
        if world.phase is Phase.COUNTDOWN:
            seconds = world.time_left or 0
            count = max(1, math.ceil(seconds))
            drop = max(0, seconds - count + 0.15) * 120  # each number lands from a little above
            lines = [gui.card(pill, words, colour) for words, colour in self._briefing()]
            width, height = lines[0].width, _LINE * len(lines)
            places = _countdown_places(heights, gui.height - _LINES_RISE, height, subject is world.me)
            y, top = min(places, key=lambda at: hidden_by_headline(at[0]) + hidden(at[1], width, height))
            gui.lay(gui.card(caption, str(count), HUGE), (middle, y - drop))
            for row, line in enumerate(lines):
                gui.lay(line, (middle, top + row * _LINE), "midtop")
            return
        if world.phase is Phase.ROUND_OVER:
            words, colour = sides.verdict(world)
            card, opacity = gui.card(caption, words, HEADING, colour), 1.0
        else:
            card, opacity = gui.card(caption, _("Fight!"), HUGE, palette.GOLD), calling * 5
        y = min(heights, key=lambda y: hidden_by_headline(y, card.width))
        gui.lay(card, (middle, y), opacity=opacity)

    def lay_around(self, gui: Gui, camera: Camera, subject: DrawnFighter) -> None:
        """Damage arrows and refused orders go beside the fighter, where the player is looking."""
        x, y = camera.to_screen(subject.x, subject.y)
        for time, attacker in self._arrows:
            if left := self._left(time, _ARROW_TIME):
                from_x, from_y = camera.to_screen(attacker.x, attacker.y)
                angle = math.atan2(from_y - y, from_x - x)
                across, down = _ARROW_DISTANCE * math.cos(angle), _ARROW_DISTANCE * math.sin(angle)
                arrow = gui.card(_paint_arrow, round(math.degrees(angle) / 5) * 5)
                gui.lay(arrow, (x / gui.scale + across, y / gui.scale + down), opacity=left * 3)
        if left := self._left(self._remark[0], _REMARK_TIME):
            words = gui.card(pill, self._remark[1], palette.PAPER, self._remark[2])
            gui.lay(words, (x / gui.scale, y / gui.scale + 34), opacity=left * 4)

    def _neighbours(self, subject: DrawnFighter | None) -> list[DrawnFighter]:
        """None once the fight is on, since words that dodged them would jump about."""
        if not subject or self._world.phase is Phase.FIGHT:
            return []
        others = (fighter for fighter in self._world.fighters.values() if fighter is not subject)
        return [each for each in others if math.hypot(each.x - subject.x, each.y - subject.y) < _NEAR]

    def _briefing(self) -> list[tuple[str, palette.Colour]]:
        world = self._world
        lines = [(phrase(world.mode.goal_line(world.sim)), palette.GOLD)]
        if world.me and (team := world.me.team) and len(world.mode.scores(world.sim)) > 1:
            words = _("You fight for the {team}").format(team=sides.team_name(team))
            lines.append((words, sides.team_ink(team)))
        return lines

    def _left(self, since: float, duration: float) -> float:
        """From 1 down to 0, and 0 at any other time."""
        age = self._world.time - since
        return 1 - age / duration if 0 <= age < duration else 0


def _countdown_places(
    heights: tuple[float, float], lowest: float, height: float, may_replace_banner: bool
) -> list[tuple[float, float]]:
    """The middle of the number and the top of the lines, the usual place first."""
    usual, below = heights
    places = [(usual, lowest), (usual, usual + _APART), (usual, below - _INK / 2)]
    places += [(below, max(below + _APART, lowest))]
    if may_replace_banner:
        places += [(BANNER_TOP + height + _APART, BANNER_TOP), (below, BANNER_TOP)]
    return [(y, top) for y, top in places if not top - _APART + 1 < y < top + height + _APART - 1]


def _figure_box(gui: Gui, camera: Camera, fighter: DrawnFighter | None) -> pygame.FRect:
    """With its name and its ring, in design units. Empty if there is no figure to see."""
    if not (fighter and fighter.alive):
        return pygame.FRect()
    (x, y), unit = camera.to_screen(fighter.x, fighter.y), camera.scale / gui.scale
    top = y / gui.scale - ABOVE_FEET * unit
    return pygame.FRect(x / gui.scale - unit, top, 2 * unit, (ABOVE_FEET + BELOW_FEET) * unit)


def lay_pause(gui: Gui) -> None:
    gui.lay(gui.card(caption, _("Paused"), HUGE), (gui.width / 2, _HEADLINE))
    gui.lay(
        gui.card(pill, _("The owner has paused the match"), palette.GOLD), (gui.width / 2, _HEADLINE + 62)
    )


def lay_banner(gui: Gui, words: str, colour: palette.Colour) -> None:
    gui.lay(gui.card(pill, words, palette.lit(colour), colour), (gui.width / 2, BANNER_TOP), "midtop")


def _paint_arrow(gui: Gui, degrees: int) -> Card:
    card = gui.blank(52, 52)
    arrow = (
        f'<path d="M6 2Q10 6 12 7.5L17 10 12 12.5Q10 14 6 18Q10 10 6 2Z" transform="rotate({degrees} 10 10)"'
        f' fill="rgb{palette.RED}" stroke="rgb{palette.PAPER}" stroke-width=".8"/>'
    )
    card.place(shape(52 * gui.scale, arrow), (26, 26))
    return card
