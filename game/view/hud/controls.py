"""The card of controls, at the bottom right. Each is ticked off as a new player tries them."""

from game.client import events
from game.client.world import ClientWorld
from game.common.phrases import N_
from game.sim.facts import Phase
from game.view import palette
from game.view.hud import minimap
from game.view.hud.cards import BODY, MARGIN, SMALL, Box, Card, Gui, shape
from game.view.input.bindings import ACTION_NAMES, SLOT_ACTIONS, Action
from game.view.settings import Settings
from game.view.text.language import _

_WIDTH, _ROW, _KEY = 170, 23, 74
_TALLEST = 136  # the netcode lesson's panel stands above it
_ABOVE_NOTICES = 66
_LINGER = 6.0  # seconds after the last move was tried
_LONGEST = 90.0
_CAPTIONS = ACTION_NAMES | {Action.SCORES: N_("Scores")}
_MOVES = Action.WALK, Action.ATTACK, Action.DASH, Action.GUARD, Action.SKILL, Action.SPECIAL
_TICK = f'<path d="M4 11 8 15 16 5" fill="none" stroke="rgb{palette.GREEN}" stroke-width="3.5"/>'


class Controls:
    def __init__(self, world: ClientWorld, settings: Settings, can_chat: bool) -> None:
        self._can_chat = can_chat
        self._world = world
        self._settings = settings
        self._tried: set[Action] = set()
        self._seconds_left = _LONGEST

    def update(self, dt: float) -> None:
        me = self._world.me
        if self._settings.seen_controls or not me:
            return
        if me.walking:
            self._tried.add(Action.WALK)
        for event in self._world.events:
            match event:
                case events.Ordered():
                    self._tried.add(Action.WALK)
                case events.Attack(fighter, slot=slot) if fighter is me:
                    self._tried.add(SLOT_ACTIONS[slot])
                case events.Dash(fighter) if fighter is me:
                    self._tried.add(Action.DASH)
                case events.Guard(fighter) if fighter is me:
                    self._tried.add(Action.GUARD)
        if self._tried >= set(self._actions()) - {Action.SCORES, Action.CHAT}:
            self._seconds_left = min(self._seconds_left, _LINGER)
        self._seconds_left -= dt
        self._settings.seen_controls = self._seconds_left <= 0

    def _box(self, gui: Gui) -> Box:
        """The most that it covers."""
        if self._world.phase is Phase.LOBBY:  # the party's panel has the right side
            return MARGIN, 2 * MARGIN + minimap.HEIGHT, _WIDTH, _TALLEST
        return gui.width - MARGIN - _WIDTH, gui.height - _ABOVE_NOTICES - _TALLEST, _WIDTH, _TALLEST

    def lay_out(self, gui: Gui) -> None:
        if self._world.me and self._world.me.alive:
            label, (x, y, width, height) = self._settings.bindings.label, self._box(gui)
            rows = tuple((label(each), _(_CAPTIONS[each]), each in self._tried) for each in self._actions())
            gui.lay(gui.card(_paint, rows), (x + width, y + height), "bottomright")

    def _actions(self) -> list[Action]:
        rules, me = self._world.rules, self._world.me
        offered = {
            Action.DASH: rules.dash_distance,
            Action.GUARD: rules.has_characters and rules.guard_time,
            Action.SKILL: me and me.state.character.skill,
            Action.SPECIAL: me and me.state.character.special,
            Action.CHAT: self._can_chat,
        }
        return [action for action in (*_MOVES, Action.SCORES, Action.CHAT) if offered.get(action, True)]


def _paint(gui: Gui, rows: tuple[tuple[str, str, bool], ...]) -> Card:
    row = min(_ROW, (_TALLEST - 8) / len(rows))
    margin, cap, size = (7, 19, BODY) if row == _ROW else (4, row - 1.5, BODY - 1.5)
    card = gui.panel(_WIDTH, len(rows) * row + 2 * margin)
    for index, (key, words, tried) in enumerate(rows):
        y = margin + (index + 0.5) * row
        card.plate((9, y + 0.5 - cap / 2, _KEY, cap), palette.MUTED, 5)
        card.plate((9, y + 0.5 - cap / 2, _KEY, cap * 0.87), palette.PAPER, 5)
        card.write(key, (9 + _KEY / 2, y - 1), SMALL, palette.INK, "center", room=_KEY - 6)
        card.write(words, (_KEY + 18, y), size, palette.GREEN if tried else palette.PAPER)
        if tried:
            card.place(shape(15 * gui.scale, _TICK), (_WIDTH - 17, y))
    return card
