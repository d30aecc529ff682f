"""The cards of waves: the bar at the top, the party, the boons held, and the trick of a new enemy."""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.combat.boons import BOONS, Boons, held
from game.sim.facts import Phase
from game.sim.modes.base import FULL_PARTY
from game.sim.modes.waves import Waves, plan
from game.sim.modes.waves.horde import is_raging
from game.sim.modes.waves.offerings import may_choose
from game.sim.modes.waves.revival import SECOND_WINDS
from game.view import palette
from game.view.art import enemies
from game.view.hud import minimap, score_bar, sides
from game.view.hud.cards import BODY, LEAD, MARGIN, NUMBER, SMALL, Card, Gui, Looks, Point
from game.view.hud.mode_cards import lay_high_hint, lay_hint
from game.view.text.language import _
from game.view.text.names import described, fighter_name

_WAVE, _WINDS, _GAP = 78, 58, 3
_MIDDLE, _HEIGHT = score_bar.WIDTH - _WAVE - _WINDS - 2 * _GAP, score_bar.HEIGHT
_COLUMN, _ROW, _BOON = 140, 24, 28  # the left column's width, a friend's height and a boon's side
_BOON_ROW, _BOON_LIST = 32, 200
CORNER = MARGIN + _COLUMN, 2 * MARGIN + minimap.HEIGHT + (FULL_PARTY - 1) * (_ROW + 2) + 3 * _BOON
_BAR_STEPS = 100
_HURRY = 60  # seconds before the time limit from which it is shown
_INTRODUCTION = 8000  # ms from an enemy's first appearance
_INTRODUCTION_WIDTH = 272


def lay_out(gui: Gui, world: ClientWorld, mode: Waves, subject: DrawnFighter | None) -> None:
    if world.phase is Phase.LOBBY:
        return
    lay_bar(gui, world, mode)
    progress = mode.progress
    subject = world.me or subject  # a fallen player's camera follows a friend, but the column stays their own
    top = _lay_party(gui, world, subject)
    if subject and subject.state.boons:
        gui.lay(gui.card(_paint_boons, subject.state.boons), (MARGIN, top), "topleft")
    if progress.break_until and (me := world.me):
        if may_choose(me.state, progress):
            lay_high_hint(gui, _("Stand on an offering to take its boon"), palette.GOLD)
        elif any(may_choose(friend.state, progress) for friend in world.contestants):
            lay_high_hint(gui, _("Waiting for the others to choose"), palette.MUTED)
    elif world.phase is Phase.FIGHT:
        _lay_introduction(gui, world, mode)
        _lay_revival(gui, world)


def lay_bar(gui: Gui, world: ClientWorld, mode: Waves) -> None:
    if world.phase is Phase.LOBBY:
        return
    progress, left = mode.progress, (gui.width - score_bar.WIDTH) / 2
    seconds = math.ceil(world.time_left or _HURRY) if world.phase is Phase.FIGHT else _HURRY
    under = (
        score_bar.clock_text(seconds)
        if seconds < _HURRY
        else _("of {count}").format(count=world.rules.score_limit)
    )
    gui.lay(gui.card(_paint_wave, progress.wave, under), (left, MARGIN), "topleft")
    gui.lay(_middle(gui, world, mode), (left + _WAVE + _GAP, MARGIN), "topleft")
    winds = progress.second_winds if mode.state else round(SECOND_WINDS.of(world.rules))
    gui.lay(gui.card(_paint_winds, winds), (left + score_bar.WIDTH, MARGIN), "topright")


def lay_boon_list(gui: Gui, boons: Boons, top_left: Point) -> None:
    """What each one does, for a player who has forgotten, or was given it by lot."""
    x, y = top_left
    for name in BOONS:
        if count := held(boons, name):
            gui.lay(gui.card(_paint_boon_row, name, count), (x, y), "topleft")
            y += _BOON_ROW + 2


def _middle(gui: Gui, world: ClientWorld, mode: Waves) -> Card:
    if world.phase is not Phase.FIGHT:
        return gui.card(_paint_words, "enemy", _("Get ready"))
    if until := mode.progress.break_until:
        seconds = min(max(math.ceil((until - world.time) / 1000), 0), 999)
        return gui.card(_paint_words, "hourglass", _("Next wave in {seconds}").format(seconds=seconds))
    bosses = [
        (fighter_name(boss), math.ceil(boss.hp * _BAR_STEPS / boss.max_hp), is_raging(boss.state))
        for boss in world.fighters.values()
        if boss.state.is_boss and boss.alive
    ]
    left = mode.enemies_left(world.sim)
    if bosses:
        return gui.card(_paint_bosses, tuple(bosses[:2]), left - len(bosses))
    return gui.card(_paint_words, "enemy", _("Enemies left: {count}").format(count=left))


def _lay_party(gui: Gui, world: ClientWorld, subject: DrawnFighter | None) -> float:
    """Those who are down come first, where not all fit. Returns where the list ends."""
    friends, top = [each for each in world.contestants if each is not subject], 2 * MARGIN + minimap.HEIGHT
    if len(friends) > FULL_PARTY:
        friends.sort(key=lambda friend: friend.alive)
    for friend in friends[:FULL_PARTY]:
        share = math.ceil(20 * friend.hp / friend.max_hp) / 20
        gui.lay(
            gui.card(_paint_friend, fighter_name(friend), sides.looks(friend), share),
            (MARGIN, top),
            "topleft",
        )
        top += _ROW + 2
    return top


def _lay_revival(gui: Gui, world: ClientWorld) -> None:
    """The ring on the ground is often hidden by the fight round it."""
    if not (me := world.me):
        return
    for marker in world.markers:
        if (
            marker.kind != "fallen"
            or not marker.progress
            or not (friend := world.fighters.get(marker.holder))
        ):
            continue
        if friend is me:
            lay_hint(gui, _("You are being revived"), palette.GREEN)
            return
        if me.alive and math.dist((me.x, me.y), (marker.x, marker.y)) <= marker.radius:
            lay_hint(
                gui, _("Reviving {name}: stay in the ring").format(name=fighter_name(friend)), palette.GREEN
            )
            return


def _lay_introduction(gui: Gui, world: ClientWorld, mode: Waves) -> None:
    bosses, newcomer = plan.bosses_of(world.rules, mode.wave), plan.newcomer_of(world.rules, mode.wave)
    if (kind := bosses[0] if bosses else newcomer) and 0 <= world.time - mode.progress.since < _INTRODUCTION:
        card = gui.card(
            _paint_introduction, enemies.figure_of(kind), described(kind.title), described(kind.about)
        )
        gui.lay(card, (gui.width - MARGIN, 156), "topright")


def _paint_wave(gui: Gui, wave: int, under: str) -> Card:
    card = gui.panel(_WAVE, _HEIGHT, radius=12, rim=palette.PANEL_LIGHT)
    words = _("Wave {number}").format(number=wave)
    size = LEAD if gui.measure(words, LEAD) <= _WAVE - 8 else BODY
    card.write(words, (_WAVE / 2, 17), size, palette.GOLD, "center", room=_WAVE - 6)
    card.write(under, (_WAVE / 2, 34), SMALL, palette.MUTED, "center", room=_WAVE - 8)
    return card


def _paint_words(gui: Gui, icon: str, words: str) -> Card:
    card = gui.panel(_MIDDLE, _HEIGHT, radius=12)
    left = max((_MIDDLE - gui.measure(words, LEAD) - 34) / 2, 6)
    card.icon(icon, (left + 14, _HEIGHT / 2), 28)
    card.write(words, (left + 34, _HEIGHT / 2), LEAD, room=_MIDDLE - left - 40)
    return card


def _paint_bosses(gui: Gui, bosses: tuple[tuple[str, int, bool], ...], others: int) -> Card:
    card = gui.panel(_MIDDLE, _HEIGHT, radius=12, rim=palette.RED)
    inner, height = _MIDDLE - 50, (_HEIGHT - 12) / len(bosses)
    for row, (name, steps, raging) in enumerate(bosses):
        top, colour = 6.5 + row * height, palette.ORANGE if raging else palette.RED
        card.plate((7, top, inner, height - 1), palette.PANEL, 7)
        card.plate((7, top, inner * min(steps / _BAR_STEPS, 1), height - 1), palette.shaded(colour, 0.15), 7)
        size, middle = LEAD if len(bosses) == 1 else SMALL, (7 + inner / 2, top + height / 2 - 1)
        card.write(name, middle, size, palette.WHITE, "center", room=inner - 8, outline=palette.INK)
    card.icon("enemy", (_MIDDLE - 22, 15), 20)
    card.write(str(others), (_MIDDLE - 22, 33), BODY, palette.PAPER, "center", room=38)
    return card


def _paint_winds(gui: Gui, count: int) -> Card:
    card = gui.panel(_WINDS, _HEIGHT, radius=12)
    card.icon("second-wind", (19, _HEIGHT / 2), 26)
    card.write(
        str(count), (44, _HEIGHT / 2), NUMBER, palette.PAPER if count else palette.RED, "center", room=24
    )
    return card


def _paint_friend(gui: Gui, name: str, looks: Looks, share: float) -> Card:
    card = gui.panel(_COLUMN, _ROW, radius=6, rim=None if share else palette.RED)
    card.face(looks, (3, 3, 22, _ROW - 6))
    if share:
        card.write(name, (30, 9), SMALL, room=_COLUMN - 36)
        card.plate((30, 16, _COLUMN - 36, 5), palette.PANEL_LIGHT, 2)
        card.plate(
            (30, 16, (_COLUMN - 36) * min(share, 1), 5), palette.GREEN if share > 0.3 else palette.ORANGE, 2
        )
    else:
        taken = card.write(_("Down"), (_COLUMN - 6, _ROW / 2), SMALL, palette.lit(palette.RED), "midright")
        card.write(name, (30, _ROW / 2), SMALL, palette.MUTED, room=_COLUMN - 40 - taken)
    return card


def _paint_boons(gui: Gui, boons: Boons) -> Card:
    counts, columns = {name: count for name in BOONS if (count := held(boons, name))}, _COLUMN // _BOON
    card = gui.panel(
        max(min(len(counts), columns), 1) * _BOON,
        max(math.ceil(len(counts) / columns), 1) * _BOON,
        palette.PANEL,
        8,
    )
    for index, (name, count) in enumerate(counts.items()):
        x, y = (index % columns + 0.5) * _BOON, (index // columns + 0.5) * _BOON
        card.icon(f"boon-{name}", (x, y), _BOON - 6)
        if count > 1:
            card.write(str(count), (x + 8, y + 6), SMALL, palette.WHITE, "center", outline=palette.INK)
    return card


def _paint_boon_row(gui: Gui, name: str, count: int) -> Card:
    card = gui.panel(_BOON_LIST, _BOON_ROW, radius=8)
    card.icon(f"boon-{name}", (18, _BOON_ROW / 2), 24)
    title = _(BOONS[name].title) + (f" ×{count}" if count > 1 else "")
    card.write(title, (36, 10), BODY, palette.GOLD, room=_BOON_LIST - 42)
    card.write(_(BOONS[name].about), (36, 24), SMALL, room=_BOON_LIST - 42)
    return card


def _paint_introduction(gui: Gui, figure: str, title: str, trick: str) -> Card:
    width = min(max(gui.measure(title, LEAD), gui.measure(trick, SMALL)) + 74, _INTRODUCTION_WIDTH)
    card = gui.panel(width, 58, rim=palette.RED)
    card.plate((5, 5, 52, 48), palette.MUTED, 7)
    card.place(enemies.portrait(figure, round(44 * gui.scale)), (31, 29))
    card.write(title, (64, 20), LEAD, palette.GOLD, room=width - 70)
    card.write(trick, (64, 40), SMALL, room=width - 70)
    return card
