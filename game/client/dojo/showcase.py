"""Plays a character's abilities in turn against a partner. Each scene is set by the ability's parts."""

from collections.abc import Callable, Sequence
from functools import partial

from game.client.dojo.training import Training
from game.sim.combat.characters import Ability, Area, Character, Movement, Projectile, Slot, Wall
from game.sim.orders import Guard
from game.sim.units import Point, to_steps

_WALL_X = 9  # where assets/dojo/arena.txt has one
_NEAREST, _FURTHEST = 1.7, 6.5  # units between the two
_LEAD_IN, _LINGER, _LONGEST_EFFECT = 0.7, 1.5, 2.5  # seconds


class Showcase:
    def __init__(self, characters: Sequence[Character], chosen: str, name: str, colour: int) -> None:
        self._training = Training(name, colour, characters)
        self.player = self._training.player
        self.world = self.player.world
        self.centre: Point = 0, 0  # of the scene
        self._script: list[tuple[float, Callable[[], None]]] = []  # by the seconds into the scene
        self._elapsed, self._length = 0.0, 1.0
        self._characters = self._training.rules.playable
        self.show(chosen)
        self.update(0)

    @property
    def progress(self) -> float:
        """Through the present scene, from 0 to 1."""
        return min(self._elapsed / self._length, 1)

    def show(self, name: str) -> None:
        self._character = next(each for each in self._characters if each.name == name)
        self.play(Slot.ATTACK)

    def recolour(self, colour: int) -> None:
        self._training.recolour(colour)
        self.play(self.slot)

    def play(self, slot: Slot) -> None:
        training, ability = self._training, self._character.ability(slot)
        assert ability
        self.slot, self._elapsed, self._script = slot, 0.0, []
        hero, partner, target = self._places(ability)
        opponent = next((each for each in self._characters if each is not self._character), self._character)
        training.clear()
        training.put(training.hero, hero, self._character.name)
        training.put(training.partner, partner, opponent.name)
        training.charge_special()
        self._write_script(ability, hero, target)

    def update(self, dt: float) -> None:
        self._elapsed += dt
        if self._elapsed > self._length:
            slots = [slot for slot in Slot if self._character.ability(slot)]
            self.play(slots[(slots.index(self.slot) + 1) % len(slots)])
        self._training.local.step(dt)
        self._training.player.update()
        while self._script and self._script[0][0] <= self._elapsed:
            self._script.pop(0)[1]()

    def _places(self, ability: Ability) -> tuple[Point, Point, Point]:
        """Of the hero and the partner, and where the hero aims."""
        parts = ability.parts
        reach = min((part.range for part in parts if part.is_harmful), default=_FURTHEST / 0.8)
        gap, middle = min(max(reach * 0.8, _NEAREST), _FURTHEST), 0.0
        short = _aim_short_by(ability)
        if short and any(part.heal for part in parts):  # so that the circle holds both
            gap = min(gap, 2 * short)
        if gap > 4 and any(getattr(p, "lobbed", False) or getattr(p, "through_walls", False) for p in parts):
            middle = _WALL_X
        elif throw := max((part.push for part in parts if part.grab), default=0):
            middle = _WALL_X - 1 - throw * 0.7 - gap / 2
        self.centre = middle + min(max(part.push for part in parts), _FURTHEST) / 2, 0
        hero, partner = (middle - gap / 2, 0.0), (middle + gap / 2, 0.0)
        if short:
            return hero, partner, (partner[0] - min(short, gap / 2), 0)
        if any(type(part) is Wall for part in parts):
            return hero, partner, (middle, 0)
        if not reach:  # it strikes where the hero stands, so any movement is a way out
            return hero, partner, (middle - _FURTHEST + 1, 0)
        return hero, partner, partner if any(part.is_harmful for part in parts) else hero

    def _write_script(self, ability: Ability, hero: Point, target: Point) -> None:
        training, player, parts = self._training, self._training.player, ability.parts
        use = partial((player.attack, player.skill, player.special)[self.slot], *target)
        times = [_LEAD_IN]
        if self.slot is Slot.ATTACK:
            times.append(_LEAD_IN + min(max(ability.cooldown, 1), _LONGEST_EFFECT))
        script: list[tuple[float, Callable[[], None]]] = [(time, use) for time in times]
        if any(part.heal for part in parts):
            training.wound_hero(0.4)
        if any(part.grab for part in parts):
            script += [(time, partial(self._partner_guards, hero)) for time in (0.3, _LEAD_IN)]
        if any(type(part) is Projectile and part.deflects for part in parts):
            script.append((_LEAD_IN - 0.1, training.partner_attacks))
        if any(type(part) is Wall for part in parts):
            script += [(_LEAD_IN + later, training.partner_attacks) for later in (0.5, 1.7)]
        lasting = max((part.duration for part in parts if isinstance(part, Area | Wall)), default=0)
        self._script = sorted(script, key=lambda line: line[0])
        self._length = times[-1] + ability.commitment + max(min(lasting, _LONGEST_EFFECT) + 0.5, _LINGER)

    def _partner_guards(self, toward: Point) -> None:
        training = self._training
        training.match.order(training.partner, Guard(training.now, *to_steps(*toward)))


def _aim_short_by(ability: Ability) -> float:
    """The partner stands near an area's edge if its middle is for a wall, a landing, a pull or healing."""
    parts = ability.parts
    if not any(isinstance(part, Wall | Movement) or part.pull or part.heal for part in parts):
        return 0
    circles = (part for part in parts if type(part) is Area and part.range and not part.line)
    return 0.7 * min((part.radius for part in circles if part.is_harmful), default=0)
