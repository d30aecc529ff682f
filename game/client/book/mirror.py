"""The match on a book server, kept by the same simulation as any other: its messages become facts."""

import math
from dataclasses import dataclass, replace

from game.client.book.messages import (
    WAITING_HP,
    Attack,
    Die,
    Enter,
    Entry,
    Hit,
    Incoming,
    Leave,
    List,
    Move,
    way_of,
)
from game.common.text import NAME_LIMIT, clean
from game.sim import facts, moves
from game.sim.catalogue import load_arena, load_rules
from game.sim.combat import ray
from game.sim.combat.damage import damage
from game.sim.facts import Fact
from game.sim.fighter import Fighter
from game.sim.units import (
    MOST_FIGHTERS,
    NOBODY,
    RADIUS,
    STEPS,
    Point,
    style_of,
    to_angle,
    to_path,
    to_steps,
    within_reach,
)
from game.sim.world import World

_BLAME_TIME = 2500  # ms for which an attack can explain lost health
_MISSING_TIME = 2500  # ms of Lists without a fighter; one alone may only have been cut short
_SAME_PLACE = 0.01  # units


@dataclass(eq=False)
class Guest:
    """A fighter, and the descs that it goes by.

    A client names itself in what is relayed, and the server names it in List, Hit, Die and Leave.
    Behind NAT the two differ, and are matched by place.
    """

    fighter: Fighter
    told_places: list[Point]  # where it last entered, and where it last went
    own_desc: str = ""
    listed_desc: str = ""
    missing_since: float = math.inf
    listed_dead: bool = False
    suspect: tuple[int, float] = (NOBODY, -math.inf)  # who last attacked it, and when


class Mirror:
    def __init__(self) -> None:
        rules = load_rules("classic")
        self.world = World()
        self.world.apply(facts.MatchStarted(0, rules.text, load_arena(rules.arena).text))
        self.full_health = 100.0  # in the server's points
        self.waiting_hp: float = WAITING_HP  # as this server lists a connection that has not entered
        self.my_desc = ""
        self.my_style = 0, 0  # look and colour
        self.me: Guest | None = None
        self._guests: dict[int, Guest] = {}
        self._waiting: set[str] = set()  # the descs that the last List did not show to have entered
        self._news: list[Fact] = []
        self._last_id = NOBODY
        self._last_attack = NOBODY, -math.inf

    def take_news(self) -> list[Fact]:
        news, self._news = self._news, []
        return news

    def record(self, fact: Fact) -> None:
        self.world.apply(fact)
        self._news.append(fact)

    def hear(self, message: Incoming, at: int) -> None:
        if isinstance(message, List):
            self._compare(message.entries, at)
            return
        guest = self._find(message.desc)
        acts = isinstance(message, Move | Attack) and message.desc in self._waiting
        if acts and not guest and self.waiting_hp > 0 and (guest := self._admit(message.desc, at)):
            self._spawn(guest, (0, 0), at)
        if isinstance(message, Enter):
            if guest := guest or self._admit(message.desc, at):
                guest.own_desc = message.desc
                self._spawn(guest, message.place, at)
        elif isinstance(message, Hit):
            self._hit(message, guest, at)
        elif not guest:
            return
        elif isinstance(message, Die):
            self._blame(guest, self._find(message.by), at)
            self._set_health(guest, 0, at)
        elif guest is self.me:  # an echo of what is already shown
            if isinstance(message, Move):
                guest.told_places[1:] = [message.place]
        elif isinstance(message, Leave):
            self._dismiss(guest, at)
        elif guest.fighter.hp:
            guest.own_desc = message.desc
            if isinstance(message, Move):
                self._walk(guest, message.place, at)
            elif isinstance(message, Attack):
                self.attack(guest.fighter, way_of(message.heading), at, at)

    def has_entered(self, entry: Entry) -> bool:
        """Some servers list a newcomer at full health. A stranger who really stands there shows by acting."""
        if not entry.at_origin or entry.hp not in (WAITING_HP, self.waiting_hp):
            return True
        return entry.hp != WAITING_HP and self._find(entry.desc) is not None

    def attack(self, fighter: Fighter, way: Point, at: int, seen: int) -> list[str]:
        """The descs of those whom it hits."""
        reach, victims = ray.cast(self.world, fighter, at, way, seen)
        self.record(facts.Attacked(at, fighter.id, to_angle(*way), round(reach * STEPS)))
        self._last_attack = fighter.id, at
        guests = [self._guests[victim.id] for victim in victims]
        for guest in guests:
            guest.suspect = self._last_attack
        return [guest.listed_desc or guest.own_desc for guest in guests]

    def _find(self, desc: str) -> Guest | None:
        return next((g for g in self._guests.values() if desc and desc in (g.own_desc, g.listed_desc)), None)

    def _admit(self, desc: str, at: int) -> Guest | None:
        mine = desc == self.my_desc
        if len(self._guests) >= MOST_FIGHTERS and not mine:
            return None
        while (id := self._last_id % (2 * MOST_FIGHTERS) + 1) in self._guests:
            self._last_id = id
        self._last_id = id
        look, colour = self.my_style if mine else style_of(desc)
        name = desc if len(desc) <= NAME_LIMIT else "…" + desc[1 - NAME_LIMIT :]  # the port tells them apart
        self.record(facts.Entered(at, id, clean(name, NAME_LIMIT) or "?", look, colour, False))
        guest = self._guests[id] = Guest(self.world.fighters[id], [])
        if mine:
            self.me = guest
        return guest

    def _dismiss(self, guest: Guest, at: int) -> None:
        guest.suspect, self._last_attack = (NOBODY, at), (NOBODY, at)
        self._set_health(guest, 0, at)
        self.record(facts.Left(at, guest.fighter.id))
        del self._guests[guest.fighter.id]

    def _spawn(self, guest: Guest, place: Point, at: int) -> None:
        arena = self.world.arena
        limits = arena.half_width - RADIUS, arena.half_height - RADIUS
        x, y = (min(max(value, -limit), limit) for value, limit in zip(place, limits, strict=True))
        guest.told_places, guest.listed_dead = [place, place], False
        self.record(facts.Spawned(at, guest.fighter.id, *to_steps(x, y)))

    def _walk(self, guest: Guest, place: Point, at: int) -> None:
        guest.told_places[1:] = [place]
        start = guest.fighter.position(at)
        path = moves.walkable(self.world.arena, start, [within_reach(start, *place) or start])
        self.record(facts.Walked(at, guest.fighter.id, to_path(path)))

    def _hit(self, hit: Hit, attacker: Guest | None, at: int) -> None:
        if victim := self._find(hit.victim):
            self._blame(victim, attacker, at)
            had = victim.fighter.hp / self.world.rules.health * self.full_health
            self._set_health(victim, had - hit.damage if hit.hp is None else hit.hp, at)

    def _blame(self, victim: Guest, attacker: Guest | None, at: int) -> None:
        if attacker:
            victim.suspect = attacker.fighter.id, at

    def _set_health(self, guest: Guest, points: float, at: int) -> None:
        """In the server's `points`. Only entering revives. Most servers do not say who did the harm."""
        fighter, share = guest.fighter, min(points / self.full_health, 1)
        hp = max(round(share * self.world.rules.health), 1) if share > 0 else 0
        if hp < fighter.hp:
            recent = (id for id, when in (guest.suspect, self._last_attack) if at - when < _BLAME_TIME)
            by = next((id for id in recent if id != fighter.id), NOBODY)
            # The player's own orders may have been given since this came.
            self.record(damage(fighter, by, fighter.hp - hp, max(at, fighter.track[-1].start)))
        elif hp > fighter.hp > 0:
            self.record(replace(fighter, hp=hp).describe_body(at, self.world.rules))

    def _compare(self, entries: tuple[Entry, ...], at: int) -> None:
        for guest in self._guests.values():
            if guest.listed_desc and guest is not self.me:
                guest.missing_since = min(guest.missing_since, at)
        present = [entry for entry in entries if self.has_entered(entry)]
        self._waiting = {entry.desc for entry in entries} - {entry.desc for entry in present}
        self.full_health = min(max([self.full_health, *(e.hp for e in present)]), self.world.rules.health)
        self._match_descs(present, at)
        known = {desc: g for g in self._guests.values() for desc in (g.own_desc, g.listed_desc)}
        for entry in present:
            listed = known.get(entry.desc)
            if not listed and entry.hp > 0 and entry.place:
                listed = self._admit(entry.desc, at)
            if listed:
                known[entry.desc] = listed
                self._follow(listed, entry, at)
        for guest in [g for g in self._guests.values() if at - g.missing_since > _MISSING_TIME]:
            self._dismiss(guest, at)

    def _match_descs(self, entries: list[Entry], at: int) -> None:
        unclaimed = {entry.desc: entry.place for entry in entries}
        strangers = [g for g in self._guests.values() if not g.listed_desc and g.own_desc not in unclaimed]
        for guest in self._guests.values():
            if guest.own_desc:
                unclaimed.pop(guest.listed_desc or guest.own_desc, None)
        for guest in strangers:
            for desc, place in unclaimed.items():
                if place and any(math.dist(place, told) < _SAME_PLACE for told in guest.told_places):
                    if (double := self._find(desc)) and double is not self.me:
                        self._dismiss(double, at)
                    guest.listed_desc = desc
                    del unclaimed[desc]
                    break

    def _follow(self, guest: Guest, entry: Entry, at: int) -> None:
        guest.listed_desc, guest.missing_since = entry.desc, math.inf
        # Relays come first, since a server in another locale misreads the numbers that it passes on.
        if not guest.own_desc and entry.place and entry.hp > 0:
            if not guest.fighter.hp:
                self._spawn(guest, entry.place, at)
            elif guest is not self.me and entry.place != guest.told_places[1]:
                self._walk(guest, entry.place, at)
        # Die comes before any List that shows it. Without one, the entry may have been misread: ask twice.
        if entry.hp > 0 or guest.listed_dead:
            self._set_health(guest, entry.hp, at)
        guest.listed_dead = entry.hp <= 0
