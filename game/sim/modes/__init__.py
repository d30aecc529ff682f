"""Game modes, one file each. A rule set's `goal` is the name of the file, and `base` has the hooks."""

import importlib
import pkgutil

from game.sim.modes.base import Mode

_SHARED = "base", "rounds"
_FILES = sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name not in _SHARED)

MODES: dict[str, type[Mode]] = {
    name: getattr(importlib.import_module(f"{__name__}.{name}"), name.title()) for name in _FILES
}
