"""Everything that is drawn over the WorldView."""

import math
from functools import partial

import pygame

from game.client.drawn import DrawnFighter
from game.client.player import Player
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.tools.lesson import LessonConnection
from game.view import palette
from game.view.camera import Camera
from game.view.hud import awards, board, chat, kill_feed, minimap, mode_cards, score_bar
from game.view.hud.arrivals import Arrivals
from game.view.hud.board import Board
from game.view.hud.cards import MARGIN, Gui, OutOfTime
from game.view.hud.character_picker import CharacterPicker
from game.view.hud.chat import Chat
from game.view.hud.controls import Controls
from game.view.hud.cues import Cues, lay_banner, lay_pause
from game.view.hud.giving_way import GivingWay
from game.view.hud.graphs import Graphs
from game.view.hud.kill_feed import KillFeed
from game.view.hud.knock_out_card import KnockOutCard
from game.view.hud.lag import LagWarning
from game.view.hud.objective import ObjectiveHud
from game.view.hud.record_keeper import RecordKeeper
from game.view.hud.vitals import Vitals
from game.view.input.bindings import Action
from game.view.input.gamepad import STICKS_MOVED
from game.view.settings import Settings
from game.view.sound import Sound
from game.view.text.language import _, language
from game.view.text.names import fighter_name
from game.view.turns import Turns, is_eventful
from net import State

_SCROLL_ROWS = 3
_MOTIONS = (pygame.MOUSEMOTION, STICKS_MOVED)
_BUDGET = 0.0005  # seconds of a frame for painting cards, if `prepare` is there to paint the rest
_LEAST_PREPARING = 3  # such budgets
_SAVE_WAIT = 1.0  # seconds for which the record is left to `prepare`, which a minimised window never calls
_MOST_LATE = 12  # frames in a row that may show an old HUD
_GIVING_WAY = "vitals", "lag", "controls"  # parts that open round all that is behind them
_SIDEBAR_RISE = 150  # the awards and the picker start at least this far above the middle


class Hud:
    """Without a `player`, as in a replay, there is no chat, no link to report on and no record to keep."""

    def __init__(
        self,
        world: ClientWorld,
        camera: Camera,
        settings: Settings,
        sound: Sound,
        size: tuple[int, int],
        player: Player | None = None,
    ) -> None:
        self.following: int | None = None  # whom a watcher's camera follows
        self.frame_seconds = 0.0  # the last frame's work
        self.chat = Chat(player, settings.bindings, sound) if player else None
        self.knock_out_card = KnockOutCard(world, camera, settings.bindings, self._play_again)
        self.picker = CharacterPicker(player, settings, lambda: sound.play("click")) if player else None
        if self.picker and player:
            self.picker.number_keys = not isinstance(player.connection, LessonConnection)
        # Practice sets this to None, so that it stays out of the profile.
        self.record_keeper = RecordKeeper(world, self.chat.tell) if self.chat else None
        self._world = world
        self._camera = camera
        self._settings = settings
        self._sound = sound
        self._player = player
        self._vitals = Vitals()
        self._feed = KillFeed()
        self._clock = score_bar.MatchClock(world)
        self._top: float = kill_feed.BOTTOM  # which is lower than the minimap and the banners
        self._board = Board(in_party=bool(player and player.party))
        self._cues = Cues(world)
        self._objective = ObjectiveHud(world, camera, settings.bindings if player else None)
        self._controls = Controls(world, settings, bool(player and player.connection.can_chat))
        self._graphs = Graphs()
        self._arrivals = Arrivals()
        self._lag = LagWarning()
        self._giving_way = GivingWay(world, camera)
        self._scores_held = self._had_ring = False
        self._prepared, self._awaited = False, True  # the second: whether cards are waiting to be painted
        self._late = 0  # frames
        self._turns = Turns()
        self._had_input = False  # since the last frame
        self._marks = minimap.Marks(world, camera)
        self._unsaved_for = 0.0  # seconds
        self.resize(size)

    @property
    def typing(self) -> bool:
        return bool(self.chat and self.chat.editor)

    def resize(self, size: tuple[int, int]) -> None:
        self._size, self._gui, self._language = size, Gui(size), language()
        self._minimap: pygame.Rect | None = None
        self._panels: dict[str, pygame.Rect] = {}  # those on the screen that give way, by name
        self._spared: tuple[str, ...] | None = None  # the parts that did not open round the subject
        self._giving_way.cut(())
        self.reserve_top(self._top)

    def reserve_top(self, height: float) -> None:
        """The camera then goes far enough north for a fighter at that edge to stand below this height."""
        self._top, scale = height, self._gui.scale
        self._camera.insets = height * scale, mode_cards.HINT_TOP * scale

    def close(self) -> None:
        """Puts away the line being typed, and saves the record. The HUD can still be used."""
        if self.record_keeper:
            self.record_keeper.save()
        if self.chat:
            self.chat.close()

    def handle(self, event: pygame.Event) -> bool:
        """Whether `event` was the HUD's."""
        self._had_input |= event.type not in _MOTIONS
        if any(part and part.handle(event) for part in (self.chat, self.knock_out_card, self.picker)):
            return True
        action = self._settings.bindings.pressed(event)
        if action is Action.SCORES:
            self._scores_held = True
        elif action is Action.OVERLAY:
            self._graphs.shown = not self._graphs.shown
        elif event.type == pygame.MOUSEWHEEL and self.board_is_up:
            self._board.scroll(-event.y * _SCROLL_ROWS)
        else:
            return False
        return True

    def update(self, dt: float) -> None:
        """Call after the view's update and before the sound's, since it drops events that go unannounced."""
        world, subject = self._world, self._subject
        world.events = self._arrivals.limit(world, dt)
        self._turns.advance(0 if self._had_input or world.restarted else dt, True, is_eventful(world))
        self._had_input = False
        self._scores_held = self._scores_held and self._settings.bindings.held(Action.SCORES)
        had_ring, self._had_ring = self._had_ring, world.ring_radius is not None
        has_ring = had_ring or self._had_ring  # it is gone by the time its last knock-out of a round is shown
        self._vitals.update(dt, subject)
        self._clock.update()
        if world.phase is not Phase.LOBBY:  # whose panel shows who comes and goes
            self._feed.update(world, has_ring)
        self._cues.update(self._camera, subject)
        self._objective.update(subject)
        self._controls.update(dt)
        self.knock_out_card.update(has_ring)
        if self.picker:
            self.picker.update(dt)
        if self.record_keeper:
            self.record_keeper.update(dt)
            self._unsaved_for = self._unsaved_for + dt if self.record_keeper.is_due else 0
            if self._unsaved_for > (_SAVE_WAIT if self._prepared else 0):
                self.record_keeper.save()
        if self.chat and self._player:
            connection, link = self._player.connection, self._player.link
            self.chat.update(dt)
            self._lag.update(dt, link.rtt, connection.most_rewind)
            self._graphs.update(dt, link, world.corrected, self.frame_seconds)

    def draw(self, surface: pygame.Surface) -> None:
        """What takes long to paint, such as the results, appears whole a few frames late."""
        can_wait, self._prepared = self._prepared and self._late < _MOST_LATE, False
        if self._lay_out_within(_BUDGET if can_wait else math.inf, strict=True):
            self._late, self._awaited = 0, False
            self._open_panels()
            draw_cards = self._gui.draw
        else:
            self._late, self._awaited = self._late + 1, True
            draw_cards = self._gui.draw_again
        uncovered = self._giving_way.uncovered(surface)
        draw_cards(surface)
        if area := self._minimap:
            if self._turns.is_up(2) or area != self._marks.area:
                self._marks.record(area, self._gui.scale, self._subject, self._objective.pointers)
            self._marks.draw(surface)
        if uncovered:
            surface.fblits(uncovered)
            if "vitals" in self._panels:
                self._vitals.draw_health_again(surface)

    def prepare(self, seconds: float) -> None:
        """Between frames, it paints the cards that are awaited, saves the record, or paints ahead."""
        self._prepared = True
        if self._awaited:
            self._awaited = not self._lay_out_within(max(seconds, _LEAST_PREPARING * _BUDGET))
            self._gui.abandon()
        elif self.record_keeper and self.record_keeper.is_due:
            self.record_keeper.save()
        else:
            self._board.prepare(self._gui, self._world)

    def _open_panels(self) -> None:
        before, self._panels = self._panels, self._gui.boxes_of(_GIVING_WAY)
        in_use = ("picker",) if self.picker and self.picker.hovered else ()
        spared = None if self.board_is_up else ("around", *self._panels, *in_use)
        if self._turns.is_up(3) or self._panels.keys() != before.keys() or spared != self._spared:
            self._spared = spared
            self._giving_way.cut(self._panels.values())
            # The camera makes this rare: it takes a chat, a tall column, or a throw that outruns the view.
            if spared and (subject := self._subject) and subject.alive:
                self._giving_way.cut_round(subject, self._gui, spared)

    def _lay_out_within(self, seconds: float, strict: bool = False) -> bool:
        if self._language != language():
            self.resize(self._size)
        self._gui.budget, self._gui.strict = seconds, strict
        try:
            self._lay_out()
        except OutOfTime:
            self._gui.abandon()
            return False
        return True

    def _lay_out(self) -> None:
        gui, world, subject = self._gui, self._world, self._subject
        results = world.phase is Phase.RESULTS
        if self.board_is_up:
            self.knock_out_card.button = None
            self._lay_board(gui, subject)
        else:
            self._lay_fight(gui, subject)
        picker_on_top = world.phase is Phase.LOBBY and self._offered_picker and not self.board_is_up
        if not (results or picker_on_top):
            score = partial(score_bar.lay_out, gui, world, subject, self._clock)
            gui.lay_part("score", self._turns.is_up(1), score)
        if self.chat and self._player:
            beside_board = (gui.width - board.width(world.rules)) / 2 - 2 * MARGIN
            self.chat.lay_out(gui, min(chat.WIDTH, beside_board) if self.board_is_up else chat.WIDTH)
            self._graphs.lay_out(gui, self._player.link)
        self._lay_banner(gui)
        if results:
            self._minimap = None
        else:
            gui.lay_part("minimap", self._turns.is_up(2), self._lay_minimap)

    def _lay_minimap(self) -> None:
        self._minimap = minimap.lay_out(self._gui, self._world.arena)

    @property
    def _subject(self) -> DrawnFighter | None:
        """Whose health and score are shown."""
        me = self._world.me
        return me if me and me.alive else self._world.fighters.get(self.following or 0, me)

    @property
    def board_is_up(self) -> bool:
        return self._scores_held or self._world.phase is Phase.RESULTS

    @property
    def _offered_picker(self) -> CharacterPicker | None:
        return self.picker if self.picker and self.picker.offered else None

    def _lay_board(self, gui: Gui, subject: DrawnFighter | None) -> None:
        world = self._world
        left, top = (gui.width + board.width(world.rules)) / 2 + MARGIN, self._board.lay_out(gui, world)
        if world.phase is not Phase.RESULTS:
            self._objective.lay_beside_board(gui, subject, (left, top))
        if world.phase is Phase.RESULTS and world.rules.has_characters:
            top = min(top, gui.height / 2 - _SIDEBAR_RISE)
            top += awards.lay_out(gui, world, (left, top))
            if picker := self._offered_picker:
                picker.lay_out(gui, top_left=(left, top))
        elif self.picker:
            self.picker.tiles = {}

    def _lay_fight(self, gui: Gui, subject: DrawnFighter | None) -> None:
        world = self._world
        picker, in_lobby = self._offered_picker, world.phase is Phase.LOBBY
        knock_out_box = self.knock_out_card.place(gui, self._objective.corner, self._objective.pointers)
        self._objective.lay_out(gui, subject, knock_out_box)
        if picker:
            gui.lay_part("picker", True, partial(picker.lay_out, gui))
        if subject and subject.alive and (in_lobby or not picker):
            bindings = self._settings.bindings if self._player and subject is world.me else None
            vitals = partial(self._vitals.lay_out, gui, subject, world.rules, bindings)
            gui.lay_part("vitals", self._turns.is_up(0), vitals)
            if self._lag.shown:
                gui.lay_part("lag", True, partial(self._lag.lay_out, gui))
        if subject and subject.alive:
            gui.lay_part("around", True, partial(self._cues.lay_around, gui, self._camera, subject))
        if not in_lobby:
            self._feed.lay_out(gui, self._world.time)
        if not self._settings.seen_controls:
            gui.lay_part("controls", True, partial(self._controls.lay_out, gui))
        if self._player and self._player.party and self._player.connection.paused:
            lay_pause(gui)
        else:
            self._cues.lay_headline(gui, self._camera, subject)
            self.knock_out_card.lay_out(gui, knock_out_box)

    def _lay_banner(self, gui: Gui) -> None:
        link, subject = self._player.link if self._player else None, self._subject
        if link and link.state is State.RECONNECTING:
            words = _("Connection lost. Reconnecting (try {number})").format(number=link.tries + 1)
            lay_banner(gui, words, palette.ORANGE)
        elif self.board_is_up or self._objective.lay_banner(gui):
            return
        elif subject and subject is not self._world.me:
            lay_banner(gui, _("Watching {name}").format(name=fighter_name(subject)), palette.MUTED)
        else:
            self._cues.lay_banner(gui)

    def _play_again(self) -> None:
        if self._player:
            self._sound.play("click")
            self._player.respawn()
