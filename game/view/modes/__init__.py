"""What each mode draws and says, one file each, named as in `sim/modes`. `base` has the hooks."""

import importlib
import pkgutil

from game.client.world import ClientWorld
from game.view.input.bindings import Bindings
from game.view.modes.base import ModeView

_FILES = {module.name for module in pkgutil.iter_modules(__path__)}


def mode_view(world: ClientWorld, bindings: Bindings | None = None) -> ModeView:
    """A mode without a file here adds nothing to the picture."""
    name = str(world.rules.goal)
    if name not in _FILES:
        return ModeView(world)
    view: type[ModeView] = getattr(importlib.import_module(f"{__name__}.{name}"), f"{name.title()}View")
    return view(world, bindings)
