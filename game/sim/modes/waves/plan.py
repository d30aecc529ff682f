"""Who comes in each wave, and how strong they are."""

import bisect
import random
from typing import NamedTuple

from game.sim.combat.boons import Boons, with_one_more
from game.sim.combat.characters import Enemy
from game.sim.facts import MOST_HEALTH
from game.sim.modes.base import FULL_PARTY
from game.sim.rules import Rules, Setting

BOSS_EVERY = Setting("boss_every", 5, 1, 10_000, int)
WAVE_SIZE = Setting("wave_size", 1, 0.1, 5)
_LONGEST_WAVE = 14  # after this one the enemies grow stronger, but hardly more numerous
_ESCORT = 0.35  # of a wave's budget, which comes with a boss
_KINDS_IN_A_WAVE = 4
_MOST_BOSSES = 2
_MOST_AT_ONCE = 24
_MOST_GATES = 4
# The waves in which the horde gains each of its boons against one fighter.
_HORDES_BOONS = {"might": (9, 13, 16, 19, 22, 25), "swift": (8, 15, 22), "fury": (11, 21, 31, 41)}
# Its might comes so many times as soon, by the size of the party. Friends revive each other, and
# `_MOST_AT_ONCE` leaves fewer enemies to each, so four who were hit no harder would get twice as far as one.
_MIGHT_PACES = 1, 1.5, 1.8, 1.9


class Squad(NamedTuple):
    kind: Enemy
    size: int


def kinds_of(rules: Rules) -> list[Enemy]:
    return [kind for kind in rules.cast if type(kind) is Enemy]


def bosses_of(rules: Rules, wave: int) -> list[Enemy]:
    """They take turns, and once each has had one, they come in pairs."""
    bosses = [kind for kind in kinds_of(rules) if kind.boss and kind.first_wave <= wave]
    turn, rest = divmod(wave, round(BOSS_EVERY.of(rules)))
    if rest or not bosses:
        return []
    count = min(1 + (turn - 1) // len(bosses), _MOST_BOSSES)
    return [bosses[(turn - 1 + each) % len(bosses)] for each in range(count)]


def newcomer_of(rules: Rules, wave: int) -> Enemy | None:
    """The kind that is first met in this wave."""
    return next((kind for kind in kinds_of(rules) if kind.first_wave == wave and not kind.boss), None)


def squads_of(rules: Rules, wave: int, party: int, dice: random.Random) -> list[Squad]:
    """In the order of their arrival. A new kind comes first, so that its trick is seen."""
    bosses, newcomer = bosses_of(rules, wave), newcomer_of(rules, wave)
    budget = 7 + 3.2 * min(wave, _LONGEST_WAVE) + min(wave, 40)
    budget *= WAVE_SIZE.of(rules) * _crowding(party) * (_ESCORT if bosses else 1)
    rank_and_file = sorted((kind for kind in kinds_of(rules) if not kind.boss), key=lambda k: k.first_wave)
    staple, *others = [kind for kind in rank_and_file if kind.first_wave <= wave] or rank_and_file[:1]
    kinds = [newcomer] if newcomer and newcomer is not staple else []
    others = [kind for kind in others if kind is not newcomer]
    kinds += [staple, *dice.sample(others, min(len(others), _KINDS_IN_A_WAVE - 1 - len(kinds)))]
    squads, bag = [Squad(boss, 1) for boss in bosses], kinds[::-1]
    while budget > 0:
        kind = (bag := bag or dice.sample(kinds, len(kinds))).pop()
        squads.append(Squad(kind, kind.pack))
        budget -= kind.cost * kind.pack
    return squads


def toughness(wave: int) -> float:
    """Multiplies the enemies' health."""
    return 1 + 0.07 * (wave - 1) + 0.003 * (wave - 1) ** 2 + 0.00015 * (wave - 1) ** 3


def health_of(kind: Enemy, rules: Rules, wave: int, party: int) -> int:
    """A party's strength is met partly by more enemies, and for the rest by tougher ones."""
    share = party / _crowding(party) * toughness(wave)
    if kind.boss:
        share = party * toughness(wave) ** 0.8 / len(bosses_of(rules, wave) or [kind]) ** 0.7
    return min(max(round(kind.health * share), 1), MOST_HEALTH)


def boons_of(wave: int, party: int) -> Boons:
    boons: Boons = ()
    for name, waves in _HORDES_BOONS.items():
        pace = _MIGHT_PACES[min(max(party, 1), FULL_PARTY) - 1] if name == "might" else 1
        for _ in range(bisect.bisect(waves, wave * pace)):
            boons = with_one_more(boons, name)
    return boons


def most_at_once(wave: int, party: int) -> int:
    return min(round((6 + 0.6 * wave) * _crowding(party)), _MOST_AT_ONCE)


def at_one_time(wave: int, party: int) -> float:
    """How much of a wave's budget arrives together."""
    return (2 + 0.7 * wave) * _crowding(party)


def gates_at_once(wave: int, party: int) -> int:
    return min(1 + wave // 4 + party // 2, _MOST_GATES)


def _crowding(party: int) -> float:
    """Multiplies the number of enemies."""
    return 1 + 0.7 * (min(party, FULL_PARTY) - 1)
