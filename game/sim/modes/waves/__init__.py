"""Waves: friends against waves of enemies, with a boon after each wave and a boss in every fifth.

This file has the course of a match. The server looks at the fight ten times a second, and tells the clients
whenever its `Progress` has changed. The enemies' brains are in `game.bots.enemies`.
"""

import math
from typing import TYPE_CHECKING

from game.common.phrases import N_, Phrase
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import GATE
from game.sim.combat.characters import Area
from game.sim.facts import Fact, KnockedOut, ModeSet, Phase
from game.sim.fighter import Fighter
from game.sim.modes.base import Feat, Marker, Mode
from game.sim.modes.waves import places, plan, revival
from game.sim.modes.waves.horde import GATE_WARNING, Horde
from game.sim.modes.waves.offerings import BREAK_TIME, OFFERING_RADIUS, Offerings, may_choose
from game.sim.modes.waves.powers import Powers, blast
from game.sim.modes.waves.progress import Progress
from game.sim.rules import Setting
from game.sim.units import HORDE, PARTY, milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match
    from game.sim.world import World

STARTING_WAVE = Setting("starting_wave", 1, 1, 100, int)
_BEAT = 100  # ms
_BREATHER = 1500  # ms from the last choice of a boon to the next wave
_LAST_GASP = 2000  # ms for which the whole party is down before that has any consequence
_CHARGE_SHARE = 0.4
_GUST = Area(push=5, stun=1.2)  # of a second wind


class Waves(Mode):
    settings = (
        STARTING_WAVE,
        plan.BOSS_EVERY,
        plan.WAVE_SIZE,
        BREAK_TIME,
        revival.REVIVE_TIME,
        revival.SECOND_WINDS,
    )
    respawns = False
    cooperative = needs_characters = follows_fighters = True
    score_heading = N_("Cleared")
    limit_line = N_("Waves: {count}")
    feats = (Feat("revives", N_("Most revives"), "revive"), Feat("bosses", N_("Boss slayer"), "boss"))

    @classmethod
    def lacks(cls, arena: Arena) -> str:
        return "" if arena.find(GATE) else N_("A gate for the enemies (E)")

    def __init__(self) -> None:
        super().__init__()
        self.progress = Progress()
        # The server changes a copy of its own, and then records it like any other fact.
        self._draft = draft = Progress()
        self._horde, self._offerings, self._powers = Horde(draft), Offerings(draft), Powers(draft)
        self._stood_at = 0  # when someone of the party was last up

    # On every copy of the world.

    @property
    def wave(self) -> int:
        return self.progress.wave

    def restore(self, fact: ModeSet) -> None:
        super().restore(fact)
        self.progress = Progress.unpacked(fact.state)

    def count_knock_out(self, victim: Fighter, attacker: Fighter | None) -> None:
        """There are no streaks, since every wave would be one."""
        victim.deaths += 1
        if attacker:
            attacker.kills += 1

    def charge_for(self, damage: int) -> int:
        """Less than elsewhere, and no more in a late wave, or a special would always be ready."""
        return math.ceil(damage * _CHARGE_SHARE / plan.toughness(self.wave))

    def scores(self, world: "World") -> dict[int, int]:
        return {PARTY: self.progress.cleared}

    def enemies_left(self, world: "World") -> int:
        return self.progress.to_come + sum(f.npc and f.hp > 0 for f in world.fighters.values())

    def markers(self, world: "World", time: float) -> list[Marker]:
        progress, arena = self.progress, world.arena.base
        found = []
        opening = _share(1 - (progress.squad_at - time) / GATE_WARNING) if progress.squad_at else 0
        for index, gate in enumerate(places.gates(arena)):
            is_open = world.phase is Phase.FIGHT and progress.open_gates >> index & 1
            found.append(Marker("gate", *arena.centre(gate), 1, HORDE, progress=opening * is_open))
        if world.phase is not Phase.FIGHT:
            return found
        for boon, tile in progress.offerings if progress.break_until else ():
            found.append(Marker(f"boon-{boon}", *arena.centre(tile), OFFERING_RADIUS))
        for fighter in world.fighters.values():
            if not (fighter.hp or fighter.npc):
                tended = time - progress.revivals.get(fighter.id, time)
                share = _share(tended / milliseconds(revival.REVIVE_TIME.of(world.rules)))
                place = revival.place_of(world, fighter)
                found.append(Marker("fallen", *place, revival.REVIVE_RADIUS, PARTY, fighter.id, share))
        return found

    def goal_line(self, world: "World") -> Phrase:
        if len(world.contestants) == 1:
            return N_("Outlast {count} waves, and choose a boon after each"), {
                "count": world.rules.score_limit
            }
        return N_("Outlast {count} waves. Stand by a fallen friend to revive them"), {
            "count": world.rules.score_limit
        }

    def status_line(self, world: "World") -> Phrase:
        return N_("Wave {number}"), {"number": self.wave}

    def fallen_line(self, world: "World") -> Phrase:
        if any(fighter.hp for fighter in world.contestants):
            return N_("A friend who stands by you can revive you"), {}
        return N_("Catching a second wind…") if self.progress.second_winds else N_("The horde has won"), {}

    def result_line(self, world: "World") -> Phrase:
        if world.winner == PARTY:
            return N_("All {count} waves cleared!"), {"count": self.wave}
        return N_("You reached wave {number}"), {"number": self.wave}

    def winner(self, world: "World") -> int:
        return PARTY if self.is_decided(world) else HORDE

    # On the server alone.

    def start_fight(self, match: "Match") -> None:
        self._draft.second_winds = round(revival.SECOND_WINDS.of(match.world.rules))
        match.schedule_in_phase(match.now, self._beat)

    def follow(self, match: "Match", fighter: Fighter, fact: Fact) -> None:
        if match.world.phase is not Phase.FIGHT:
            return
        self._powers.follow(match, fighter, fact)
        if fighter.npc:
            self._horde.follow(match, fighter, fact)
        if type(fact) is KnockedOut and fighter.is_boss:
            match.impacts.tallies[fact.by]["bosses"] += 1
            match.announce("boss-down", fighter.id)
        elif type(fact) is KnockedOut and not fighter.npc:
            match.announce("friend-down", fighter.id)

    def judge(self, match: "Match") -> None:
        """The beat does that, since a fall may yet be made good."""

    def _beat(self, match: "Match") -> None:
        world, draft, now = match.world, self._draft, match.now
        match.schedule_in_phase(now + _BEAT, self._beat)
        party = world.contestants
        standing = [fighter for fighter in party if fighter.hp]
        if standing or not party:
            self._stood_at = now
        if not party:  # the match waits for someone whose link has dropped
            draft.break_until += _BEAT * bool(draft.break_until)
            return
        revival.tend(match, draft, standing, [fighter for fighter in party if not fighter.hp])
        for fighter in standing:
            self._offerings.catch_up(match, fighter)
            self._powers.advance(match, fighter)
        enemies = [fighter for fighter in world.fighters.values() if fighter.npc and fighter.hp]
        if not self.state:
            self._start_wave(match, round(STARTING_WAVE.of(world.rules)))
        elif draft.break_until:
            self._rest(match, party)
        elif not (enemies or draft.to_come):
            self._clear_wave(match)
        elif standing:
            self._horde.advance(match, standing, enemies)
        elif now >= self._stood_at + _LAST_GASP and draft.second_winds:
            self._catch_second_wind(match, party)
        if (state := draft.packed()) != self.state:
            match.record(ModeSet(now, (draft.cleared, 0), state))
        if self.is_decided(world) or now >= self._stood_at + _LAST_GASP:
            match.end_match()

    def _start_wave(self, match: "Match", wave: int) -> None:
        self._draft.wave, self._draft.since, self._draft.break_until = wave, match.now, 0
        self._horde.start_wave(match)
        match.announce("boss" if plan.bosses_of(match.world.rules, wave) else "wave", number=wave)

    def _rest(self, match: "Match", party: list[Fighter]) -> None:
        draft, now = self._draft, match.now
        if not all(fighter.hp for fighter in party):  # the arena itself is still dangerous
            self._stood_at = now
            revival.restore(match)
        if now >= draft.break_until:
            self._offerings.close(match, party)
            revival.restore(match)
            self._start_wave(match, draft.wave + 1)
        elif any(may_choose(fighter, draft) for fighter in party):
            self._offerings.serve(match, party)
        else:
            draft.break_until = min(draft.break_until, now + _BREATHER)

    def _clear_wave(self, match: "Match") -> None:
        draft, rules = self._draft, match.world.rules
        draft.break_until, self._stood_at = match.now + milliseconds(BREAK_TIME.of(rules)), match.now
        revival.restore(match)
        self.award(match, PARTY)
        if draft.wave < rules.score_limit:
            self._offerings.lay_out(match)
            match.announce("wave-cleared", number=draft.wave)
            if plan.bosses_of(rules, draft.wave) and draft.second_winds < revival.most_winds(match.world):
                draft.second_winds += 1
                match.announce("wind-earned")

    def _catch_second_wind(self, match: "Match", party: list[Fighter]) -> None:
        self._draft.second_winds, self._stood_at = self._draft.second_winds - 1, match.now
        revival.restore(match)
        for fighter in party:
            blast(match, "second-wind", fighter, fighter, _GUST)


def _share(value: float) -> float:
    return min(max(value, 0), 1)
