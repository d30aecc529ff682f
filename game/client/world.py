"""The world as it should be drawn. Live play, watching, replays and the book's servers all feed it facts.

Facts wait until the shown time reaches them, so everyone else moves in the smooth recent past. The
player's own fighter is predicted, and is shown at a time of its own, ahead of the server's.
"""

from collections import deque
from collections.abc import Iterable

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.prediction import Prediction
from game.sim import combat, facts, motion, moves
from game.sim.arena import Arena, Pickup
from game.sim.facts import Fact, Phase
from game.sim.fighter import waypoints
from game.sim.orders import Attack, Order
from game.sim.rules import Goal, Rules
from game.sim.units import NOBODY, STEPS, Point, milliseconds, radians, to_angle
from game.sim.world import World

_OLD_NEWS = 1000  # ms; an older fact makes no event, so that a stall does not end in a fast-forward
_MOST_WAITING = 20_000  # facts; a source that runs further ahead is shown early, not stored


class ClientWorld:
    def __init__(self) -> None:
        self.sim = World()
        self.prediction = Prediction()
        self.fighters: dict[int, DrawnFighter] = {}
        self.my_id = NOBODY
        self.time = 0.0  # the shown instant, in ms
        self.own_time = 0.0
        self.ready = False  # has had a keyframe
        self.corrected = 0.0  # units by which the prediction has been wrong, in all
        # Of the last `advance`:
        self.events: list[events.Event] = []
        self.applied: list[Fact] = []
        self.restarted = False  # the world was replaced, so `applied` does not follow on
        self._waiting: deque[Fact] = deque()
        self._coming_events: list[events.Event] = []
        self._was_replaced = False
        self._wound_up: tuple[int, Point] | None = None  # when and where the player's own wave will go

    @property
    def me(self) -> DrawnFighter | None:
        return self.fighters.get(self.my_id)

    @property
    def arena(self) -> Arena:
        return self.sim.arena

    @property
    def rules(self) -> Rules:
        return self.sim.rules

    @property
    def phase(self) -> Phase:
        return self.sim.phase

    @property
    def time_left(self) -> float | None:
        """Seconds until this phase ends; None if it has no limit."""
        return max(self.sim.phase_until - self.time, 0) / 1000 if self.sim.phase_until else None

    @property
    def ring_radius(self) -> float | None:
        return self.sim.ring_radius(self.time)

    @property
    def pickups(self) -> list[Pickup]:
        """Those that are there to be taken."""
        return [
            p for p, back in zip(self.arena.pickups, self.sim.pickups_back, strict=False) if back <= self.time
        ]

    @property
    def respawn_in(self) -> float | None:
        """Seconds until the player is back, or may ask to be; None if alive or out for the round."""
        if not (me := self.me) or me.alive or self.rules.goal is Goal.SURVIVAL:
            return None
        return max(self.rules.respawn_time - (self.time - me.state.died_at) / 1000, 0)

    def feed(self, news: Iterable[Fact]) -> None:
        self._waiting.extend(news)

    def replace(self, description: Iterable[Fact], time: float) -> None:
        """Start from a keyframe of the instant `time`. Raises FileError if its rules or arena are wrong.

        Fighters that are already drawn glide to their new places: to jump instead, empty `fighters` first.
        """
        world = World.from_facts(description)
        self.sim, self.ready, self._was_replaced = world, True, True
        self._waiting.clear()
        drawn, self.fighters = self.fighters, {}
        for id, state in world.fighters.items():
            same = id in drawn and drawn[id].name == state.name
            self.fighters[id] = drawn[id] if same else DrawnFighter(state, time)
            self.fighters[id].state = state
        self._rebase(int(time))

    def advance(self, time: float, own_time: float | None = None) -> None:
        """Show the instant `time`. Raises FileError if a new match's rules or arena are wrong."""
        self.time, self.own_time = time, time if own_time is None else own_time
        self.events, self._coming_events = self._coming_events, []
        self.restarted, self._was_replaced = self._was_replaced, False
        self.applied = []
        waiting = self._waiting
        while waiting and (waiting[0].at <= time or len(waiting) > _MOST_WAITING):
            self._apply(waiting.popleft())
        rules, me = self.rules, self.me
        for fighter in self.fighters.values():
            if fighter is not me:
                fighter.move(time, rules)
        if me:
            error = me.error
            me.move(self.own_time, rules)
            self.corrected += max(me.error - error, 0)
            if self._wound_up and self._wound_up[0] <= self.own_time:
                self.events += self._own_wave(me, *self._wound_up, time)
                self._wound_up = None

    def predict(self, order: Order) -> None:
        """Show at once an order that is on its way to the server."""
        me = self.fighters[self.my_id]
        fact = self.prediction.add(self.sim, order)
        if isinstance(fact, facts.Walked) and fact.path:
            self.announce(events.Ordered(*waypoints(fact.path)[-1]))
        elif isinstance(fact, facts.Dashed):
            self.announce(self._dash(me, fact))
        elif isinstance(fact, facts.Attacked) and isinstance(order, Attack):
            way = moves.heading(me.state, order, fact.at)
            if self.rules.wind_up:
                self._wound_up = fact.at + milliseconds(self.rules.wind_up), way
                self.announce(events.WindUp(me, radians(fact.angle)))
            else:
                self._coming_events += self._own_wave(me, fact.at, way, order.seen)

    def give_up_fighter(self) -> None:
        """Become a watcher."""
        if me := self.me:
            me.state = self.sim.fighters[me.id]
        self.my_id, self.prediction = NOBODY, Prediction()

    def announce(self, event: events.Event) -> None:
        """Add to the next frame's events."""
        self._coming_events.append(event)

    def _apply(self, fact: Fact) -> None:
        id: int = getattr(fact, "id", NOBODY)
        fighter = self.fighters.get(id)
        hp_before = fighter.hp if fighter else 0
        self.sim.apply(fact)
        self.applied.append(fact)
        if isinstance(fact, facts.Entered):
            fighter = self.fighters[id] = DrawnFighter(self.sim.fighters[id], self.time)
        elif isinstance(fact, facts.Left):
            self.fighters.pop(id, None)
        if fact.at > self.time - _OLD_NEWS:
            if fighter:
                self.events += self._events_of(fact, fighter, hp_before)
            elif isinstance(fact, facts.PhaseChanged):
                self.events.append(events.PhaseChanged(fact.phase))
        if self.my_id and (id in (self.my_id, NOBODY) or getattr(fact, "by", None) == self.my_id):
            self._rebase(fact.at)

    def _rebase(self, at: int) -> None:
        self.prediction.rebase(self.sim, self.sim.fighters.get(self.my_id), at)
        if (me := self.me) and self.prediction.fighter:
            me.state = self.prediction.fighter

    def _events_of(self, fact: Fact, fighter: DrawnFighter, hp_before: int) -> list[events.Event]:
        predicted = fighter.id == self.my_id
        match fact:
            case facts.Attacked() if self.rules.wind_up and not predicted:
                return [events.WindUp(fighter, radians(fact.angle))]
            case facts.Attacked() | facts.Released() if not predicted:
                piercing = fact.at < fighter.state.pierce_until
                return [events.Attack(fighter, radians(fact.angle), fact.reach / STEPS, piercing)]
            case facts.Dashed() if not predicted:
                return [self._dash(fighter, fact)]
            case facts.Knocked():
                fighter.start_burst(motion.leg_at(self.sim.fighters[fighter.id].track, fact.at))
            case facts.Hurt():
                by = self.fighters.get(fact.by)
                hit = events.Hit(fighter, by, hp_before - fact.hp)
                return [hit] if fact.hp else [hit, events.KnockOut(fighter, by)]
            case facts.Spawned():
                return [events.Spawned(fighter)]
            case facts.PickedUp() if fact.spot < len(self.arena.pickups):
                return [events.PickedUp(fighter, self.arena.pickups[fact.spot])]
            case facts.Entered():
                return [events.Entered(fighter)]
            case facts.Left():
                return [events.Left(fighter)]
        return []

    def _dash(self, fighter: DrawnFighter, fact: facts.Dashed) -> events.Dash:
        fighter.start_burst(motion.leg_at(fighter.state.track, fact.at))
        return events.Dash(fighter, fact.x / STEPS, fact.y / STEPS)

    def _own_wave(self, me: DrawnFighter, at: int, way: Point, seen: float) -> list[events.Event]:
        if not me.alive:
            return []
        reach, _ = combat.cast(self.sim, me.state, at, way, seen)
        return [events.Attack(me, radians(to_angle(*way)), reach, at < me.state.pierce_until)]
