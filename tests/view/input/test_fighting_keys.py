import math

import pygame
import pytest

from game.client import events
from game.sim.combat.characters import Slot
from game.sim.moves import Refusal
from game.view.input.bindings import Action, Bindings
from game.view.world_view import WorldView
from tests.support.table import Table, hotel


class Hands:
    """A player's mouse and keys on a real view. The cursor starts north of the fighter."""

    def __init__(self, mode="deathmatch", bindings=None, weather=None):
        pygame.display.init()
        self.table = Table(mode, arenas=("field",))
        self.player = self.table.join("Ann", weather)
        self.bo = self.table.join("Bo")
        self.bindings = bindings or Bindings()
        self.view = WorldView(self.player.world, (320, 180))
        self.view.control(self.player, self.bindings)
        self.table.run(4.5 if mode != "classic" else 0.3)
        self.table.each_frame.append(lambda: self.view.update(1 / 60))
        self.table.place((self.player, 0, 0), (self.bo, 6, 6))
        self.fighter = self.table.world.fighters[self.player.me.id]
        self.point(0, -5)
        self.player.events.clear()

    def send(self, kind, **details):
        event = pygame.Event(kind, **details)
        self.bindings.track(event)
        self.view.handle(event)

    def point(self, x, y):
        self.cursor = self.view.camera.to_screen(x, y)
        self.send(pygame.MOUSEMOTION, pos=self.cursor)

    def right_button(self, kind):
        self.send(kind, button=pygame.BUTTON_RIGHT, pos=self.cursor)

    def key(self, key, kind=pygame.KEYDOWN):
        self.send(kind, key=key, mod=0)

    def seen(self, kind):
        return [event for event in self.player.events if isinstance(event, kind)]

    @property
    def guarding(self):
        return self.fighter.is_under("guard", self.table.room.match.now)


@pytest.mark.parametrize("weather", [None, hotel()])
def test_a_held_attack_repeats_without_refusals_and_stops_on_release(weather):
    hands = Hands(weather=weather)
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(3.9 * hands.fighter.character.attack.cooldown - 0.1)
    hands.right_button(pygame.MOUSEBUTTONUP)
    hands.table.run(2)
    assert len(hands.seen(events.WindUp)) == 4
    assert hands.seen(events.Refused) == []


def test_classic_attacks_once_a_click_and_ignores_the_new_keys():
    hands = Hands("classic")
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(3)
    for key in (pygame.K_q, pygame.K_e, pygame.K_f):
        hands.key(key)
    hands.table.run(1)
    assert (hands.fighter.orders, hands.seen(events.Refused)) == (1, [])


@pytest.mark.parametrize(("key", "slot"), [(pygame.K_q, Slot.SKILL), (pygame.K_e, Slot.SPECIAL)])
def test_the_skill_and_the_special_aim_at_the_cursor_and_interrupt_a_held_attack(key, slot):
    hands = Hands()
    hands.fighter.gain_charge(9999)
    match = hands.table.room.match
    match.record(hands.fighter.describe_body(match.now, match.world.rules))
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(0.1)
    hands.point(-5, 0)
    hands.key(key)
    hands.table.run(0.5)
    used = hands.seen(events.WindUp)[1]
    assert used.slot is slot
    assert math.cos(used.angle) < -0.98


@pytest.mark.parametrize("how", ["release", "focus", "chat"])
def test_the_guard_is_up_while_its_key_is_held(how):
    hands = Hands()
    hands.key(pygame.K_f)
    hands.table.run(0.6)
    hands.point(5, 0)
    hands.table.run(0.4)
    assert hands.guarding and len(hands.seen(events.Guard)) == 1
    assert math.cos(hands.player.me.facing) > 0.98
    if how == "release":
        hands.key(pygame.K_f, pygame.KEYUP)
    elif how == "focus":
        hands.send(pygame.WINDOWFOCUSLOST)
    else:
        hands.view.listening = False
    hands.table.run(0.12)
    assert not hands.guarding
    hands.view.listening = True
    hands.table.run(1)
    assert len(hands.seen(events.Guard)) == 1


def test_a_guard_held_until_it_wears_out_says_so_once_and_stays_down():
    hands = Hands()
    hands.key(pygame.K_f)
    hands.table.run(hands.table.world.rules.guard_time + 6)
    assert hands.seen(events.Refused) == [events.Refused(Refusal.GUARD_WORN)]
    assert len(hands.seen(events.Guard)) == 1


def test_a_stored_binding_wins_over_a_new_default():
    hands = Hands(bindings=Bindings({Action.DASH: "q"}))
    hands.key(pygame.K_q)
    hands.table.run(0.5)
    assert hands.seen(events.Dash) and not hands.seen(events.WindUp)
    hands.key(pygame.K_SPACE)
    hands.table.run(0.1)
    assert [event.slot for event in hands.seen(events.WindUp)] == [Slot.SKILL]


def test_the_cursor_on_an_enemys_head_means_the_enemy_unless_it_walks_there():
    hands = Hands()
    hands.point(6, 5)
    assert hands.view.local.aim() == ((6, 6), True)
    hands.bo.move_to(6, -10)
    hands.table.run(0.5)
    bo = hands.player.others[0]
    hands.point(bo.x, bo.y - 1.2)
    assert hands.view.local.aim()[0] == pytest.approx((bo.x, bo.y - 1.2), abs=0.15)
