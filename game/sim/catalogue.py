"""Finds rule sets and arenas, by a built-in name or a file's path."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from game.common.files import FileError, line_of, read_text, suggest
from game.common.folders import ASSETS
from game.common.typed import plain
from game.sim import rules
from game.sim.arena import file as arena_file
from game.sim.arena.grid import Arena
from game.sim.rules import Rules
from game.sim.rules_file import parse_rules


def _names(folder: str, *first: str) -> tuple[str, ...]:
    """For menus: `first` in that order, and then any other file in the folder."""
    found = sorted(path.stem for path in (ASSETS / folder).glob("*.*"))
    return tuple(dict.fromkeys([*(name for name in first if name in found), *found]))


RULE_SETS = _names(
    "rules", "deathmatch", "teams", "last-standing", "hill", "flag", "sumo", "waves", "classic"
)
ARENAS_WITH_COVER = ("temple", "bamboo", "market", "lake")
ARENAS = _names("arenas", *ARENAS_WITH_COVER, "field")

MatchSetup = tuple[Rules, Arena]


def load_rules(name: str) -> Rules:
    path = _find(name, RULE_SETS, "rules/{}.toml", "mode")
    return check_rules(read_text(path, rules.LONGEST_TEXT), str(path))


def check_rules(text: str, path: str) -> Rules:
    loaded = parse_rules(text, path)
    if not loaded.text.strip():
        raise FileError(path, "is empty; a rule set needs a line such as version = 1")
    for key, name in [("arena", loaded.arena), *(("arenas", name) for name in loaded.arenas)]:
        if (name or key == "arenas") and not built_in_name(name, ARENAS):
            cause = f"{key} cannot be {name!r}; {suggest(name, ARENAS)}"
            raise FileError(path, cause, line_of(key, loaded.text))
    return loaded


def load_arena(name: str) -> Arena:
    path = _find(name, ARENAS, "arenas/{}.txt", "arena")
    return arena_file.parse_arena(read_text(path, arena_file.LONGEST_TEXT), str(path))


def usual_arenas(mode: Rules) -> Sequence[str]:
    return [mode.arena] if mode.arena else mode.arenas or ARENAS_WITH_COVER


class Rotation:
    """The rule sets and arenas that a room plays in turn. Everything is loaded and checked at once."""

    def __init__(self, modes: Sequence[str], arenas: Sequence[str] = ()) -> None:
        self._modes = []
        for mode in map(load_rules, modes):
            self._modes.append((mode, [load_arena(name) for name in arenas or usual_arenas(mode)]))

    @property
    def characters(self) -> set[str]:
        return {
            character.name for rules, _ in self._modes for character in rules.playable if rules.has_characters
        }

    @property
    def setups(self) -> list[MatchSetup]:
        """Each one that comes up."""
        return [(mode, arena) for mode, arenas in self._modes for arena in arenas]

    def __iter__(self) -> Iterator[MatchSetup]:
        for number in itertools.count():
            lap, place = divmod(number, len(self._modes))
            mode, arenas = self._modes[place]
            yield mode, arenas[(lap + place) % len(arenas)]  # so that every mode meets every arena


def built_in_name(name: str, built_in: Sequence[str]) -> str | None:
    """The one that `name` means, however it was typed."""
    word = plain(name).strip().lower()
    return word if word in built_in else None


def _find(name: str, built_in: Sequence[str], pattern: str, what: str) -> Path:
    if word := built_in_name(name, built_in):
        return ASSETS / pattern.format(word)
    if not os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise FileError(name, f"no such file, and no built-in {what}; {suggest(name, built_in)}")
    return Path(name)
