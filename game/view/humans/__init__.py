"""The fighters on the screen: `CtrlHuman` is the player's own, and `SyncHuman` is everyone else."""

from game.view.humans.base import BaseHuman, SyncHuman
from game.view.humans.control import CtrlHuman

__all__ = ["BaseHuman", "CtrlHuman", "SyncHuman"]
