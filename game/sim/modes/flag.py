"""Capture the flag: take the other team's scroll to your own stand, while your own scroll is there.

Like a pickup, each touch is foreseen whenever a track or a scroll changes, so no dash can step over one.
"""

import math
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from game.common.phrases import N_, Phrase
from game.sim import motion
from game.sim.arena.grid import Arena
from game.sim.arena.places import stands
from game.sim.arena.tiles import STANDS
from game.sim.facts import Affected, Fact, KnockedOut, Phase, Threw
from game.sim.fighter import Fighter
from game.sim.modes.base import Feat, Marker, Mode
from game.sim.rules import Setting
from game.sim.throws import flight_time
from game.sim.units import NOBODY, STEPS, Point, milliseconds, to_steps

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

RETURN_TIME = Setting("scroll_return", 10, 1, 600)
STAND_OFF_TIME = Setting("stand_off_time", 15, 1, 600)
CATCH_UP = Setting("catch_up", 2, 0, 30)
REACH = 1.1  # units within which a fighter touches a scroll or a stand
TEAMS = (1, 2)
_FLIGHT_HOME = 800  # ms
_FOR_EVER = 2**40  # ms


class Status(IntEnum):
    HOME = 0
    CARRIED = 1
    THROWN = 2
    DROPPED = 3
    RETURNING = 4


class Scroll(NamedTuple):
    """The mode's `state` is one of these for each team, and then the instant at which a stand-off ends."""

    status: int = Status.HOME
    holder: int = NOBODY  # who carries it, or to whom it is passed
    since: int = 0
    until: int = 0  # when it comes down, or stops lying where it is
    x: int = 0  # in steps: where it lies, or will come down
    y: int = 0
    from_x: int = 0  # where its flight began
    from_y: int = 0

    @property
    def is_away(self) -> bool:
        return self.status in (Status.CARRIED, Status.THROWN, Status.DROPPED)

    def progress(self, time: float) -> float:
        return min(max((time - self.since) / max(self.until - self.since, 1), 0), 1)


_SIZE = len(Scroll._fields)


class Flag(Mode):
    settings = (RETURN_TIME, STAND_OFF_TIME, CATCH_UP)
    score_heading = N_("Scrolls")
    needs_characters = needs_teams = follows_fighters = True
    feats = (
        Feat("captures", N_("Most scrolls won"), "scroll-icon"),
        Feat("rescues", N_("Best defence"), "stand-icon"),
        Feat("passes", N_("Most passes"), "throw"),
    )

    @classmethod
    def lacks(cls, arena: Arena) -> str:
        return "" if all(map(arena.find, STANDS)) else N_("A stand for each team's scroll (A and B)")

    def __init__(self) -> None:
        super().__init__()
        self._touches: dict[int, tuple[int, int]] = {}  # by the fighter's id: when, and whose scroll
        self._throwers: dict[int, int] = {}  # by the team whose scroll it is

    def scroll(self, team: int) -> Scroll:
        """At home before the fight, or if a server has sent nonsense."""
        if len(self.state) != 2 * _SIZE + 1:
            return Scroll()
        scroll = Scroll(*self.state[(team - 1) * _SIZE : team * _SIZE])
        return scroll if 0 <= scroll.status < len(Status) else Scroll()

    @property
    def stand_off_until(self) -> int:
        """When both scrolls will be called home; 0 unless both are away."""
        return self.state[-1] if all(self.scroll(team).is_away for team in TEAMS) else 0

    def stand(self, world: "World", team: int) -> Point:
        return world.arena.centre(stands(world.arena.base)[team - 1])

    def place(self, world: "World", team: int, time: float) -> Point:
        """Where a team's scroll is, or the ground under it."""
        scroll = self.scroll(team)
        if scroll.status == Status.HOME:
            return self.stand(world, team)
        holder = world.fighters.get(scroll.holder)
        x, y = holder.position(time) if holder else _inside(world.arena, scroll.x, scroll.y)
        if scroll.status in (Status.CARRIED, Status.DROPPED):
            return x, y
        from_x, from_y = _inside(world.arena, scroll.from_x, scroll.from_y)
        share = scroll.progress(time)
        return from_x + (x - from_x) * share, from_y + (y - from_y) * share

    def markers(self, world: "World", time: float) -> list[Marker]:
        """Each team's "stand" and "scroll". A scroll that lies about counts toward its return."""
        found = []
        for team in TEAMS:
            scroll = self.scroll(team)
            holder = scroll.holder if scroll.status == Status.CARRIED else NOBODY
            progress = scroll.progress(time) if scroll.status == Status.DROPPED else 0
            found.append(Marker("stand", *self.stand(world, team), REACH, team))
            found.append(Marker("scroll", *self.place(world, team, time), REACH, team, holder, progress))
        return found

    def goal_line(self, world: "World") -> Phrase:
        return N_("Steal the other team's scroll, and bring it to your own"), {}

    def start_fight(self, match: "Match") -> None:
        self.state = (*Scroll(), *Scroll(), 0)
        self._set(match, 1, Scroll())

    def follow(self, match: "Match", fighter: Fighter, fact: Fact) -> None:
        if match.world.phase is not Phase.FIGHT:
            return
        for team in TEAMS:
            scroll = self.scroll(team)
            if scroll.status != Status.CARRIED or scroll.holder != fighter.id:
                continue
            if type(fact) is Threw:
                self._throw(match, team, fighter, fact)
            elif not (fighter.hp and fighter.team == 3 - team and fighter.is_carrying(match.now)):
                if type(fact) is KnockedOut and fact.by:
                    match.impacts.tallies[fact.by]["rescues"] += 1
                if self._drop(match, team, fighter.position(match.now)):
                    match.announce("scroll-dropped", fighter.id, team)
        self._look_ahead(match, fighter)

    def _look_ahead(self, match: "Match", fighter: Fighter) -> None:
        touches = [
            (at, team)
            for team in (TEAMS if fighter.hp and fighter.team else ())
            if (place := self._wanted(match, fighter, team))
            if (at := _first_touch(fighter, place, match.now)) is not None
        ]
        planned = self._touches.pop(fighter.id, None)
        if touches:
            touch = self._touches[fighter.id] = min(touches)
            if touch != planned:
                match.schedule_in_phase(touch[0], lambda match: self._touch(match, fighter, touch))

    def _wanted(self, match: "Match", fighter: Fighter, team: int) -> Point | None:
        """Where the fighter could do something with a team's scroll: take it, return it, or win it."""
        world, scroll = match.world, self.scroll(team)
        if scroll.status == Status.DROPPED or (scroll.status == Status.HOME and fighter.team != team):
            return self.place(world, team, match.now)
        if scroll.status == Status.CARRIED and scroll.holder == fighter.id:
            is_open = self.scroll(fighter.team).status == Status.HOME
            return self.stand(world, fighter.team) if is_open else None
        return None

    def _touch(self, match: "Match", fighter: Fighter, touch: tuple[int, int]) -> None:
        if self._touches.get(fighter.id) != touch:
            return
        del self._touches[fighter.id]
        team = touch[1]
        status = self.scroll(team).status
        if status == Status.CARRIED:
            self._capture(match, team, fighter)
        elif fighter.team == team:
            match.impacts.tallies[fighter.id]["rescues"] += 1
            self._send_home(match, team, self.place(match.world, team, match.now))
            match.announce("scroll-returned", fighter.id, team)
        else:
            self._give(match, team, fighter)
            match.announce("scroll-stolen" if status == Status.HOME else "scroll-caught", fighter.id, team)
            if status == Status.HOME:
                self._help_catch_up(match, fighter)

    def _help_catch_up(self, match: "Match", thief: Fighter) -> None:
        """The thief of a team that is behind gets away with haste."""
        behind = self.team_scores[2 - thief.team] - self.team_scores[thief.team - 1]
        time = milliseconds(min(behind, 2) * CATCH_UP.of(match.world.rules))
        if time > 0 and thief.ends("haste") <= match.now:
            match.record(Affected(match.now, thief.id, "haste", match.now + time))

    def _give(self, match: "Match", team: int, fighter: Fighter) -> None:
        if fighter.is_under("protection", match.now):
            match.record(Affected(match.now, fighter.id, "protection", 0))
        match.record(Affected(match.now, fighter.id, "carrying", match.now + _FOR_EVER))
        self._set(match, team, Scroll(Status.CARRIED, fighter.id, match.now))

    def _capture(self, match: "Match", team: int, fighter: Fighter) -> None:
        fighter.score += 1
        self.team_scores[fighter.team - 1] += 1
        match.impacts.tallies[fighter.id]["captures"] += 1
        self._send_home(match, team, fighter.position(match.now))
        match.record(fighter.describe_stats(match.now))
        match.announce("scroll-won", fighter.id, team)
        match.judge()

    def _throw(self, match: "Match", team: int, thrower: Fighter, throw: Threw) -> None:
        start = thrower.position(match.now)
        lands_at = match.now + flight_time(math.dist(start, (throw.x / STEPS, throw.y / STEPS)))
        self._throwers[team] = thrower.id
        flight = throw.receiver, match.now, lands_at, throw.x, throw.y, *to_steps(*start)
        self._set(match, team, Scroll(Status.THROWN, *flight))

    def _come_down(self, match: "Match", team: int, scroll: Scroll) -> None:
        receiver = match.world.fighters.get(scroll.holder)
        if receiver and receiver.hp and receiver.team == 3 - team:
            match.impacts.tallies[self._throwers[team]]["passes"] += 1
            self._give(match, team, receiver)
            match.announce("scroll-caught", receiver.id, team)
        else:
            self._drop(match, team, self.place(match.world, team, match.now))

    def _drop(self, match: "Match", team: int, place: Point) -> bool:
        """False if nobody could fetch it from there, so that it goes home."""
        arena = match.world.arena.with_walls(())  # a raised wall is soon gone
        if can_lie := arena.tile_at(*place) in arena.main_floor:
            until = match.now + milliseconds(RETURN_TIME.of(match.world.rules))
            self._set(match, team, Scroll(Status.DROPPED, NOBODY, match.now, until, *to_steps(*place)))
        else:
            self._send_home(match, team, place)
            match.announce("scroll-returned", number=team)
        return can_lie

    def _send_home(self, match: "Match", team: int, start: Point) -> None:
        ends = *to_steps(*self.stand(match.world, team)), *to_steps(*start)
        self._set(match, team, Scroll(Status.RETURNING, NOBODY, match.now, match.now + _FLIGHT_HOME, *ends))

    def _run_out(self, match: "Match", team: int, scroll: Scroll) -> None:
        if self.scroll(team) != scroll:
            return
        if scroll.status == Status.THROWN:
            self._come_down(match, team, scroll)
        elif scroll.status == Status.DROPPED:
            self._send_home(match, team, self.place(match.world, team, match.now))
            match.announce("scroll-returned", number=team)
        else:
            self._set(match, team, Scroll())

    def _end_stand_off(self, match: "Match") -> None:
        if self.stand_off_until and self.stand_off_until <= match.now:
            for team in TEAMS:
                self._send_home(match, team, self.place(match.world, team, match.now))
            match.announce("scrolls-recalled")

    def _set(self, match: "Match", team: int, scroll: Scroll) -> None:
        """Every change comes through here, which keeps the timers and the carrier in step with it."""
        world, now, old, stand_off = match.world, match.now, self.scroll(team), self.stand_off_until
        other = self.scroll(3 - team)
        if scroll.is_away and other.is_away and not stand_off:
            stand_off = now + milliseconds(STAND_OFF_TIME.of(world.rules))
            match.schedule_in_phase(stand_off, self._end_stand_off)
        scrolls = (*scroll, *other) if team == 1 else (*other, *scroll)
        self.state = (*map(int, scrolls), stand_off)
        match.record(self.describe(now))
        if scroll.until:
            match.schedule_in_phase(scroll.until, lambda match: self._run_out(match, team, scroll))
        carrier = world.fighters.get(old.holder) if old.status == Status.CARRIED else None
        if carrier and carrier.is_carrying(now):
            match.record(Affected(now, carrier.id, "carrying", 0))
        for fighter in world.fighters.values():
            self._look_ahead(match, fighter)


def _first_touch(fighter: Fighter, place: Point, since: int) -> int | None:
    """Whoever leaps or is sprung passes over it."""
    while (at := motion.first_within(fighter.track, place, REACH, since)) is not None:
        leg = motion.leg_at(fighter.track, at)
        if leg.gait is not motion.Gait.LEAP or at >= leg.end:
            break
        since = leg.end
    return at


def _inside(arena: Arena, x: int, y: int) -> Point:
    """A place in steps, kept within the arena whatever a server has sent."""
    across, down = arena.half_width, arena.half_height
    return min(max(x / STEPS, -across), across), min(max(y / STEPS, -down), down)
