"""The kill feed, at the top right: who knocked out whom, and who came and went."""

from collections import deque
from typing import NamedTuple

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view import palette
from game.view.hud import blame, score_bar, sides
from game.view.hud.cards import BODY, MARGIN, SMALL, Card, Gui
from game.view.palette import Colour
from game.view.sound import STREAK
from game.view.text.language import _
from game.view.text.names import fighter_name

_ROWS = 5
_HEIGHT, _PITCH = 24, 27
BOTTOM = MARGIN + (_ROWS - 1) * _PITCH + _HEIGHT
_LIFE, _SLIDE = 6000, 180  # ms
_CROWD, _GAP = 48, 400  # fighters, and ms between the rows that are about others
_UNSEEN = 8  # ms for each row, so that no two are painted at once, nor in the busy frame of a knock-out


class _Entry(NamedTuple):
    name: str
    colour: Colour
    by: tuple[str, Colour] | None = None
    streak: int = 0
    mine: bool = False
    icon: str = "attack"


class KillFeed:
    def __init__(self) -> None:
        self._entries: deque[tuple[float, _Entry]] = deque(maxlen=_ROWS)

    def update(self, world: ClientWorld, has_ring: bool) -> None:
        while self._entries and self._entries[-1][0] > world.time:
            self._entries.pop()  # a replay has gone back, and will tell of this again
        gone = {event.fighter for event in world.events if isinstance(event, events.Left)}
        for event in world.events:
            if isinstance(event, events.KnockOut) and event.fighter in gone and not event.by:
                continue  # leaving counts as a knock-out, but is told once
            if (entry := _entry(world, event, has_ring)) and (entry.mine or not self._is_swamped(world)):
                self._entries.append((world.time, entry))

    def lay_out(self, gui: Gui, now: float) -> None:
        recent = [(now - time, entry) for time, entry in self._entries if 0 <= now - time < _LIFE]
        for row, (age, entry) in enumerate(recent):
            if age >= _UNSEEN * (row + 1):
                card, away = gui.card(_paint, entry), max(0, 1 - min(age, _LIFE - age) / _SLIDE)
                x = gui.width - MARGIN + (card.width + MARGIN) * away**2
                gui.lay(card, (x, MARGIN + row * _PITCH), "topright")

    def _is_swamped(self, world: ClientWorld) -> bool:
        """In a crowd, rows would be pushed out before they had slid in."""
        return len(world.fighters) > _CROWD and any(world.time < time + _GAP for time, _row in self._entries)


def _entry(world: ClientWorld, event: events.Event, has_ring: bool) -> _Entry | None:
    match event:
        case events.KnockOut(fighter, by) if not fighter.npc or fighter.state.is_boss:
            mine = world.me is not None and world.me in (fighter, by)
            move = blame.fatal_move(event, world.arena)
            if by:
                return _Entry(*_named(world, fighter), _named(world, by), by.streak, mine, move.icon)
            if move.culprit:
                return _Entry(*_named(world, fighter), (move.culprit, palette.ORANGE), 0, mine, move.icon)
            if blame.is_the_ring(event, has_ring):
                icon = "ring" if world.rules.has_characters else "attack"
                return _Entry(*_named(world, fighter), (_("The ring"), palette.VIOLET), 0, mine, icon)
            return _Entry(_("{name} is down").format(name=fighter_name(fighter)), palette.MUTED, mine=mine)
        case events.Entered(fighter) if not fighter.bot and fighter is not world.me:
            return _Entry(_("{name} joined").format(name=fighter.name), palette.MUTED)
        case events.Left(fighter) if not fighter.bot:
            return _Entry(_("{name} left").format(name=fighter.name), palette.MUTED)
    return None


def _named(world: ClientWorld, fighter: DrawnFighter) -> tuple[str, Colour]:
    return fighter_name(fighter), sides.name_colour(world, fighter)


def _paint(gui: Gui, entry: _Entry) -> Card:
    streak = f"×{entry.streak}" if entry.streak >= STREAK else ""
    badge = gui.measure(streak, SMALL) + 10 if streak else 0
    widest = (gui.width - score_bar.WIDTH) / 2 - 2 * MARGIN
    room = (widest - badge - 52) / 2 if entry.by else widest - 20
    lead = min(gui.measure(entry.by[0], BODY), room) + 28 + (badge + 4 if badge else 0) if entry.by else 0
    width = lead + min(gui.measure(entry.name, BODY), room) + 20
    card = gui.panel(width, _HEIGHT, radius=8, rim=palette.GOLD if entry.mine else None)
    middle = _HEIGHT / 2
    if entry.by:
        card.write(entry.by[0], (10, middle), BODY, entry.by[1], room=room)
        if streak:
            card.plate((lead - 18 - badge, 5, badge, _HEIGHT - 10), palette.ORANGE, 7)
            card.write(streak, (lead - 18 - badge / 2, middle), SMALL, palette.INK, "center")
        if entry.icon != "attack":  # the others are finer, and need a lighter ground
            card.plate((lead - 15, 2, 22, _HEIGHT - 4), palette.PANEL_LIGHT, 6)
        card.icon(entry.icon, (lead - 4, middle), 20)
    card.write(entry.name, (10 + lead, middle), BODY, entry.colour, room=room)
    return card
