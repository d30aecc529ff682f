"""The arena that is open in the editor, and the file that it belongs to."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from game.client.editor import saving
from game.client.editor.design import Design, History
from game.common.files import FileError, read_text
from game.common.text import ROOM_LIMIT, clean
from game.sim.arena.file import LONGEST_TEXT, read_arena
from game.sim.catalogue import ARENAS, built_in_name, find_arena, load_arena


class ChangedOnDisk(Exception):
    """Someone else has written the file since it was opened or saved."""


@dataclass
class Origin:
    path: str = ""  # empty until a new arena or a copy is saved
    digest: str = ""  # of the file, as it was last read or written
    keep_old: bool = False  # the file had mistakes, so the design may not hold all of it


@dataclass(eq=False)
class Document:
    history: History
    saved: Design | None  # the state that it is safe to leave in
    origin: Origin = field(default_factory=Origin)
    mistakes: list[FileError] = field(default_factory=list)  # in the text that was opened

    @classmethod
    def new(cls, design: Design | None = None) -> Self:
        design = design or Design()
        return cls(History(design), design)

    @classmethod
    def open(cls, name: str) -> Self:
        """What `--arena` would find, or else a new arena. A built-in one is copied. Raises FileError."""
        if built_in_name(name, ARENAS):
            return cls.new(Design.of(load_arena(name)))
        found = find_arena(name)
        path = (found or Path(name)).absolute()
        title = clean(path.stem, ROOM_LIMIT)
        if not found and path.stem == name:  # a bare name is for the user's folder
            return cls.new(Design(title))
        try:
            if path.exists() and not path.is_file():
                raise FileError(path, "is not a file")
            digest = saving.digest_of(path)  # before reading, so that a change in between is noticed
        except OSError as error:
            raise FileError(path, f"cannot be read ({error.strerror})") from error
        text = read_text(path, LONGEST_TEXT) if found else ""
        reading = read_arena(text, path.name)
        mistakes = reading.mistakes if text.strip() else []
        design = Design.read(reading)
        design = replace(design, name=design.name or title)
        return cls(History(design), design, Origin(str(path), digest, bool(mistakes)), mistakes)

    @property
    def design(self) -> Design:
        return self.history.design

    @property
    def path(self) -> Path | None:
        return Path(self.origin.path) if self.origin.path else None

    @property
    def is_unsaved(self) -> bool:
        return self.design != self.saved

    def save(self, overwrite: bool = False) -> Path | None:
        """Returns where the file's old contents are kept, if they are. Raises OSError and ChangedOnDisk."""
        if not (path := self.path):
            self.save_copy()
            return None
        changed = saving.digest_of(path) not in (self.origin.digest, "")
        if changed and not overwrite:
            raise ChangedOnDisk(path)
        kept = saving.save_over(path, self.design, changed or self.origin.keep_old)
        self._note_saved(path)
        return kept

    def save_copy(self) -> None:
        """As a new file in the user's folder, which it belongs to from now on. Raises OSError."""
        path, design = saving.save_new(self.design)
        self.history.change(design, object())
        self._note_saved(path.absolute())

    def _note_saved(self, path: Path) -> None:
        self.saved, self.origin = self.design, Origin(str(path), saving.digest_of(path))
