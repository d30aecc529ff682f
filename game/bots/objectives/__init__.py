"""How bots play each mode, one file each, named as in `sim/modes`. `base` has the hooks."""

import importlib
import pkgutil

from game.bots.objectives.base import Objective

OBJECTIVES: dict[str, type[Objective]] = {
    name: getattr(importlib.import_module(f"{__name__}.{name}"), f"{name.title()}Objective")
    for _, name, _ in pkgutil.iter_modules(__path__)
    if name != "base"
}
