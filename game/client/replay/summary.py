"""Who played in a replay and who won. At most three chapters are played, however long it is."""

from dataclasses import dataclass

from game.client.drawn import DrawnFighter
from game.client.replay import format_1
from game.client.replay.file import Replay
from game.client.replay.playback import Playback
from game.common.phrases import Phrase
from game.common.text import NAME_LIMIT, clean
from game.sim.facts import Phase

_SAMPLES = 40  # keyframes that are looked at in a replay of version 1


@dataclass(frozen=True)
class Summary:
    fighters: tuple[DrawnFighter, ...]  # as the match ended, or else the recording; best first
    left: tuple[str, ...]  # the names of people who had gone by then
    teams: bool
    winner: int | None  # a team, or a fighter's id; NOBODY for a draw; None if the end was not recorded
    result: Phrase | None = None  # what the mode says in place of a winner


def summarise(replay: Replay) -> Summary:
    """Raises ReplayError if no chapter is whole."""
    playback = Playback(replay, skip_damage=True)
    world = playback.world
    playback.seek_past_damage(replay.end, backwards=True)
    if finished := world.phase is Phase.RESULTS:
        playback.seek_past_damage(world.sim.phase_since)  # people leave during the results, the winner too
    fighters = sorted(world.contestants, key=lambda f: (-f.state.score, -f.kills, f.deaths))
    here = {fighter.name for fighter in fighters}
    gone = (clean(name, NAME_LIMIT) for name in _passed_through(replay, world.time))
    left = tuple(dict.fromkeys(name for name in gone if name and name not in here))
    winner, result = (world.winner, world.mode.result_line(world.sim)) if finished else (None, None)
    return Summary(tuple(fighters), left, bool(world.rules.teams), winner, result)


def _passed_through(replay: Replay, until: float) -> list[str]:
    """Names of people, which include those who left. Version 1 lists none, so a short stay can be missed."""
    spans = [span for span in replay.spans if span.start <= until]
    if replay.version > 1:
        return [name for span in spans for name in span.left]
    samples = replay.packed[: len(spans) : len(spans) // _SAMPLES + 1]
    return [name for packed in samples for name in format_1.people_in(packed)]
