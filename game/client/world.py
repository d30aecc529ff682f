"""The world as it should be drawn. Live play, watching, replays and the book's servers all feed it facts.

This is where the netcode meets: everyone else is interpolated in the recent past, at `time`, while the
player's own fighter is predicted at `own_time`, ahead of the server.
"""

from collections.abc import Iterable

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.netcode.interpolation import InterpolationBuffer
from game.client.netcode.prediction import Prediction
from game.sim import facts, motion, moves
from game.sim.arena.grid import Arena, Pickup
from game.sim.combat import ray
from game.sim.facts import Fact, Phase
from game.sim.modes.base import Mode
from game.sim.orders import Attack, Order
from game.sim.rules import Rules
from game.sim.units import NOBODY, STEPS, Point, milliseconds, radians, to_angle, waypoints
from game.sim.world import World

_OLD_NEWS = 1000  # ms; an older fact makes no event, so that a stall does not end in a fast-forward


class ClientWorld:
    def __init__(self) -> None:
        self.sim = World()
        self.prediction = Prediction()
        self.fighters: dict[int, DrawnFighter] = {}
        self.my_id = NOBODY
        self.time = 0.0  # the shown instant, in ms
        self.own_time = 0.0
        self.predicting = True  # only the netcode lesson turns this off
        self.ready = False  # has had a keyframe
        self.corrected = 0.0  # units by which the prediction has been wrong, in all
        # Of the last `advance`:
        self.events: list[events.Event] = []
        self.applied: list[Fact] = []
        self.restarted = False  # the world was replaced, so `applied` does not follow on
        self._buffer = InterpolationBuffer()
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
    def mode(self) -> Mode:
        return self.sim.mode

    @property
    def round(self) -> int:
        return self.sim.round

    @property
    def winner(self) -> int:
        """Of the round or match that has just ended: a team, or a fighter's id; 0 for none."""
        return self.sim.winner

    @property
    def team_scores(self) -> list[int]:
        return self.mode.team_scores

    @property
    def time_left(self) -> float | None:
        """Seconds until this phase ends; None if it has no limit."""
        return max(self.sim.phase_until - self.time, 0) / 1000 if self.sim.phase_until else None

    @property
    def ring_radius(self) -> float | None:
        return self.mode.ring_radius(self.sim, self.time)

    @property
    def pickups(self) -> list[Pickup]:
        """Those that are there to be taken."""
        return [
            p for p, back in zip(self.arena.pickups, self.sim.pickups_back, strict=False) if back <= self.time
        ]

    @property
    def respawn_in(self) -> float | None:
        """Seconds until the player is back, or may ask to be; None if alive or out for the round."""
        if not (me := self.me) or me.alive or not self.mode.respawns:
            return None
        return max(self.rules.respawn_time - (self.time - me.state.died_at) / 1000, 0)

    def sight(self, x: float, y: float, dx: float, dy: float) -> float:
        return self.arena.sight(x, y, dx, dy)

    def feed(self, news: Iterable[Fact]) -> None:
        self._buffer.add(news)

    def replace(self, description: Iterable[Fact], time: float) -> None:
        """Start from a keyframe of the instant `time`. Raises FileError if its rules or arena are wrong.

        Fighters that are already drawn glide to their new places: to jump instead, empty `fighters` first.
        """
        world = World.from_facts(description)
        self.sim, self.ready, self._was_replaced = world, True, True
        self._buffer = InterpolationBuffer()
        drawn, self.fighters = self.fighters, {}
        for id, state in world.fighters.items():
            same = id in drawn and drawn[id].name == state.name
            self.fighters[id] = drawn[id] if same else DrawnFighter(state, time)
            self.fighters[id].state = state
        self._reconcile(int(time))

    def advance(self, time: float, own_time: float | None = None) -> None:
        """Show the instant `time`. Raises FileError if a new match's rules or arena are wrong."""
        self.time, self.own_time = time, time if own_time is None else own_time
        self.events, self._coming_events = self._coming_events, []
        self.restarted, self._was_replaced = self._was_replaced, False
        self.applied = []
        for fact in self._buffer.due(time):
            self._apply(fact)
        rules, me = self.rules, self.me
        for fighter in self.fighters.values():
            if fighter is not me:
                fighter.move(time, rules)
        if me:
            error = me.error
            me.move(self.own_time if self.predicting else time, rules)
            self.corrected += max(me.error - error, 0)
            if self._wound_up and self._wound_up[0] <= self.own_time:
                self.events += self._own_wave(me, *self._wound_up, time)
                self._wound_up = None

    def predict(self, order: Order) -> None:
        """Show at once an order that is on its way to the server."""
        me = self.fighters[self.my_id]
        fact = self.prediction.predict(self.sim, order)
        if not self.predicting:
            return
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

    def set_predicting(self, predicting: bool) -> None:
        self.predicting = predicting
        self._reconcile(int(self.time))

    def give_up_fighter(self) -> None:
        """Become a watcher."""
        if me := self.me:
            me.state = self.sim.fighters[me.id]
        self.my_id, self.prediction.fighter = NOBODY, None
        self.prediction.pending.forget_before(self.prediction.pending.given)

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
            self._reconcile(fact.at)

    def _reconcile(self, at: int) -> None:
        self.prediction.reconcile(self.sim, self.sim.fighters.get(self.my_id), at)
        if (me := self.me) and self.prediction.fighter:
            me.state = self.prediction.fighter if self.predicting else self.sim.fighters[me.id]

    def _events_of(self, fact: Fact, fighter: DrawnFighter, hp_before: int) -> list[events.Event]:
        predicted = self.predicting and fighter.id == self.my_id
        match fact:
            case facts.Attacked() if self.rules.wind_up and not predicted:
                return [events.WindUp(fighter, radians(fact.angle))]
            case facts.Attacked() | facts.Released() if not predicted:
                piercing = bool(fighter.state.effect_that_is("piercing", fact.at))
                return [events.Attack(fighter, radians(fact.angle), fact.reach / STEPS, piercing)]
            case facts.Dashed() if not predicted:
                return [self._dash(fighter, fact)]
            case facts.KnockedBack():
                fighter.start_burst(motion.leg_at(self.sim.fighters[fighter.id].track, fact.at))
            case facts.Hurt() | facts.Absorbed() | facts.KnockedOut():
                by = self.fighters.get(fact.by)
                hit = events.Hit(fighter, by, hp_before - self.sim.fighters[fighter.id].hp)
                return [hit, events.KnockOut(fighter, by)] if type(fact) is facts.KnockedOut else [hit]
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
        reach, _ = ray.cast(self.sim, me.state, at, way, seen)
        return [
            events.Attack(me, radians(to_angle(*way)), reach, bool(me.state.effect_that_is("piercing", at)))
        ]
