"""The world as it should be drawn. Live play, watching, replays and the book's servers all feed it facts.

This is where the netcode meets: everyone else is interpolated in the recent past, at `time`, while the
player's own fighter is predicted at `own_time`, ahead of the server.

With characters there is a second copy of the world, `latest`, to which facts are applied as they arrive. It
tells the player sooner of what threatens it, and of what has been done to it.
"""

from collections.abc import Collection, Iterable
from itertools import chain

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.events import Event
from game.client.fact_events import events_of, release, terrain_events, wind_up
from game.client.hazard_tracker import HazardTracker
from game.client.netcode.interpolation import InterpolationBuffer
from game.client.netcode.prediction import Prediction
from game.client.netcode.work_budget import WorkBudget
from game.client.shown_match import ShownMatch
from game.sim import facts, moves
from game.sim.combat import ray
from game.sim.facts import Fact
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Order
from game.sim.units import NOBODY, Point, milliseconds, radians, to_angle, waypoints
from game.sim.world import World

_OLD_NEWS = 1000  # ms; an older fact makes no event, so that a stall does not end in a fast-forward
_PREDICTED = facts.Answer | facts.Released  # the player has seen its own already


class ClientWorld(ShownMatch):
    _looks_ahead = True  # in `latest`, and at what will hit the player

    def __init__(self) -> None:
        super().__init__()
        self.prediction = Prediction()
        self.predicting = True  # only the netcode lesson turns this off
        self.ready = False  # has had a keyframe
        self.budget = WorkBudget()
        self.hit_delay = 0  # see `Pace`
        self.corrected = 0.0  # units by which the prediction has been wrong, in all
        # Of the last `advance`:
        self._events: list[Event] = []
        self.applied: list[Fact] = []
        self.about_me: list[Fact] = []  # as they became known
        self.restarted = False  # the world was replaced, so `applied` does not follow on
        self._buffer = InterpolationBuffer()
        self._coming_events: list[Event] = []
        self._was_replaced = False
        self._sprung_at = -facts.SPRING_TIME  # the last launch of the player that was shown
        self._news_at = 0  # of the last fact that concerns the prediction
        self._prediction_is_stale = False
        self._wound_up: tuple[int, Point] | None = None  # when and where the player's own wave will go

    @property
    def events(self) -> list[Event]:
        """What happened in the last `advance`."""
        return self._events

    @events.setter
    def events(self, shown: list[Event]) -> None:
        self._events = shown

    def feed(self, news: Iterable[Fact]) -> None:
        self._buffer.add(news)

    def replace(self, description: Iterable[Fact], time: float) -> None:
        """Start from a keyframe of the instant `time`. Raises FileError if its rules or arena are wrong.

        Fighters that are already drawn glide to their new places: to jump instead, empty `fighters` first.
        """
        world = World.from_facts(description)
        self.sim, self.ready, self._was_replaced = world, True, True
        self._buffer, self._sprung_at = InterpolationBuffer(), -facts.SPRING_TIME
        if not (self.fighters and world.rules.has_characters):
            self.hazards = HazardTracker(self.rules)
        drawn, self.fighters = self.fighters, {}
        for id, state in world.fighters.items():
            same = id in drawn and drawn[id].name == state.name
            self.fighters[id] = drawn[id] if same else DrawnFighter(state, time)
            self.fighters[id].state = state
        self._fork(int(time))

    def advance(self, time: float, own_time: float | None = None) -> None:
        """Show the instant `time`. Raises FileError if a new match's rules or arena are wrong."""
        self.time, self.own_time = time, time if own_time is None else own_time
        self._events, self._coming_events = self._coming_events, []
        self.restarted, self._was_replaced = self._was_replaced, False
        self.applied, self.about_me = [], []
        if self._buffer:
            self._take_facts()
        self._update_prediction()
        rules, me, animated = self.sim.rules, self.me, self._animated()
        for fighter in animated:
            if fighter is not me:
                fighter.move(time, rules)
        if me:
            error = me.error
            me.move(self.own_time if self.predicting else time, rules)
            self.corrected += max(me.error - error, 0)
            if self._wound_up and self._wound_up[0] <= self.own_time:
                self._events += self._own_wave(me, *self._wound_up, time)
                self._wound_up = None
        if rules.has_characters:
            self._show_abilities(animated)
            self._track_hazards()

    def predict(self, order: Order) -> None:
        """Show at once an order that is on its way to the server."""
        me = self.fighters[self.my_id]
        fact = self.prediction.predict(self.latest, order)
        if not self.predicting:
            return
        if isinstance(fact, facts.Walked) and fact.path:
            self.announce(events.Ordered(*waypoints(fact.path)[-1]))
        elif isinstance(fact, facts.Attacked) and isinstance(order, Attack):
            way = moves.heading(me.state, order, fact.at)
            if self.rules.wind_up:
                self._wound_up = fact.at + milliseconds(self.rules.wind_up), way
                self.announce(events.WindUp(me, radians(fact.angle)))
            else:
                self._coming_events += self._own_wave(me, fact.at, way, order.seen)
        else:
            self._coming_events += events_of(fact, me, me.state, 0, self.latest, self.fighters)
            self._coming_events += wind_up(fact, me, me.state) if isinstance(fact, facts.Used) else []

    def newest(self) -> World:
        """The world after every fact that has arrived. Without a second copy, it is made on the spot."""
        if self.latest is not self.sim:
            return self.latest
        return World.from_facts([*self.sim.describe(int(self.time)), *self._buffer.peek()])

    def set_predicting(self, predicting: bool) -> None:
        self.predicting, self.hazards = predicting, HazardTracker(self.rules)
        self._reconcile(int(self.time))

    def take_fighter(self, id: int) -> None:
        """Stop watching, and play a fighter that is drawn already."""
        self.my_id, self.hazards = id, HazardTracker(self.rules)
        self._buffer.restart_preview()
        self._fork(int(self.time))

    def give_up_fighter(self) -> None:
        """Become a watcher."""
        if me := self.me:
            me.state = self.sim.fighters[me.id]
        self.my_id, self.prediction.fighter, self.prediction.hazards = NOBODY, None, []
        self.latest, self.hazards = self.sim, HazardTracker(self.rules)
        self.prediction.pending.forget_before(self.prediction.pending.given)

    def announce(self, event: Event) -> None:
        """Add to the next frame's events."""
        self._coming_events.append(event)

    def _animated(self) -> Collection[DrawnFighter]:
        """Those whose movement and abilities this frame must work out."""
        return self.fighters.values()

    def _fork(self, at: int) -> None:
        """At the start of a match or a keyframe. The barrier in `preview` keeps both worlds in one match."""
        self.prediction.shoves = []
        looks_ahead = self._looks_ahead and self.my_id and self.rules.has_characters
        self.latest = World.from_facts(self.sim.describe(at)) if looks_ahead else self.sim
        self._reconcile(at)

    def _take_facts(self) -> None:
        self._preview()
        for fact in (
            self._buffer.due(self.time) if self.budget.allows(0) else ()
        ):  # never ahead of the preview
            self._show(fact)
            if not self.budget.allows():
                break

    def _preview(self) -> None:
        for fact in self._buffer.preview() if self.latest is not self.sim else ():
            self._learn(fact, self._apply(fact, self.latest))
            if not self.budget.allows():
                break

    def _show(self, fact: Fact) -> None:
        id: int = getattr(fact, "id", NOBODY)
        wounds_before = self._apply(fact, self.sim)
        self.applied.append(fact)
        if type(fact) is facts.Walked and id != self.my_id:  # the most common fact, and it makes no event
            return
        shown: list[Event] = []
        if type(fact) is facts.Entered:
            self.fighters[id] = DrawnFighter(self.sim.fighters[id], self.time)
            shown = [events.Entered(self.fighters[id])]
        elif type(fact) is facts.Summoned:
            self.fighters[id] = DrawnFighter(self.sim.fighters[id], self.time)
            shown = [events.Spawned(self.fighters[id])]
        elif type(fact) is facts.Left and id in self.fighters:
            gone = self.fighters.pop(id)
            shown = [] if gone.npc else [events.Left(gone)]
        elif type(fact) is facts.PhaseChanged:
            shown = [events.PhaseChanged(fact.phase)]
        elif type(fact) is facts.Announced:
            shown = [events.Announced(fact.what, self.fighters.get(fact.by), fact.number)]
        elif type(fact) is facts.SuddenDeath:
            shown = [events.Announced("sudden-death")]
        elif (
            not self._predicts(id) and (fighter := self.fighters.get(id)) and fact.at > self.time - _OLD_NEWS
        ):
            shown = events_of(fact, fighter, fighter.state, wounds_before, self.sim, self.fighters)
            if type(fact) is facts.Used and not self._is_threat(fighter):
                shown += wind_up(fact, fighter, fighter.state)
        self._events += shown if fact.at > self.time - _OLD_NEWS else []
        if type(fact) is facts.MatchStarted:
            self.hazards = HazardTracker(self.rules)
            self._fork(fact.at)
            self._preview()
        elif self.latest is self.sim:
            self._learn(fact, wounds_before)
        elif id == self.my_id and type(fact) is facts.Entered:
            self._prediction_is_stale = True

    def _learn(self, fact: Fact, wounds_before: int) -> None:
        """Take note of a fact that `latest` has just applied."""
        if not self.my_id:
            return
        id: int = getattr(fact, "id", NOBODY)
        fighter, state = self.fighters.get(id), self.latest.fighters.get(id)
        if fighter and state and fact.at > self.time - _OLD_NEWS:
            if self._predicts(id) and not isinstance(fact, _PREDICTED):
                self.about_me.append(fact)
                if type(fact) is facts.Sprung:
                    self._show_own_launch(fact, state)
                elif not self.hazards.hits.confirm(fact):
                    self._events += events_of(fact, fighter, state, wounds_before, self.latest, self.fighters)
            elif type(fact) is facts.Used and self._is_threat(fighter):
                self._events += wind_up(fact, fighter, state)
        concerns_all = id == NOBODY and not isinstance(fact, facts.HazardEnded | facts.HazardSet)
        if id == self.my_id or concerns_all or getattr(fact, "by", None) == self.my_id:
            self._news_at, self._prediction_is_stale = fact.at, True

    def _apply(self, fact: Fact, world: World) -> int:
        """Returns the wounds that the fact's fighter had before."""
        state = world.fighters.get(getattr(fact, "id", NOBODY))
        wounds_before = state.wounds if state else 0
        if not state and world is self.latest and fact.at > self.time - _OLD_NEWS:
            self._events += terrain_events(fact, world)
        world.apply(fact)
        return wounds_before

    def _update_prediction(self) -> None:
        """Once a frame, however many facts have come."""
        hits = self.hazards.hits
        shown = self.prediction.shoves
        shoves = hits.shoves_in_force(self.latest, self.my_id, self.time, self.own_time)
        if self._prediction_is_stale or shoves != shown:
            self.prediction.shoves = shoves
            self._reconcile(self._news_at)
        for shove in shoves:
            if shove not in shown and (me := self.me):
                hits.show_knock_back(me, shove)
        if self.predicting and (predicted := self.prediction.fighter):
            self.prediction.take_springs(self.latest, self.own_time)
            if launch := self.prediction.last_launch:
                self._show_own_launch(launch, predicted)

    def _show_own_launch(self, launch: facts.Sprung, state: Fighter) -> None:
        """Once, whether the prediction or the server has it first."""
        if (me := self.me) and launch.at > self._sprung_at + facts.SPRING_TIME:
            self._sprung_at = launch.at
            self._events += events_of(launch, me, state, 0, self.latest, self.fighters)

    def _reconcile(self, at: int) -> None:
        self._news_at, self._prediction_is_stale = at, False
        self.prediction.reconcile(self.latest, self.latest.fighters.get(self.my_id), at)
        if me := self.me:
            predicted = self.prediction.fighter if self.predicting else None
            me.state = predicted or self.sim.fighters.get(me.id) or me.state

    def _predicts(self, id: int) -> bool:
        return self.predicting and id == self.my_id

    def _is_threat(self, fighter: DrawnFighter) -> bool:
        me = self.me
        return self.predicting and me is not None and fighter.state.side != me.state.side

    def _show_abilities(self, fighters: Iterable[DrawnFighter]) -> None:
        latest = self.latest
        my_side = me.state.side if latest is not self.sim and self.predicting and (me := self.me) else None
        for fighter in fighters:
            state, time = fighter.state, fighter.time
            if my_side is not None and state.side != my_side and fighter.id in latest.fighters:
                state, time = latest.fighters[fighter.id], self.own_time
            fighter.show_action(state, time)
            if fighter.winding_up:
                self._events += release(fighter, state, time)

    def _track_hazards(self) -> None:
        me, latest = self.me, self.latest
        if self.predicting:
            known, own_time = chain(latest.hazards.values(), self.prediction.hazards), self.own_time
        else:
            known, own_time = chain(self.sim.hazards.values()), self.time
        self.hazards.predicting, self.hazards.hits.lag = self.predicting and self._looks_ahead, self.hit_delay
        self._events += self.hazards.update(known, self.fighters, me, latest.arena, self.time, own_time)

    def _own_wave(self, me: DrawnFighter, at: int, way: Point, seen: float) -> list[Event]:
        if not me.alive:
            return []
        reach, _ = ray.cast(self.sim, me.state, at, way, seen)
        return [
            events.Attack(me, radians(to_angle(*way)), reach, bool(me.state.effect_that_is("piercing", at)))
        ]
