"""Counts what the player does in a match, and adds it to the profile."""

from collections import Counter, defaultdict
from collections.abc import Callable

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Cause, Phase
from game.view.profile import Profile
from game.view.text.language import _
from game.view.text.names import character_name

_TALLIED = "damage", "parries", "dodges"  # in both a `Record` and the server's `Tallied`


class RecordKeeper:
    """A deed counts for the character that did it, and a finished match for the one played longest."""

    def __init__(self, world: ClientWorld, tell: Callable[[str], None]) -> None:
        self._world = world
        self._tell = tell
        self._profile: Profile | None = None
        self._unsaved: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.is_due = False  # whether it is time to `save`
        # Of this match:
        self._played: defaultdict[str, float] = defaultdict(float)  # seconds, by character
        self._counted: Counter[str] = Counter()
        self._saw_start = False
        self._wave = 0  # the furthest that has been counted
        self._new_best = ""  # what to say at the end

    def update(self, dt: float) -> None:
        world, me = self._world, self._world.me
        if world.phase is Phase.LOBBY:
            self._start_match(saw_start=False)
            self._fall_due()
            return
        if not (me and world.rules.has_characters):
            return
        if world.mode.cooperative:
            self._follow_waves(me)
            return
        if world.phase is Phase.COUNTDOWN and world.round == 1:
            self._start_match(saw_start=True)
        if not me.alive:  # a quiet moment
            self._fall_due()
        for event in world.events:
            self._count(me.character, _deeds(event, me))
        if world.phase is Phase.FIGHT and me.alive:
            self._played[me.character] += dt
        elif world.phase is Phase.RESULTS and self._played:
            self._finish_match(me)

    def save(self) -> None:
        self.is_due = False
        if self._unsaved:
            self._profile = self._profile or Profile()
            self._profile.add(self._unsaved)
            self._unsaved.clear()
            for notice in self._profile.take_notices():
                self._tell(notice)

    def _follow_waves(self, me: DrawnFighter) -> None:
        """Only the wave counts, since the horde would swamp every other figure.

        Someone who comes late must clear a wave before the party's counts as theirs.
        """
        world = self._world
        if world.phase is Phase.RESULTS:
            if self._new_best:
                self._tell(self._new_best)
            self._new_best, self._wave = "", 0
            return
        wave = world.mode.wave if world.phase is Phase.FIGHT and me.score else 1
        if wave == self._wave:
            return
        profile = self._profile = self._profile or Profile()
        self._wave, best, name = wave, profile.record(me.character).best_wave, character_name(me.character)
        if wave == 1:
            self._new_best = ""
            if best > 1:
                self._tell(_("Your best as {character}: wave {number}").format(character=name, number=best))
        elif wave > best:
            self._new_best = _("A new best as {character}: wave {number}!").format(
                character=name, number=wave
            )
        if wave > best:
            self._unsaved[me.character]["best_wave"] = wave
            self.save()

    def _fall_due(self) -> None:
        self.is_due = bool(self._unsaved)

    def _start_match(self, saw_start: bool) -> None:
        self._played.clear()
        self._counted.clear()
        self._saw_start, self._wave = saw_start, 0

    def _count(self, character: str, deeds: dict[str, int]) -> None:
        if deeds:
            self._unsaved[character].update(deeds)
            self._counted.update(deeds)

    def _finish_match(self, me: DrawnFighter) -> None:
        favourite = max(self._played, key=self._played.__getitem__)
        self._count(favourite, {"matches": 1, "wins": int(self._world.winner == me.state.side)})
        # A stall or a reconnection loses events, which the server's totals make up for. Where the start was
        # not seen, those totals may include what another window has recorded.
        if self._saw_start and (tally := me.state.tally):
            totals = Counter({name: getattr(tally, name) for name in _TALLIED})
            totals.update(knock_outs=me.kills, falls=me.deaths)
            self._count(favourite, totals - self._counted)
        self._start_match(saw_start=False)
        self._fall_due()


def _deeds(event: events.Event, me: DrawnFighter) -> dict[str, int]:
    match event:
        case events.KnockOut(fighter) if fighter is me:
            return {"falls": 1}
        case events.KnockOut(by=by) if by is me:
            return {"knock_outs": 1}
        case events.Hit(_, by, damage, cause) if by is me and cause is not Cause.OTHER:
            return {"damage": damage}
        case events.Parried(fighter) if fighter is me:
            return {"parries": 1}
        case events.Dodged(fighter) if fighter is me:
            return {"dodges": 1}
    return {}
