"""Brawl. `connect` gives a scripted player on a server, and `Sandbox` a match inside this process."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.client.player import connect
    from game.tools.sandbox import Sandbox

__all__ = ["Sandbox", "connect"]

_MODULE_OF = {"Sandbox": "game.tools.sandbox", "connect": "game.client.player"}


def __getattr__(name: str) -> Any:
    """Each is imported on first use, so that a server loads no client."""
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'game' has no attribute {name!r}")
    return getattr(importlib.import_module(_MODULE_OF[name]), name)
