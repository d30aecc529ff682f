"""Boons: lasting gifts that a mode can give a fighter, and that stack.

Most of them change the fighter's character. Every copy of the world derives the same character from the same
boons, so a client predicts the quicker walk and the shorter cooldowns. A boon without a `change` is carried
out by the mode that gives it.
"""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from game.common.phrases import N_
from game.sim.combat.characters import MOST_COPIES, Ability, Arc, Area, Character, Part, Projectile, Slot

Boons = tuple[int, ...]  # how many of each, in the order of BOONS; it may stop short
_FAN = 9  # degrees that each further projectile adds to a spread
_ECHO = 0.2  # seconds between the strikes of an area


@dataclass(frozen=True, slots=True)
class Boon:
    title: str
    about: str
    most: int  # more than so many add nothing
    change: Callable[[Character, int], Character] | None = None


def _abilities(character: Character, change: Callable[[Ability], Ability], *slots: Slot) -> Character:
    changed: dict[str, Any] = {
        slot.name.lower(): change(ability) for slot in slots or Slot if (ability := character.ability(slot))
    }
    return replace(character, **changed)


def _harmful_parts(character: Character, change: Callable[[Part], Part], *slots: Slot) -> Character:
    def change_parts(ability: Ability) -> Ability:
        return replace(ability, parts=tuple(change(part) if part.damage else part for part in ability.parts))

    return _abilities(character, change_parts, *slots)


def _stronger(character: Character, factor: float) -> Character:
    return _harmful_parts(
        character, lambda part: replace(part, damage=min(round(part.damage * factor), 1000))
    )


def _might(character: Character, count: int) -> Character:
    return _stronger(character, 1 + 0.25 * count)


def _tiger(character: Character, count: int) -> Character:
    return replace(_stronger(character, 1 + 0.5 * count), health=max(round(character.health * 0.8**count), 1))


def _vigour(character: Character, count: int) -> Character:
    return replace(character, health=round(character.health * (1 + 0.3 * count)))


def _swift(character: Character, count: int) -> Character:
    return replace(character, walk_speed=character.walk_speed * (1 + 0.08 * count))


def _fury(character: Character, count: int) -> Character:
    share = 1 / (1 + 0.22 * count)

    def quicken(attack: Ability) -> Ability:
        parts = (replace(p, interval=p.interval * share) if type(p) is Arc else p for p in attack.parts)
        times: dict[str, Any] = {
            key: getattr(attack, key) * share for key in ("wind_up", "recovery", "cooldown")
        }
        return replace(attack, parts=tuple(parts), **times)

    return _abilities(character, quicken, Slot.ATTACK)


def _focus(character: Character, count: int) -> Character:
    def hasten(ability: Ability) -> Ability:
        return replace(
            ability, cooldown=ability.cooldown * 0.7**count, charge=round(ability.charge * 0.7**count)
        )

    return _abilities(character, hasten, Slot.SKILL, Slot.SPECIAL)


def _reach(character: Character, count: int) -> Character:
    def widen(part: Part) -> Part:
        if type(part) is Projectile:
            return replace(part, range=part.range * (1 + 0.12 * count), through_fighters=True)
        if type(part) is Arc:
            return replace(part, range=part.range * (1 + 0.15 * count))
        return replace(part, radius=part.radius * (1 + 0.15 * count)) if type(part) is Area else part

    return _harmful_parts(character, widen)


def _echo(character: Character, count: int) -> Character:
    """The strikes share the damage, so that one more is worth as much to every character."""

    def repeat(part: Part) -> Part:
        before = getattr(part, "count", 1)
        after = min(before + count, MOST_COPIES)
        damage = min(max(round(part.damage * (1 + 0.35 * count) * before / after), 1), 1000)
        if type(part) is Projectile:
            return replace(part, count=after, damage=damage, spread=part.spread + _FAN * count)
        if type(part) is Arc:
            return replace(part, count=after, damage=damage, interval=part.interval * before / after)
        if type(part) is Area and not part.duration:
            return replace(part, damage=damage, duration=_ECHO * (after - before), interval=_ECHO)
        return part

    return _harmful_parts(character, repeat, Slot.ATTACK)


def _frost(character: Character, count: int) -> Character:
    def chill(part: Part) -> Part:
        return replace(part, slow=part.slow + 1.2 * count, push=part.push + 0.5 * count)

    return _harmful_parts(character, chill, Slot.ATTACK)


BOONS = {
    "might": Boon(N_("Iron fist"), N_("+25% damage"), 6, _might),
    "fury": Boon(N_("Quick hands"), N_("Attack 22% faster"), 4, _fury),
    "echo": Boon(N_("Twin strike"), N_("One more strike"), 3, _echo),
    "reach": Boon(N_("Long arm"), N_("Reach further, and pierce"), 3, _reach),
    "focus": Boon(N_("Clear mind"), N_("Quicker skill and special"), 2, _focus),
    "frost": Boon(N_("Frost touch"), N_("Attacks slow and push"), 2, _frost),
    "tiger": Boon(N_("Tiger's heart"), N_("+50% damage, −20% health"), 2, _tiger),
    "vigour": Boon(N_("Golden bell"), N_("+30% health"), 6, _vigour),
    "swift": Boon(N_("Wind step"), N_("Walk faster, dash sooner"), 3, _swift),
    "thunder": Boon(N_("Thunder step"), N_("Dashes end in a shock"), 3),
    "firecracker": Boon(N_("Firecrackers"), N_("Fallen enemies explode"), 3),
    "lotus": Boon(N_("Red lotus"), N_("Your hits heal you"), 3),
    "jade": Boon(N_("Jade charm"), N_("A shield that returns"), 3),
}
_PLACES = {name: place for place, name in enumerate(BOONS)}


def held(boons: Boons, name: str) -> int:
    """How many of this boon are in force."""
    place = _PLACES[name]
    return min(boons[place], BOONS[name].most) if place < len(boons) else 0


def with_one_more(boons: Boons, name: str) -> Boons:
    counts = [*boons, *[0] * (len(BOONS) - len(boons))]
    counts[_PLACES[name]] += 1
    return tuple(counts)


def dash_share(boons: Boons) -> float:
    """Multiplies the dash's cooldown."""
    return 0.75 ** held(boons, "swift")


def blessed(character: Character, boons: Boons) -> Character:
    return _blessed(character, boons) if boons else character


@functools.lru_cache(maxsize=64)
def _blessed(character: Character, boons: Boons) -> Character:
    for name, boon in BOONS.items():
        if boon.change and (count := held(boons, name)):
            character = boon.change(character, count)
    return character
