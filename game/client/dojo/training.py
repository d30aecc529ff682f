"""The dojo's match: the real rules for a player and a partner, with the means to set a scene."""

import itertools
import json
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from game.bots import Level
from game.client.local_match import LocalMatch
from game.client.player import Player
from game.common.folders import ASSETS
from game.common.text import clean
from game.sim import facts
from game.sim.catalogue import load_arena
from game.sim.combat.characters import Character
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.orders import Attack
from game.sim.rules import Rules
from game.sim.rules_file import parse_rules
from game.sim.units import NOBODY, Point, to_steps

_RULES = 'version = 2\nname = "dojo"\ngoal = "endless"\nprotection = 0\nrespawn_time = 1.5\n'


class _Forgiving(Match):
    """A blow that would knock out one of `spared` restores their health instead."""

    spared: tuple[int, ...] = ()

    def record(self, fact: facts.Fact) -> None:
        if type(fact) is facts.KnockedOut and fact.by and fact.id in self.spared:
            super().record(facts.Hurt(fact.at, fact.id, fact.by, 1, fact.cause))
            fact = facts.Healed(fact.at, fact.id, fact.id, self.world.fighters[fact.id].character.health)
        super().record(fact)


class Training:
    """The partner is a bot that thinks only while `local.bots_think`. Otherwise it does as it is told."""

    def __init__(
        self, name: str, colour: int, characters: Sequence[Character] = (), level: Level = Level.EASY
    ) -> None:
        """`characters` are those of another rule set, in place of the built-in ones."""
        self.rules = _rules_with(characters)
        setup = self.rules, load_arena(str(ASSETS / "dojo" / "arena.txt"))
        self.match = _Forgiving(itertools.repeat(setup), seed=None)
        self.local = LocalMatch(self.match, level, seed=None)
        self.local.bots_think = False
        self.player = Player(self.local.open_connection())
        self.player.join(name, colour=colour)
        self.local.bots.fill(1)
        _hero, self.partner = self.match.world.fighters.values()
        self.spare_partner(True)

    @property
    def now(self) -> int:
        return self.match.now

    @property
    def hero(self) -> Fighter:
        """The player's fighter, as the referee has it."""
        return self.match.world.fighters[self.player.world.my_id]

    def spare_partner(self, spared: bool) -> None:
        self.match.spared = (self.hero.id, self.partner.id) if spared else (self.hero.id,)

    def put(self, fighter: Fighter, place: Point | None = None, character: str = "") -> None:
        """Makes it whole and ready, where it stands unless there is a `place`."""
        if fighter.spawned_at == self.now:  # a client knows a new life by its instant, and would glide there
            self.local.step(0.001)
        fighter.choice = character or fighter.character.name
        x, y = to_steps(*(place or fighter.position(self.now)))
        index = self.rules.index_of(fighter.choice, fighter.look)
        self.match.record(facts.Spawned(self.now, fighter.id, x, y, index))

    def recolour(self, colour: int) -> None:
        """Only entering gives a fighter a colour. The hero then needs to be `put` somewhere."""
        hero = self.hero
        self.match.record(facts.Entered(self.now, hero.id, hero.name, hero.look, colour, False))
        self.match.record(hero.describe_stats(self.now))

    def clear(self) -> None:
        """Ends all attacks that are under way, and lowers all walls."""
        for hazard in list(self.match.world.hazards.values()):
            if hazard.end > self.now:
                self.match.record(facts.HazardEnded(self.now, hazard.id))
        if self.match.world.arena.raised:
            self.match.record(facts.WallsSet(self.now, ()))

    def charge_special(self) -> None:
        hero = self.hero
        if (special := hero.character.special) and hero.charge < special.charge:
            self.match.record(replace(hero.describe_body(self.now, self.rules), charge=special.charge))

    def mend_guard(self) -> None:
        """Unless it is up, since wearing it out is part of what there is to learn."""
        rested = self.hero.copy()
        if not rested.is_under("guard", self.now):
            rested.guard_full_at = 0
            self.match.record(rested.describe_body(self.now, self.rules))

    def wound_hero(self, share_left: float) -> None:
        hp = max(1, round(self.hero.character.health * share_left))
        self.match.record(facts.Hurt(self.now, self.hero.id, NOBODY, min(hp, self.hero.hp)))

    def partner_attacks(self) -> None:
        self.match.order(self.partner, Attack(self.now, *to_steps(*self.hero.position(self.now)), self.now))


def _rules_with(characters: Sequence[Character]) -> Rules:
    """Every copy of a world reads its rules from their text, so the characters are written out again."""
    if not characters:
        return parse_rules(_RULES)
    names = json.dumps([character.name for character in characters], ensure_ascii=False)
    tables = (_toml(("character", each.name), msgspec.to_builtins(each)) for each in characters)
    return parse_rules(f"{_RULES}characters = {names}\n{''.join(tables)}")


def _toml(path: tuple[str, ...], table: dict[str, Any], heading: str = "[{}]\n") -> str:
    values, tables = heading.format(".".join(map(_value, path))), ""
    for key, value in table.items():
        if isinstance(value, dict):
            tables += _toml((*path, key), value)
        elif isinstance(value, list | tuple):
            tables += "".join(_toml((*path, key), each, "[[{}]]\n") for each in value)
        elif value is not None:
            values += f"{key} = {_value(value)}\n"
    return values + tables


def _value(value: object) -> str:
    return json.dumps(clean(value) if isinstance(value, str) else value, ensure_ascii=False)
