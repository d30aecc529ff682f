"""Reads and checks a rule set's TOML."""

import dataclasses
import functools
from collections.abc import Callable, Collection, Iterator
from enum import StrEnum
from typing import Annotated, Any, NoReturn, TypeVar, cast

from msgspec.structs import replace

from game.common.files import FileError, KeyPath, line_of, parse_toml, suggest
from game.common.folders import ASSETS
from game.common.text import clean
from game.common.typed import plain
from game.sim.combat.characters import (
    BUILT_IN,
    MOST_AT_ONCE,
    Ability,
    Area,
    Character,
    Enemy,
    Movement,
    Part,
    Ray,
    Slot,
    Wall,
)
from game.sim.combat.effects import EFFECTS
from game.sim.modes import MODES
from game.sim.rules import MOST_ENEMIES, MOST_PLAYABLE, OnTheMove, Rules
from game.sim.terrain.settings import TERRAIN_SETTINGS
from net.wires.schema import Range

Kind = TypeVar("Kind", bound=Character)


def _with_all_settings() -> type[Rules]:
    goal: Any = cast(Any, StrEnum)("Goal", list(MODES))
    settings = [setting for effect in EFFECTS.values() for setting in effect.settings]
    settings += [setting for mode in MODES.values() for setting in mode.settings] + [*TERRAIN_SETTINGS]
    keys = [(s.key, Annotated[s.kind, Range(s.low, s.high)], s.default) for s in settings]
    fields: Any = [("goal", goal, goal.knockouts), *keys]
    return dataclasses.make_dataclass("RuleSet", fields, bases=(Rules,), frozen=True, slots=True)


RuleSet = _with_all_settings()
_DEFAULTS = RuleSet()
_USUAL_COOLDOWN = Ability(parts=()).cooldown
_VERSION_1_KEYS = (
    *("health", "walk_speed", "damage", "attack_range", "attack_time"),
    *("wind_up", "attack_on_the_move", "knock_back"),
)
_VERSION_2_KEYS = (
    *("characters", "character", "enemies", "enemy"),
    *("dodge_time", "guard_time", "guard_strength", "parry_time"),
    *("wall_stun", "regeneration", "regeneration_delay", "guard_pace", "slow_pace"),
    *(setting.key for setting in TERRAIN_SETTINGS),
)


@dataclasses.dataclass(frozen=True)
class _BuiltIn:
    character: dict[str, Character]
    enemy: dict[str, Enemy] = dataclasses.field(default_factory=dict)


@functools.cache
def built_in_characters(with_enemies: bool = False) -> str:
    """Their TOML, made short, since it goes to every client and into every replay."""
    files = ["characters.toml", "enemies.toml"][: 1 + with_enemies]
    lines = [line for name in files for line in (ASSETS / name).read_text(encoding="utf-8").splitlines()]
    return "\n".join(line.strip().replace(" = ", "=") for line in lines if line and not line.startswith("#"))


@functools.lru_cache(maxsize=4)
def _parse_built_in(text: str | None) -> _BuiltIn:
    """With no text, all of this release's."""
    text = built_in_characters(with_enemies=True) if text is None else text
    return parse_toml(_BuiltIn, text, "the built-in characters")


def _inherited(built_in: str | None, path: KeyPath) -> Any:
    """The built-in characters, or the piece of one, that a rule set changes at this path."""
    if not path or str(path[0]).lower() not in ("character", "enemy"):
        return None
    found: Any = _parse_built_in(built_in)
    for step in path:
        if isinstance(step, int):
            found = found[step] if found and step < len(found) else None
        elif isinstance(found, dict):
            found = found.get(character_key(step))
        else:
            found = getattr(found, step.lower(), None)
    return found


@functools.lru_cache(maxsize=16)
def parse_rules(text: str, source: str = "the rule set", built_in: str | None = None) -> Rules:
    """`built_in` is the server's own `built_in_characters`, which may be of another release than ours."""
    rules = parse_toml(RuleSet, text, source, functools.partial(_inherited, built_in))

    def refuse(key: str, cause: str) -> NoReturn:
        *table, last = key.split(".")
        raise FileError(source, cause, line_of(last, text, tuple(table)))

    for key in _VERSION_1_KEYS if rules.has_characters else _VERSION_2_KEYS:
        if getattr(rules, key) != getattr(_DEFAULTS, key):
            advice = "belongs to a character in version 2" if rules.has_characters else "needs version = 2"
            refuse(key, f"{key} {advice}")
    mode = MODES[rules.goal]
    if mode.needs_characters and not rules.has_characters:
        refuse("goal", f'goal = "{rules.goal}" needs version = 2')
    if mode.needs_teams and not rules.teams:
        refuse("goal", f'goal = "{rules.goal}" needs teams = true')
    if mode.cooperative and rules.teams:
        refuse("teams", f'goal = "{rules.goal}" has no teams, since everyone is on one side')
    if rules.enemy and not mode.cooperative:
        refuse("enemy", f'goal = "{rules.goal}" has no enemies; they need goal = "waves"')
    if rules.wind_up >= rules.attack_time:
        refuse("wind_up", "wind_up must be shorter than attack_time")
    if rules.dash_time > rules.dash_cooldown:
        refuse("dash_time", "dash_time must not be longer than dash_cooldown")
    rules = dataclasses.replace(rules, name=clean(rules.name) or "custom", text=text)
    if not rules.has_characters:
        return _with_the_ray(rules)
    built_in = built_in_characters(mode.cooperative) if built_in is None else built_in
    return _with_characters(rules, built_in, refuse)


def check_looks(rules: Rules, source: str) -> None:
    """Refuses a mistyped `art` or `figure`. A client skips this, as a later server may know more."""
    if not (rules.character or rules.enemy):
        return
    given = _parse_built_in(None)
    arts = {part.art for each in (given.character | given.enemy).values() for _path, part in _parts(each)}

    def check(table: KeyPath, key: str, name: str, known: Collection[str]) -> None:
        if name and name not in known:
            cause = f"{key} cannot be {name!r}; {suggest(character_key(name), sorted(filter(None, known)))}"
            raise FileError(source, cause, line_of(key, rules.text, table))

    for table, characters in (("character", rules.character), ("enemy", rules.enemy)):
        for name, character in characters.items():
            check((table, name), "figure", getattr(character, "figure", ""), given.enemy)
            for path, part in _parts(character):
                check((table, name, *path), "art", part.art, arts)


def _parts(character: Character) -> Iterator[tuple[KeyPath, Part]]:
    for slot in Slot:
        if ability := character.ability(slot):
            yield from (
                ((slot.name.lower(), "parts", index), part) for index, part in enumerate(ability.parts)
            )


def _with_the_ray(rules: Rules) -> Rules:
    """Version 1 is one character, who has an instant ray and no defence but to step aside."""
    ray: Any = Ray(range=rules.attack_range, damage=rules.damage, push=rules.knock_back)
    attack = Ability(
        name="Shock wave", wind_up=rules.wind_up, cooldown=rules.attack_time, pace=1, parts=(ray,)
    )
    only = Character(name="fighter", health=rules.health, walk_speed=rules.walk_speed, attack=attack)
    return dataclasses.replace(
        rules, playable=(only,), cast=(only,), dodge_time=0, guard_time=0, wall_stun=0, regeneration=0
    )


def _with_characters(rules: Rules, built_in: str, refuse: Callable[[str, str], NoReturn]) -> Rules:
    given = _parse_built_in(built_in)
    known = given.character | rules.character
    playable = _chosen(known, rules.characters, ("character", "characters"), MOST_PLAYABLE, refuse)
    names, enemies = [character.name for character in playable], tuple[Enemy, ...]()
    if MODES[rules.goal].cooperative:
        enemies = _chosen(
            given.enemy | rules.enemy, rules.enemies, ("enemy", "enemies"), MOST_ENEMIES, refuse
        )
        if all(enemy.boss for enemy in enemies):
            refuse("enemies", "at least one enemy must not be a boss")
    if twice := next((enemy.name for enemy in enemies if enemy.name in names), None):
        refuse(f"enemy.{twice}", f"{twice} cannot be both a character and an enemy")
    usual = playable[0] if BUILT_IN[0] not in names else playable[names.index(BUILT_IN[0])]
    return dataclasses.replace(
        rules,
        playable=playable,
        cast=playable + enemies,
        built_in_text=built_in,
        health=usual.health,
        walk_speed=usual.walk_speed,
        damage=usual.attack.parts[0].damage,
        attack_range=usual.attack.range,
        attack_time=usual.attack.cooldown,
        attack_on_the_move=OnTheMove.CONTINUE,
    )


def _chosen(
    known: dict[str, Kind],
    wanted: tuple[str, ...],
    keys: tuple[str, str],
    most: int,
    refuse: Callable[[str, str], NoReturn],
) -> tuple[Kind, ...]:
    """`keys` are those of the tables that define them, and of the list that is `wanted`."""
    (table, key), known = keys, {character_key(name): character for name, character in known.items()}
    names = dict.fromkeys(map(character_key, wanted)) or known
    if unknown := [name for name in names if name not in known]:
        refuse(key, f"there is no {table} {unknown[0]!r}; {suggest(unknown[0], known)}")
    if not 0 < len(names) <= most or "" in names:
        refuse(key, f"a rule set needs 1 to {most} {key}, each with a visible name")
    return tuple(_checked(table, name, known[name], refuse) for name in names)


def character_key(name: str) -> str:
    """A character's name as it is compared and sent."""
    return clean(plain(name).lower(), 24)


def _period(ability: Ability, slot: Slot) -> float:
    """The fewest seconds between two uses. A special is taken to charge at 100 points a second."""
    wait = ability.charge / 100 if slot is Slot.SPECIAL else ability.cooldown
    return max(wait, ability.commitment + ability.recovery, 0.01)


def _checked(table: str, name: str, character: Kind, refuse: Callable[[str, str], NoReturn]) -> Kind:
    abilities: dict[str, Any] = {}
    at_once = 0
    for slot in Slot:
        key = slot.name.lower()
        if ability := character.ability(slot):
            kinds = [type(part) for part in ability.parts]
            if kinds.count(Movement) > 1:
                refuse(f"{table}.{name}.{key}", f"the {key} of {name} has more than one movement")
            for part in ability.parts:
                if (part.heal and type(part) is not Area) or (part.is_harmful and type(part) is Wall):
                    cause = "only an area can heal" if part.heal else "a wall has no impact"
                    refuse(f"{table}.{name}.{key}", f"in the {key} of {name}, {cause}")
            if slot is Slot.SPECIAL and ability.cooldown != _USUAL_COOLDOWN:
                refuse(f"{table}.{name}.{key}.cooldown", "a special has no cooldown; set its charge instead")
            if (at_once := at_once + ability.at_once(_period(ability, slot))) > MOST_AT_ONCE:
                cause = f"{name} could keep up {at_once} projectiles and areas, of at most {MOST_AT_ONCE}"
                refuse(f"{table}.{name}.{key}", f"{cause}; make them fewer, shorter or rarer")
            abilities[key] = replace(
                ability, name=clean(ability.name) or key.title(), about=clean(ability.about)
            )
    if isinstance(character, Enemy):
        abilities["title"] = clean(character.title) or name.capitalize()
    return replace(character, name=name, about=clean(character.about), **abilities)
