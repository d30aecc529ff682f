"""Brawl. `from game import connect` gives a scripted player."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from game.client.player import connect

__all__ = ["connect"]


def __getattr__(name: str) -> Any:
    if name != "connect":
        raise AttributeError(f"module 'game' has no attribute {name!r}")
    from game.client.player import connect  # only now, so that a server loads no client

    return connect
