"""The awards beside the results, for those who did one thing better than everyone else."""

from collections.abc import Callable
from typing import NamedTuple

from game.client.world import ClientWorld
from game.common.phrases import N_
from game.sim.facts import Tallied
from game.view import palette
from game.view.hud import sides
from game.view.hud.cards import BODY, SMALL, Card, Gui, Point
from game.view.text.language import _
from game.view.text.names import fighter_name

_WIDTH, _HEIGHT, _GAP = 186, 38, 4
_MOST = 4
_FEWEST_ATTACKS = 8  # so that one lucky hit is not the best aim
_FIRST_AT, _STEP_TIME = 500, 150  # ms into the results, and between one award and the next


class _Award(NamedTuple):
    icon: str
    title: str
    figure: str
    measure: Callable[[Tallied], int]


def accuracy(tally: Tallied) -> int:
    """In percent."""
    return min(round(100 * tally.hits / max(tally.attacks, 1)), 100)


def _steady_accuracy(tally: Tallied) -> int:
    return accuracy(tally) if tally.attacks >= _FEWEST_ATTACKS else 0


_AWARDS = (
    _Award("attack", N_("Most damage"), "{}", lambda tally: tally.damage),
    _Award("area", N_("Best aim"), "{}%", _steady_accuracy),
    _Award("parry", N_("Most parries"), "{}", lambda tally: tally.parries),
    _Award("health", N_("Most healing"), "{}", lambda tally: tally.healed),
    _Award("dash", N_("Most dodges"), "{}", lambda tally: tally.dodges),
)


def lay_out(gui: Gui, world: ClientWorld, top_left: Point) -> float:
    """Returns the height that they take once all have arrived. Of equals, the one placed higher wins."""
    tallied = [(fighter, fighter.state.tally) for fighter in sides.ranking(world) if fighter.state.tally]
    count = 0
    for award in (*_mode_awards(world), *_AWARDS) if len(tallied) > 1 else ():
        fighter, tally = max(tallied, key=lambda pair: award.measure(pair[1]))
        if count == _MOST or not (best := award.measure(tally)):
            continue
        if world.time - world.sim.phase_since >= _FIRST_AT + count * _STEP_TIME:
            winner = fighter_name(fighter), sides.name_colour(world, fighter), fighter is world.me
            card = gui.card(_paint, award.icon, _(award.title), award.figure.format(best), *winner)
            gui.lay(card, (top_left[0], top_left[1] + count * (_HEIGHT + _GAP)), "topleft")
        count += 1
    return count * (_HEIGHT + _GAP)


def _mode_awards(world: ClientWorld) -> list[_Award]:
    def measure(index: int) -> Callable[[Tallied], int]:
        return lambda tally: sum(tally.feats[index : index + 1])

    return [_Award(f.icon, f.title, f.figure, measure(index)) for index, f in enumerate(world.mode.feats)]


def _paint(gui: Gui, icon: str, title: str, figure: str, name: str, ink: palette.Colour, mine: bool) -> Card:
    card = gui.panel(_WIDTH, _HEIGHT, rim=palette.GOLD if mine else palette.PANEL_LIGHT)
    card.icon(icon, (21, _HEIGHT / 2), 27)
    card.write(title, (40, 12), SMALL, palette.GOLD)
    card.write(figure, (_WIDTH - 9, 12), SMALL, palette.PAPER, "midright")
    card.write(name, (40, 26), BODY, ink, room=_WIDTH - 48)
    return card
