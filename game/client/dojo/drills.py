"""The steps of the dojo's course. Each judges by the referee's facts, so only the real thing passes it."""

import math
from typing import ClassVar

from game.client.dojo.training import Training
from game.common.phrases import N_
from game.sim import facts
from game.sim.combat.characters import Ability, Part, Slot
from game.sim.units import NOBODY, Point, milliseconds

MARK_RADIUS = 1.1  # units
_PATIENCE = 12_000  # ms without progress, after which there is a hint even without a failure
_MISS_TIME = 1800  # ms after a click by which an ability has hit, if it is going to


class Drill:
    """Its texts may name {key}, the player's input for `move`, and {ability}."""

    move: ClassVar[str] = ""  # as the key bindings name it
    title: ClassVar[str]
    task: ClassVar[str]
    advice: ClassVar[str]
    needed: ClassVar[int] = 1
    under_attack: ClassVar[bool] = False
    slot: ClassVar[Slot | None] = None

    def __init__(self, training: Training) -> None:
        self.training = training
        self.done = self.failures = 0
        self.mark: Point | None = None  # on the ground, to walk to
        self._progress_at = training.now
        self.begin()

    @property
    def passed(self) -> bool:
        return self.done >= self.needed

    @property
    def ability(self) -> Ability | None:
        return None if self.slot is None else self.training.hero.character.ability(self.slot)

    @property
    def instruction(self) -> str:
        return self.task

    @property
    def hint(self) -> str:
        stuck = self.failures >= 2 or self.training.now > self._progress_at + _PATIENCE
        return self.advice if stuck else ""

    def begin(self) -> None: ...

    def update(self) -> None: ...

    def observe(self, fact: facts.Fact) -> None: ...

    def _succeed(self) -> None:
        self.done, self._progress_at = min(self.done + 1, self.needed), self.training.now


class Walking(Drill):
    move, title = "walk", N_("Walk")
    task = N_("{key}: walk into the golden ring.")
    advice = N_("Point at the ring first. You walk to wherever the cursor is.")
    _MARKS = (-1.0, 3.0), (-3.0, -1.0)
    needed = len(_MARKS)

    def update(self) -> None:
        if math.dist(self.training.hero.position(self.training.now), self._MARKS[self.done]) < MARK_RADIUS:
            self._succeed()
        self.mark = None if self.passed else self._MARKS[self.done]


class _Using(Drill):
    """An ability that can harm must hit the partner. Each use counts once, however many parts it has."""

    advice = N_("Go closer, and point at your partner before you press.")
    harmless_task: ClassVar[str] = ""  # for an ability that has nobody to hit
    _used_at: int | None = None  # of the last use, until it has hit or missed

    @property
    def instruction(self) -> str:
        return self.task if self._harmful_parts else self.harmless_task or self.task

    @property
    def _harmful_parts(self) -> list[Part]:
        return [part for part in self.ability.parts if part.is_harmful] if self.ability else []

    @property
    def hint(self) -> str:
        if not self._harmful_parts:
            return ""
        if super().hint and not any(part.range for part in self._harmful_parts):
            return N_("Press {key} while you stand beside your partner.")
        return super().hint

    def update(self) -> None:
        if self._used_at is not None and self.training.now > self._used_at + _MISS_TIME:
            self._used_at, self.failures = None, self.failures + 1

    def observe(self, fact: facts.Fact) -> None:
        hero = self.training.hero.id
        if type(fact) is facts.Used and (fact.id, fact.slot) == (hero, self.slot):
            self.failures += self._used_at is not None
            self._used_at = fact.at
            if self._harmful_parts:
                return
        elif not (type(fact) is facts.Hurt and (fact.by, int(fact.cause)) == (hero, self.slot)):
            return
        if self._used_at is not None:
            self._used_at = None
            self._succeed()


class Attacking(_Using):
    move, title, slot, needed = "attack", N_("Attack"), Slot.ATTACK, 3
    task = N_("{key}: hit your partner with {ability}. Hold it to keep attacking.")


class _Defending(Drill):
    under_attack = True
    defences: ClassVar[tuple[type, ...]]

    def observe(self, fact: facts.Fact) -> None:
        if getattr(fact, "id", NOBODY) != self.training.hero.id:
            return
        if type(fact) in self.defences:
            self._succeed()
        elif isinstance(fact, facts.Hurt | facts.Blocked):
            self.failures += 1


class Dashing(_Defending):
    move, title, defences = "dash", N_("Dash"), (facts.Dodged,)
    task = N_("{key}: dash through your partner's attack. Nothing can hit you in a dash.")
    advice = N_("Point at your partner, and press {key} once the attack is on its way.")

    def observe(self, fact: facts.Fact) -> None:
        hero, rules = self.training.hero, self.training.rules
        dashed_at = hero.dash_ready - milliseconds(rules.dash_cooldown)
        if type(fact) is not facts.Dodged or hero.effects.get("dodge", (0, 0))[0] == dashed_at:  # not a leap
            super().observe(fact)


class Guarding(_Defending):
    move, title, defences, needed = "guard", N_("Guard"), (facts.Blocked, facts.Parried), 2
    task = N_("Point at your partner, and hold {key} when an attack comes. Stop two of them.")
    advice = N_("A guard covers only the cursor's side, and it wears out. Let go between attacks.")


class Parrying(_Defending):
    move, title, defences = "guard", N_("Parry"), (facts.Parried,)
    task = N_("Tap {key} just before the attack lands, and it flies back.")
    advice = N_("Do not hold {key}. Wait until the attack almost touches you, then tap.")


class UsingSkill(_Using):
    move, title, slot = "skill", N_("Skill"), Slot.SKILL
    task = N_("{key}: hit your partner with {ability}. A skill takes a few seconds to come back.")
    harmless_task = N_("{key}: use {ability}. A skill takes a few seconds to come back.")


class UsingSpecial(_Using):
    move, title, slot = "special", N_("Special"), Slot.SPECIAL
    task = N_("{key}: hit your partner with {ability}. In a match, you charge it by fighting.")
    harmless_task = N_("{key}: use {ability}. In a match, you charge it by fighting.")

    def update(self) -> None:
        super().update()
        if self._used_at is None:
            self.training.charge_special()


class Resting(Drill):
    title = N_("Recover")
    task = N_("You are hurt. Stay out of the fight for a few seconds, and your health comes back.")
    advice = N_("Each attack that you make or take starts the wait again.")

    def begin(self) -> None:
        self.training.clear()
        self.training.wound_hero(0.6)

    def observe(self, fact: facts.Fact) -> None:
        hero = self.training.hero
        fully_rested = hero.id, NOBODY, hero.character.health
        if type(fact) is facts.Used and fact.id == hero.id:
            self.failures += 1
        elif type(fact) is facts.Healed and (fact.id, fact.by, fact.hp) == fully_rested:
            self._succeed()

    def update(self) -> None:
        hero = self.training.hero
        if hero.hp == hero.character.health:  # by an ability, which is not what this teaches
            self.begin()


COURSE = Walking, Attacking, Dashing, Guarding, Parrying, UsingSkill, UsingSpecial, Resting
