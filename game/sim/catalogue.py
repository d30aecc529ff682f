"""Finds rule sets and arenas, by a built-in name, a file's path, or a name in the user's own folder."""

import contextlib
import itertools
import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from game.common.files import FileError, line_of, read_text, suggest
from game.common.folders import ASSETS, user_folder
from game.common.phrases import N_
from game.common.typed import plain
from game.sim import rules
from game.sim.arena import file as arena_file
from game.sim.arena.grid import Arena
from game.sim.modes import MODES
from game.sim.rules import Rules
from game.sim.rules_file import check_looks, parse_rules


def _names(folder: str, *first: str) -> tuple[str, ...]:
    """For menus: `first` in that order, and then any other file in the folder."""
    found = sorted(path.stem for path in (ASSETS / folder).glob("*.*"))
    return tuple(dict.fromkeys([*(name for name in first if name in found), *found]))


RULE_SETS = _names(
    "rules", "deathmatch", "teams", "last-standing", "hill", "hill-solo", "flag", "sumo", "waves", "classic"
)
ARENAS_WITH_COVER = ("temple", "bamboo", "market", "lake")
ARENAS = _names("arenas", *ARENAS_WITH_COVER, "field")

_HEAD = 400  # characters; a menu reads no more of each file than its header needs

MatchSetup = tuple[Rules, Arena]


def load_rules(name: str) -> Rules:
    path = _find(name, RULE_SETS, "rules/{}.toml") or _as_path(name, "mode", RULE_SETS, ".toml")
    return check_rules(read_text(path, rules.LONGEST_TEXT), str(path))


def check_rules(text: str, path: str) -> Rules:
    loaded = parse_rules(text, path)
    if not loaded.text.strip():
        raise FileError(path, "is empty; a rule set needs a line such as version = 1")
    for key, name in [("arena", loaded.arena), *(("arenas", name) for name in loaded.arenas)]:
        if (name or key == "arenas") and not built_in_name(name, ARENAS):
            cause = f"{key} cannot be {name!r}; {suggest(name, ARENAS)}"
            raise FileError(path, cause, line_of(key, loaded.text))
    check_looks(loaded, path)
    return loaded


def load_arena(name: str) -> Arena:
    path = find_arena(name) or _as_path(name, "arena", ARENAS, ".txt")
    return arena_file.parse_arena(read_text(path, arena_file.LONGEST_TEXT), str(path))


def find_arena(name: str) -> Path | None:
    """One of the user's own also answers to the name inside it, which its file's name may not match."""
    if path := _find(name, ARENAS, "arenas/{}.txt"):
        return path
    return next((path for path in own_paths(".txt") if name and folded(title_of(path)) == folded(name)), None)


def title_of(path: Path) -> str:
    """The name inside an arena's file, whatever mistakes it has, or else the file's own."""
    with contextlib.suppress(FileError):
        reading = arena_file.read_arena(read_text(path, arena_file.LONGEST_TEXT)[:_HEAD], str(path))
        return reading.header.get("name") or path.stem
    return path.stem


def own_folder() -> Path:
    """For the user's own rule sets and arenas. It may not exist yet."""
    return user_folder() / "custom"


def own_paths(suffix: str) -> list[Path]:
    """Hidden files are left out, since they are a text editor's or the system's."""
    try:
        paths = sorted(own_folder().iterdir(), key=lambda path: (folded(path.stem), path.name))
        return [p for p in paths if p.suffix.lower() == suffix and not p.name.startswith(".") and p.is_file()]
    except OSError:
        return []


def folded(name: str) -> str:
    """The same for names that some file system takes for one, or that differ only in how they were typed."""
    return unicodedata.normalize("NFC", plain(name)).strip().casefold()


def usual_arenas(mode: Rules) -> Sequence[str]:
    return [mode.arena] if mode.arena else mode.arenas or ARENAS_WITH_COVER


def lacks(mode: Rules, arena: Arena) -> str:
    """What an arena needs in order to suit a rule set, if anything. It can be played all the same."""
    has_homes = not mode.teams or (arena.find("1") and arena.find("2"))
    return MODES[mode.goal].lacks(arena) or ("" if has_homes else N_("A spawn for each team (1 and 2)"))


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


def _find(name: str, built_in: Sequence[str], pattern: str) -> Path | None:
    if word := built_in_name(name, built_in):
        return ASSETS / pattern.format(word)
    if os.path.isfile(name):  # noqa: PTH113 (pathlib raises on a name that is too long)
        return Path(name)
    own = [p for p in own_paths(Path(pattern).suffix) if folded(name) in (folded(p.stem), folded(p.name))]
    return max(own, key=lambda path: name in (path.stem, path.name), default=None)


def _as_path(name: str, what: str, built_in: Sequence[str], suffix: str) -> Path:
    """What is left may be a pipe, which can be read, or a folder, which reading refuses."""
    if not os.path.exists(name):  # noqa: PTH110
        known = [*built_in, *(path.stem for path in own_paths(suffix))]
        raise FileError(name, f"no such file, and no built-in {what}; {suggest(name, known)}")
    return Path(name)
