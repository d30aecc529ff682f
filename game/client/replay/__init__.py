"""Replays. A world changes only by facts, so a recording is those facts, with keyframes to seek to."""

from game.client.replay.file import Fault, Replay, ReplayError, load
from game.client.replay.playback import Playback
from game.client.replay.recorder import Recorder

__all__ = ["Fault", "Playback", "Recorder", "Replay", "ReplayError", "load"]
