"""A sandbox's one match. It always comes to an end, and it keeps its facts for a replay."""

from game.client.replay.file import LONGEST
from game.sim.catalogue import MatchSetup
from game.sim.facts import Fact, Phase
from game.sim.match import Match
from game.sim.units import NOBODY, milliseconds


class SandboxMatch(Match):
    def __init__(
        self, setup: MatchSetup, seed: int, duel: bool = False, score_limit: int = 0, time_limit: int = 0
    ) -> None:
        """A `duel` ends at the first knock-out, whatever the mode counts. A limit of 0 is the mode's own."""
        super().__init__((), seed)
        self.tape: list[tuple[int, list[Fact]]] = []  # what each `advance` returned, and when
        self.duel = duel
        self.load(setup, score_limit, time_limit)
        rules = self.world.rules
        if self.world.mode.has_end:
            self.start(rules.countdown)
        else:
            self.start(0)
            self.schedule_in_phase(milliseconds(rules.time_limit), lambda match: match.end_match())

    def advance(self, now: int) -> list[Fact]:
        news = super().advance(now)
        if news and now <= LONGEST:
            self.tape.append((self.now, news))
        return news

    def judge(self) -> None:
        if not self.duel:
            super().judge()
        elif self.world.phase is Phase.FIGHT and any(f.deaths for f in self.world.contestants):
            self.end_match()

    def _is_tied(self) -> bool:
        return not self.duel and super()._is_tied()

    def end_match(self) -> None:
        if not self.duel:
            super().end_match()
            return
        standing = {fighter.side for fighter in self.world.fighters.values() if fighter.hp}
        self._begin(Phase.RESULTS, 0, standing.pop() if len(standing) == 1 else NOBODY)
