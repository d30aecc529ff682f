"""A real match, player and WorldView in one process, on a clock that is advanced by hand."""

import pygame

from game.client.connection import Connection
from game.client.player import Player
from game.messages import WIRE
from game.sim import facts, orders
from game.sim.catalogue import Rotation
from game.sim.combat.characters import Slot
from game.sim.match import Match
from game.sim.units import to_steps
from game.view.input.bindings import Bindings
from game.view.world_view import WorldView
from net import NetManager


class Direct(Connection):
    """Hands orders straight to a match."""

    def __init__(self, match):
        self.time = 0.0
        super().__init__(NetManager(WIRE, None, clock=lambda: self.time / 1000))
        self.match = match
        self.orders = []

    def join(self, request):
        who = request.name, request.look, request.colour
        self.world.my_id = self.match.roster.enter(*who, character=request.character).id
        self.match.advance(int(self.time))
        self.world.replace(self.match.world.describe(int(self.time)), self.time)

    def update(self):
        self.world.feed(self.match.advance(int(self.time)))
        self.world.advance(self.time)

    def instant_for_order(self):
        return int(self.time)

    def give(self, order):
        self.orders.append(order)
        self.match.order(self.match.world.fighters[self.world.my_id], order)

    def list_rooms(self): ...

    def say(self, text, team): ...

    def pause(self, paused): ...


class ViewHarness:
    def __init__(self, mode="deathmatch", arenas=("temple",), size=(960, 540), seed=1, character=None):
        pygame.display.init()
        self.match = Match(Rotation([mode], arenas), seed, running=True)
        self.connection = Direct(self.match)
        self.player = Player(self.connection)
        self.player.join("Hero", look=0, colour=0, character=character)
        self.world = self.player.world
        self.bindings = Bindings()
        self.surface = pygame.Surface(size)
        self.world_view = WorldView(self.world, size)
        self.world_view.control(self.player, self.bindings)

    def enter(self, name, x, y, look=1, colour=5, character=""):
        fighter = self.match.roster.enter(name, look, colour, character=character)
        self.put(fighter.id, x, y)
        return fighter

    def put(self, id, x, y):
        self.connection.time += 1  # a life is known by the instant at which it began
        self.player.update()
        character = self.match.world.rules.place_in_cast(self.match.world.fighters[id].character)
        self.match.record(facts.Spawned(self.match.now, id, *to_steps(x, y), character))

    def use(self, fighter, x, y, slot=Slot.ATTACK):
        """Another fighter's attack, skill or special."""
        fighter.gain_charge(9999)
        self.match.order(fighter, orders.Attack(self.match.now, *to_steps(x, y), self.match.now, slot))

    def frame(self, dt=1 / 60):
        self.connection.time += dt * 1000
        self.player.update()
        self.world_view.update(dt)
        self.world_view.draw(self.surface)
        self.world_view.prepare(0.0002)

    def run(self, seconds, dt=1 / 60):
        for _ in range(round(seconds / dt)):
            self.frame(dt)

    def settle(self):
        """Until spawn protection is over, the camera is at rest and the first picture is made."""
        self.run(2, dt=0.25)
        while not self.world_view.ready:
            self.frame(0)

    def send(self, kind, **details):
        event = pygame.Event(kind, **details)
        self.bindings.track(event)
        self.world_view.handle(event)

    def click(self, position, button=pygame.BUTTON_LEFT):
        self.send(pygame.MOUSEBUTTONDOWN, button=button, pos=position)
        self.send(pygame.MOUSEBUTTONUP, button=button, pos=position)
