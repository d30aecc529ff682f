"""What a knocked-out player sees: who did it and with what, and when or how they get back."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pygame

from game.client import events
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette
from game.view.art import enemies
from game.view.camera import Camera
from game.view.hud import blame, sides
from game.view.hud.cards import BODY, HEADING, LEAD, MARGIN, NUMBER, SMALL, Card, Gui, Looks, Point, pill
from game.view.input.bindings import Action, Bindings
from game.view.input.gamepad import is_button
from game.view.modes.base import Pointer
from game.view.text.language import _, phrase
from game.view.text.names import fighter_name

_WIDTH, _MOVE_HEIGHT = 320, 44
_TOP, _OUTLOOK_HEIGHT = 146, 32  # it lies under the minimap or the kill feed
_CLEARANCE = 30  # round a place that it must not cover
_SHOWN_FOR = 3500  # ms, when there is no coming back in this round


class _Killer(NamedTuple):
    name: str
    looks: Looks | None = None
    move: blame.Move = blame.Move()
    figure: str = ""  # an enemy's, in place of looks


class KnockOutCard:
    """It lies at one side, since the player goes on watching the middle of the screen."""

    def __init__(
        self, world: ClientWorld, camera: Camera, bindings: Bindings, play_again: Callable[[], None]
    ) -> None:
        self.button: pygame.Rect | None = None  # "Play again", while it can be pressed
        self._world = world
        self._camera = camera
        self._side = 0  # the left, or 1 for the right
        self._bindings = bindings
        self._play_again = play_again
        self._killer: _Killer | None = None
        self._hovering = self._pressed = False

    def handle(self, event: pygame.Event) -> bool:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self._hovering = bool(self.button and self.button.collidepoint(event.pos))
        if not self.button:
            return False
        if self._bindings.pressed(event) is Action.DASH or is_button(event, "a"):
            self._play_again()
            return True
        if getattr(event, "button", None) != pygame.BUTTON_LEFT:
            return False
        # On release, so that the new life does not begin with a walk to where the button was.
        if event.type == pygame.MOUSEBUTTONUP and self._pressed and self._hovering:
            self._play_again()
        self._pressed = event.type == pygame.MOUSEBUTTONDOWN and self._hovering
        return self._pressed

    def update(self, has_ring: bool) -> None:
        me = self._world.me
        for event in self._world.events:
            if isinstance(event, events.KnockOut) and event.fighter is me:
                move = blame.fatal_move(event, self._world.arena)
                if event.by and event.by.npc:
                    figure = enemies.figure_of(event.by.state.character)
                    self._killer = _Killer(fighter_name(event.by), None, move, figure)
                elif event.by:
                    self._killer = _Killer(fighter_name(event.by), sides.looks(event.by), move)
                elif move.culprit:
                    self._killer = _Killer(move.culprit, move=move)
                elif blame.is_the_ring(event, has_ring):
                    self._killer = _Killer(_("The ring"))
        if not me or me.alive:
            self._killer, self.button, self._side = None, None, 0

    def place(self, gui: Gui, corner: Point, pointers: Sequence[Pointer]) -> pygame.FRect | None:
        """Where it will lie, if at a side. It crosses over to uncover the mode's places, or its player."""
        world, me = self._world, self._world.me
        if not (me and self._killer and world.phase is Phase.FIGHT):
            return None
        is_stale = world.time - me.state.died_at >= _SHOWN_FOR
        if is_stale if world.respawn_in is None else not world.rules.automatic_respawn:
            return None
        killer = gui.card(_paint_killer, *self._killer)
        boxes = [pygame.FRect(MARGIN, max(_TOP, corner[1]), killer.width, killer.height + _OUTLOOK_HEIGHT)]
        if not world.mode.cooperative:  # which introduces its enemies on the right
            boxes.append(boxes[0].move_to(topright=(gui.width - MARGIN, _TOP)))
        places = (me.x, me.y), *((pointer.x, pointer.y) for pointer in pointers)
        spots = [pygame.Vector2(self._camera.to_screen(*place)) / gui.scale for place in places]
        hidden = [sum(map(box.inflate(2 * _CLEARANCE, 2 * _CLEARANCE).collidepoint, spots)) for box in boxes]
        self._side = min(range(len(boxes)), key=lambda side: (hidden[side], side != self._side))
        return boxes[self._side]

    def lay_out(self, gui: Gui, box: pygame.FRect | None) -> None:
        """`box` is what `place` gave."""
        self.button = self._lay_cards(gui, box)  # if a card has to wait, the last frame's is still shown

    def _lay_cards(self, gui: Gui, box: pygame.FRect | None) -> pygame.Rect | None:
        """Returns the button, if it can be pressed."""
        world, me = self._world, self._world.me
        if not me or me.alive or world.phase is not Phase.FIGHT:
            return None
        wait = world.respawn_in
        if wait is None:
            outlook = phrase(world.mode.fallen_line(world.sim))
        else:
            outlook = _("Back in {seconds}").format(seconds=max(1, math.ceil(wait)))
        if wait is not None and not world.rules.automatic_respawn:
            return self._lay_game_over(gui, outlook if wait else "")
        if self._killer and box:
            gui.lay(gui.card(_paint_killer, *self._killer), box.topleft, "topleft")
            anchor = "bottomright" if self._side else "bottomleft"
            gui.lay(gui.card(pill, outlook, palette.GOLD), getattr(box, anchor), anchor)
        else:
            gui.lay(gui.card(pill, outlook, palette.GOLD), (gui.width / 2, 100), "midtop")
        return None

    def _lay_game_over(self, gui: Gui, waiting: str) -> pygame.Rect | None:
        killer = gui.card(_paint_killer, *self._killer) if self._killer else None
        height = 134 + (killer.height if killer else 0)
        x, top = gui.width / 2, (gui.height - height) / 2 - 20
        gui.lay_panel(_WIDTH + 24, height, (x, top), palette.PANEL_LIGHT)
        heading = gui.card(Gui.label, _WIDTH, 50, _("Game over"), HEADING, palette.lit(palette.RED, 0.15))
        gui.lay(heading, (x, top + 8), "midtop")
        if killer:
            gui.lay(killer, (x, top + 58), "midtop")
        again = (self._bindings.prompt("", "a") + "  " + _("Play again")).strip()
        button = gui.card(_paint_button, waiting or again, not waiting, self._hovering)
        rect = gui.lay(button, (x, top + height - 16), "midbottom")
        return None if waiting else rect


def _paint_killer(gui: Gui, name: str, looks: Looks | None, move: blame.Move, figure: str) -> Card:
    label, left = _("Knocked out by"), 78 if looks or figure else 20
    width = min(_WIDTH, left + max(gui.measure(name, NUMBER), gui.measure(label, BODY)) + 22)
    if move.name:
        needed = 64 + max(gui.measure(move.name, BODY), gui.measure(move.answer, SMALL))
        width = min(_WIDTH, max(width, needed))
    height = 76 + _MOVE_HEIGHT if move.name else 76
    card = gui.blank(width, height)
    card.plate((0, 10, width, height - 10), palette.PANEL, 14, palette.RED)
    if move.name:
        card.plate((6, 74, width - 12, _MOVE_HEIGHT - 4), palette.NIGHT, 10)
        card.icon(move.icon, (28, 94), 32)
        card.write(move.name, (50, 87), BODY, palette.GOLD, room=width - 62)
        card.write(move.answer, (50, 103), SMALL, room=width - 60)
    if looks:
        card.portrait(looks, (40, 72), 72)
    elif figure:
        card.place(enemies.portrait(figure, round(56 * gui.scale)), (40, 43))
    card.write(label, (left, 29), BODY, palette.MUTED)
    card.write(name, (left, 52), NUMBER, room=width - left - 12)
    return card


def _paint_button(gui: Gui, words: str, ready: bool, hovering: bool) -> Card:
    face = (palette.lit(palette.GOLD) if hovering else palette.GOLD) if ready else palette.MUTED
    card = gui.panel(200, 44, palette.shaded(face, 0.35), 12)
    card.plate((0, 0, 200, 39), face, 12)
    card.write(words, (100, 20), LEAD, palette.INK, "center")
    return card
