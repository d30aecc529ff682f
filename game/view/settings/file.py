"""Keeps the settings in `settings.json`, which other windows and editors may be writing too.

A save takes a file lock, reads the file again, and applies only this window's changes (a three-way merge).
"""

import copy
import random
from collections.abc import Callable
from typing import Any

from game.common.folders import user_folder
from game.common.phrases import N_
from game.common.text import clean
from game.sim.units import COLOURS, LOOKS
from game.view.input.bindings import ACTION_NAMES, Action
from game.view.settings.document import VERSION, Document
from game.view.text.language import _
from net.files import keep_copy, locked, save_atomically

_FILE_LIMIT = 64 * 1024
_LOCK_WAIT = 1.0  # seconds; a save that fails is tried again with the next one
_MOST_PROBLEMS_SHOWN = 6


class SettingsFile:
    """Loads on construction, whatever state the file is in."""

    def __init__(self) -> None:
        self.path = user_folder() / "settings.json"
        self._notices: list[Callable[[], str]] = []
        self._last_good = Document()
        self._was_whole = False
        try:
            self._last_good, self._was_whole = self._read()
        except OSError as error:
            message = N_("Your settings file {path} cannot be read: {cause}")
            self._notify(message, path=self.path, cause=error.strerror or error)
        document = self._last_good
        self.settings = copy.deepcopy(document.settings)
        self._saved = self._values()
        self._failed: dict[str, Any] = {}
        if document.version > VERSION:
            message = N_(
                "Your settings are from a later Brawl. What this one does not know is left as it is."
            )
            self._notify(message)
        else:
            self._notices += [problem.__str__ for problem in document.problems[:_MOST_PROBLEMS_SHOWN]]
        for action in document.displaced:
            del self._saved["bindings"][action]  # so that it is written, and told of only once
            self._notify_displaced(action)

    def dress_newcomer(self) -> None:
        """Someone who has neither played nor chosen gets a random look and colour, to keep."""
        if self._was_whole and not self.settings.seen_controls:
            for name, choices in (("look", LOOKS), ("colour", COLOURS)):
                if not self._last_good.has(name):
                    setattr(self.settings, name, random.randrange(choices))
                    self._saved.pop(name, None)  # so that it is written even if it is the default

    def take_notices(self) -> list[str]:
        """The notices that have not been shown yet, in the player's language."""
        notices, self._notices = self._notices, []
        return [notice() for notice in notices]

    def save(self) -> None:
        """Writes what has changed into the file as it is now. Raises OSError, once for each change."""
        values = self._values()
        changes = _difference(values, self._saved)
        if not changes:
            return
        try:
            with locked(self.path, _LOCK_WAIT):
                self._write(changes)
        except OSError:
            if changes != self._failed:
                self._failed = changes
                raise
        else:
            self._saved, self._failed = values, {}

    def _values(self) -> dict[str, Any]:
        bindings = self.settings.bindings
        values = vars(self.settings) | {"bindings": bindings.inputs, "gamepad": bindings.buttons}
        return copy.deepcopy(values)

    def _read(self) -> tuple[Document, bool]:
        """Also says whether the file is whole. If not, it is copied, and the last good one stands in."""
        try:
            with self.path.open("rb") as file:
                data = file.read(_FILE_LIMIT + 1)
            if len(data) > _FILE_LIMIT:
                raise ValueError(f"larger than {_FILE_LIMIT // 1024} KiB")
            if not data.strip():
                raise ValueError("empty")
            # A file that is read again could be upgraded under another layout than it was at first.
            return (self._last_good if data == self._last_good.data else Document(data)), True
        except FileNotFoundError:
            return Document(), True
        except (ValueError, RecursionError) as error:
            cause = clean(str(error))
        try:
            kept = keep_copy(self.path)
        except OSError as error:
            raise OSError(f"{cause}; no copy can be made ({error.strerror})") from error
        message = N_("Your settings file was damaged ({cause}). It is kept as {path}.")
        self._notify(message, cause=cause, path=kept)
        return self._last_good, False

    def _write(self, changes: dict[str, Any]) -> None:
        before, whole = self._read()
        data = before.with_changes(changes, self._saved["recent"])
        after = Document(data)
        if whole and set(before.problems) - set(after.problems):
            message = N_("An unusable setting was replaced. The old file is kept as {path}.")
            self._notify(message, path=keep_copy(self.path))
        save_atomically(self.path, data)
        self._last_good = after

    def _notify(self, message: str, **details: object) -> None:
        self._notices.append(lambda: _(message).format(**details))

    def _notify_displaced(self, action: Action) -> None:
        message = N_("{action} is now on {input}, because you use its usual key for something else.")
        label = self.settings.bindings.key_label
        self._notices.append(lambda: _(message).format(action=_(ACTION_NAMES[action]), input=label(action)))


def _difference(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _difference(value, before[key]) if isinstance(value, dict) else value
        for key, value in now.items()
        if value != before.get(key)
    }
