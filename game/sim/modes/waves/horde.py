"""Brings a wave's enemies in through the gates, and sees to it that none of them is out of reach."""

import itertools
import math
from collections import deque
from typing import TYPE_CHECKING

from game.sim import facts
from game.sim.combat.characters import Enemy, Slot, Tactic
from game.sim.fighter import Fighter
from game.sim.modes.waves import places, plan
from game.sim.modes.waves.progress import Progress
from game.sim.units import NOBODY, Point, milliseconds, to_steps

if TYPE_CHECKING:
    from game.sim.match import Match

GATE_WARNING = 1100  # ms for which a gate glows before a squad comes through it
RAGE = 0.5  # the share of its health at which a boss quickens
_SQUAD_GAP, _ESCORT_GAP = 3500, 9000  # ms between two openings of a gate
_GATE_RANGE = 6, 22  # units from the party between which a gate is preferred
_BODY_TIME = 1500  # ms for which a fallen enemy stays in the world, so that its last arrow flies on
_STILL_TIME = 2000  # ms after which an enemy that gets nowhere leaps at the party
_LOST_TIME = 20_000  # the same for one that walks and walks, but never comes to blows
_LEAP_GAP = 3.5  # units from the fighter at whom it leaps


class Horde:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._squads: deque[plan.Squad] = deque()
        self._arriving: list[plan.Squad] = []  # through the gates that glow, which are at `_entrances`
        self._entrances: list[Point] = []
        self._last_squad_at = 0
        self._anchors: dict[Fighter, tuple[Point, int]] = {}  # where each last got to, and when
        self._raging: set[Fighter] = set()

    def start_wave(self, match: "Match") -> None:
        world, progress = match.world, self._progress
        self._squads = deque(plan.squads_of(world.rules, progress.wave, len(world.contestants), match.dice))
        progress.to_come = sum(squad.size for squad in self._squads)
        self._raging.clear()
        self._anchors.clear()

    def advance(self, match: "Match", standing: list[Fighter], enemies: list[Fighter]) -> None:
        """Both lists are of those who are up. Somebody of the party is."""
        progress, now = self._progress, match.now
        if progress.squad_at and now >= progress.squad_at:
            self._summon(match)
        elif self._squads and not progress.squad_at and self._is_time(match, enemies):
            self._open_gates(match, standing)
        for enemy in enemies:
            if self._is_stranded(match, enemy):
                self._leap(match, enemy, standing)

    def follow(self, match: "Match", enemy: Fighter, fact: facts.Fact) -> None:
        kind = enemy.character
        if type(fact) is facts.KnockedOut:
            match.schedule_in_phase(match.now + _BODY_TIME, lambda match: match.roster.dismiss(enemy))
        elif type(fact) is facts.Used and fact.slot is Slot.ATTACK:
            if type(kind) is Enemy and kind.tactic is Tactic.BURST:
                spent_at = fact.at + milliseconds(kind.attack.wind_up) + 1
                match.schedule_in_phase(spent_at, lambda match: _burst(match, enemy, fact.at))
        elif type(fact) is facts.Hurt and is_raging(enemy) and enemy not in self._raging:
            self._raging.add(enemy)
            match.announce("boss-rage", enemy.id)

    def _is_time(self, match: "Match", enemies: list[Fighter]) -> bool:
        party, squad = len(match.world.contestants), self._squads[0]
        if squad.kind.boss or not enemies:
            return True
        gap = _ESCORT_GAP if any(enemy.is_boss for enemy in enemies) else _SQUAD_GAP
        has_room = len(enemies) + squad.size <= plan.most_at_once(self._progress.wave, party)
        return has_room and match.now + GATE_WARNING >= self._last_squad_at + gap

    def _open_gates(self, match: "Match", standing: list[Fighter]) -> None:
        """No more than there are squads to come, and by preference neither beside the party nor far off."""
        world, progress, (nearest, furthest) = match.world, self._progress, _GATE_RANGE
        party = [fighter.position(match.now) for fighter in standing]
        gates = [world.arena.centre(gate) for gate in places.gates(world.arena.base)]

        def awkwardness(index: int) -> float:
            distance = min(math.dist(gates[index], place) for place in party)
            return max(3 * (nearest - distance), distance - furthest, 0) + 2 * match.dice.random()

        self._arriving = self._next_squads(match)
        count = min(plan.gates_at_once(progress.wave, len(world.contestants)), len(self._arriving))
        chosen = sorted(range(len(gates)), key=awkwardness)[:count]
        self._entrances = [gates[index] for index in chosen]
        progress.open_gates, progress.squad_at = sum(1 << index for index in chosen), match.now + GATE_WARNING

    def _next_squads(self, match: "Match") -> list[plan.Squad]:
        """A boss comes by itself."""
        wave, party, waiting = self._progress.wave, len(match.world.contestants), self._squads
        room = plan.most_at_once(wave, party) - sum(f.npc and f.hp > 0 for f in match.world.fighters.values())
        budget, squads = plan.at_one_time(wave, party), list[plan.Squad]()
        while True:
            squads.append(squad := waiting.popleft())
            room, budget = room - squad.size, budget - squad.kind.cost * squad.size
            if squad.kind.boss or budget <= 0 or not waiting or waiting[0].size > room:
                return squads

    def _summon(self, match: "Match") -> None:
        world, progress, party = match.world, self._progress, len(match.world.contestants)
        for (kind, size), gate in zip(self._arriving, itertools.cycle(self._entrances)):
            health = plan.health_of(kind, world.rules, progress.wave, party)
            for _ in range(size):
                spot = places.within_walk(world.arena, gate, 1, match.dice)
                match.roster.summon(kind, health, plan.boons_of(progress.wave, party), spot)
            progress.to_come -= size
        progress.squad_at, self._last_squad_at = 0, match.now

    def _is_stranded(self, match: "Match", enemy: Fighter) -> bool:
        """It has neither moved nor fought lately, or it is off the main floor, or it has lost its way."""
        now, arena, here = match.now, match.world.arena, enemy.position(match.now)
        fought_at = max(match.last_in_combat.get(enemy.id, 0), enemy.spawned_at, enemy.busy_until)
        anchor, since = self._anchors.setdefault(enemy, (here, now))
        if arena.tile_at(*here) in arena.main_floor and (math.dist(here, anchor) > 0.5 or fought_at > since):
            self._anchors[enemy] = anchor, since = here, now
        is_free = now >= max(enemy.busy_until, enemy.ends("stun"))
        return is_free and (now > since + _STILL_TIME or now > fought_at + _LOST_TIME)

    def _leap(self, match: "Match", enemy: Fighter, standing: list[Fighter]) -> None:
        now, arena, here = match.now, match.world.arena, enemy.position(match.now)
        prey = min((fighter.position(now) for fighter in standing), key=lambda there: math.dist(here, there))
        self._anchors[enemy], match.last_in_combat[enemy.id] = (here, now), now
        if math.dist(here, prey) > _LEAP_GAP or not arena.can_walk(here, prey):
            landing = places.within_walk(arena, prey, _LEAP_GAP, match.dice)
            match.record(facts.Sprung(now, enemy.id, *to_steps(*landing)))


def is_raging(enemy: Fighter) -> bool:
    return enemy.is_boss and enemy.hp <= RAGE * enemy.character.health


def _burst(match: "Match", enemy: Fighter, used_at: int) -> None:
    """Unless a stun has put its fuse out."""
    if enemy.hp and enemy.busy_until and enemy.used_at == used_at:
        match.record(facts.KnockedOut(match.now, enemy.id, NOBODY))
