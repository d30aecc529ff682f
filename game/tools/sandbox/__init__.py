"""A match inside this process, with no socket, thread or clock. Time passes only in `step`.

Without delay or loss, players are wired straight to the match (`LocalMatch`). With either, the real server
and the real netcode run between them, over a network in memory (`table`).
"""

import os
import random
from pathlib import Path
from typing import TYPE_CHECKING

from game.client.direct_world import DirectWorld
from game.client.local_match import LocalMatch
from game.client.player import Player
from game.common.text import NAME_LIMIT, clean
from game.sim.arena.grid import Arena
from game.sim.catalogue import load_arena, load_rules, usual_arenas
from game.sim.facts import Phase
from game.sim.rules import Rules
from game.sim.units import MOST_FIGHTERS, NOBODY, TICK_RATE
from game.tools.link_simulator import LinkConditions
from game.tools.sandbox.arguments import character_in, level_named, number, whole_number
from game.tools.sandbox.match import SandboxMatch
from game.tools.sandbox.replay import replay_of
from net.files import save_atomically

if TYPE_CHECKING:
    from game.tools.sandbox.table import ServedMatch

FRAME = 1 / TICK_RATE


class _SteppedPlayer(Player):
    """The sandbox updates it. So a loop that was written for `connect` loses no events by doing so too."""

    closed = False

    def update(self) -> None: ...

    def pause(self, paused: bool) -> None:
        """As on a public server, nobody may."""

    def close(self, wait: bool = True) -> None:
        self.closed = True
        super().close(wait=False)  # to wait would be to let time pass


class Sandbox:
    def __init__(
        self,
        mode: str | os.PathLike[str] | Rules = "deathmatch",
        arena: str | os.PathLike[str] | Arena | None = None,
        bots: int = 0,
        bot_level: str = "normal",
        seed: int | None = None,
        *,
        duel: bool = False,
        score_limit: int | None = None,
        time_limit: int | None = None,
        delay: float = 0,
        jitter: float = 0,
        loss: float = 0,
    ) -> None:
        """`delay` is the round trip and `jitter` is each way, in seconds. `loss` is a share, each way.

        Raises ValueError or TypeError, with the cause, for a wrong argument or file.
        """
        self.seed = random.SystemRandom().getrandbits(32) if seed is None else whole_number("seed", seed)
        bots, level = whole_number("bots", bots, 0, MOST_FIGHTERS), level_named(bot_level)
        link = LinkConditions(
            number("delay", delay, 2, "seconds"),
            number("jitter", jitter, 0.5, "seconds"),
            number("loss", loss, 0.5, "as a share of the packets"),
        )
        rules = mode if isinstance(mode, Rules) else load_rules(os.fspath(mode))
        if not isinstance(arena, Arena):
            arena = load_arena(os.fspath(arena or random.Random(self.seed).choice(usual_arenas(rules))))
        self._players: list[_SteppedPlayer] = []
        self._replay_since = 0  # ms; a replay can follow only someone who is there at its start
        self.match = match = SandboxMatch(
            (rules, arena),
            self.seed,
            duel,
            0 if score_limit is None else whole_number("score_limit", score_limit, 1, 10_000),
            0 if time_limit is None else whole_number("time_limit", time_limit, 1, 86_400),
        )
        self._stage: LocalMatch | ServedMatch
        if link == LinkConditions():
            self._stage = LocalMatch(match, level, self.seed, DirectWorld)
        else:
            from game.tools.sandbox import table  # only now, as it loads the whole server

            self._stage = table.ServedMatch(match, level, self.seed, link)
        self.bots = self._stage.bots
        self.bots.fill(bots)

    def __repr__(self) -> str:
        world = self.match.world
        return (
            f"<Sandbox of {world.rules.name} in {world.arena.name}, seed {self.seed}, at {self.time:.1f} s>"
        )

    @property
    def players(self) -> list[Player]:
        """Those who have joined and not left."""
        return [player for player in self._players if not player.closed]

    @property
    def time(self) -> float:
        """Seconds since the match began, its countdown included."""
        return self.match.now / 1000

    @property
    def finished(self) -> bool:
        """The match is over, and every player has been shown that."""
        if self.match.world.phase is not Phase.RESULTS:
            return self._stage.abandoned
        return all(player.world.phase is Phase.RESULTS or player.failure for player in self.players)

    @property
    def scores(self) -> dict[str, int]:
        """By each fighter's name, the highest first."""
        fighters = sorted(self.match.world.contestants, key=lambda fighter: -fighter.score)
        return {fighter.name: fighter.score for fighter in fighters}

    @property
    def winners(self) -> list[str]:
        """The names of those who have won. There are none before the end, nor after a draw."""
        world = self.match.world
        winner = world.winner if world.phase is Phase.RESULTS else NOBODY
        return [fighter.name for fighter in world.contestants if fighter.side == winner]

    def join(self, name: str = "Player", *, character: str | None = None, watch: bool = False) -> Player:
        """A player like `connect`'s. With delay, that takes a few round trips of the match's time."""
        if not clean(name, NAME_LIMIT):
            raise ValueError(f"the name {name!r} has no visible characters")
        character = character_in(self.match.world.rules, character)
        self._require_seat(watch)
        player = _SteppedPlayer(self._stage.open_connection())
        player.join(name, "main", watch, character=character)
        self._players.append(player)
        is_at_start = not self.match.now
        self.step(0)
        while not player.in_match:
            if player.failure:
                raise player.failure
            self.step(FRAME)
        if is_at_start:
            self._replay_since = self.match.now
        return player

    def add_bot(self, level: str | None = None, character: str | None = None) -> str:
        """One more built-in bot. Returns its name."""
        character = character_in(self.match.world.rules, character)
        self._require_seat()
        return self.bots.enter(character, None if level is None else level_named(level)).name

    def step(self, seconds: float = FRAME) -> None:
        """Advance the match, and update its players."""
        self._stage.step(number("a step", seconds, 3600, "seconds"))
        for player in self._players:
            if not player.closed:
                Player.update(player)

    def save_replay(self, path: str | os.PathLike[str]) -> None:
        """The match so far, for `brawl replay`. It follows the first player. Raises OSError."""
        if self.match.now == self._replay_since:
            raise ValueError("nothing has happened yet; call step() first")
        subject = next((player.world.my_id for player in self.players if player.me), NOBODY)
        save_atomically(Path(path), replay_of(self.match, subject, self._replay_since))

    def _require_seat(self, watch: bool = False) -> None:
        if self.finished:
            raise ValueError("the match is over; make another Sandbox")
        if not watch and len(self.match.world.contestants) >= MOST_FIGHTERS:
            raise ValueError(f"a match has room for {MOST_FIGHTERS} fighters")
