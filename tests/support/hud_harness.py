"""A real player's HUD on the in-memory network, with a record of what each frame says and where."""

import itertools

import pygame

from game.sim import facts
from game.view.camera import Camera
from game.view.hud import Hud
from game.view.hud.cards import Card, Gui
from game.view.settings import Settings
from game.view.sound import Sound


class RecordingCard(Card):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.words, self.clipped = [], []

    def write(self, words, *arguments, **options):
        self.words.append(words)
        return super().write(words, *arguments, **options)

    def place(self, picture, *arguments):
        rect = super().place(picture, *arguments)
        ink = picture.get_bounding_rect(64).move(rect.topleft)
        if ink and not self.picture.get_rect().contains(ink):
            self.clipped.append(ink)
        return rect


class RecordingGui(Gui):
    def __init__(self, size):
        super().__init__(size)
        self.coming, self.shown = [], []

    def blank(self, width, height):
        return RecordingCard(self.scale, width, height)

    def lay(self, card, *arguments, **options):
        rect = super().lay(card, *arguments, **options)
        self.coming.append((card, rect))
        return rect

    def draw(self, surface):
        super().draw(surface)
        self.shown, self.coming = self.coming, []


class HudHarness:
    def __init__(self, table, name="Ann", size=(960, 540), **options):
        pygame.display.init()
        self.table = table
        self.player = table.join(name, **options)
        self.world = self.player.world
        self.settings = Settings(seen_controls=True)
        self.sound = Sound(self.settings)
        self.surface = pygame.Surface(size)
        self.camera = Camera(size, (self.world.arena.width, self.world.arena.height), 8)
        self.hud = Hud(self.world, self.camera, self.settings, self.sound, size, self.player)
        self.hud._gui = self.gui = RecordingGui(size)
        table.each_frame.append(self.update)

    def update(self):
        if me := self.world.me:
            self.camera.jump_to(me.x, me.y)
        self.hud.update(1 / 60)

    def cards(self):
        self.hud.draw(self.surface)
        return self.gui.shown

    def words(self):
        return [words for card, _rect in self.cards() for words in card.words if words]

    def send(self, kind, **details):
        event = pygame.Event(kind, **details)
        self.settings.bindings.track(event)
        return self.hud.handle(event)

    def hold(self, key, mod=0):
        return self.send(pygame.KEYDOWN, key=key, mod=mod)

    def press(self, key, mod=0):
        taken = self.hold(key, mod)
        self.send(pygame.KEYUP, key=key, mod=mod)
        return taken

    def click(self, position):
        taken = self.send(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=position)
        self.send(pygame.MOUSEBUTTONUP, button=pygame.BUTTON_LEFT, pos=position)
        return taken

    def say(self, words, key=pygame.K_RETURN):
        self.press(key)
        self.send(pygame.TEXTINPUT, text=words)
        self.press(pygame.K_RETURN)
        self.table.run(0.3)

    def hurt(self, victim, by, hp=0):
        """By ids, and as the referee would."""
        match = self.table.room.match
        match.record(facts.Hurt(match.now, victim, by, hp) if hp else facts.KnockedOut(match.now, victim, by))
        if not hp:
            match.knocked_out(match.world.fighters[victim])


def assert_tidy(harness):
    """Cards lie within the window, and apart or one on another; nothing is cut off at a card's edge."""
    cards = harness.cards()
    assert [
        card.words for card, rect in cards if card.clipped or not harness.surface.get_rect().contains(rect)
    ] == []
    for (under, low), (over, high) in itertools.combinations(cards, 2):
        stacked = low.inflate(2, 2).contains(high) and (not under.words or under.height > 60)
        assert stacked or not low.colliderect(high.inflate(-2, -2)), (under.words, low, over.words, high)
