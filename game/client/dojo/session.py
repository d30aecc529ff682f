"""A visit to the dojo: the course, one drill after another, and then free practice."""

import math
from enum import StrEnum

from game.bots import Level
from game.client.dojo.drills import COURSE, Drill
from game.client.dojo.training import Training
from game.sim.arena.pathfinding import find_path
from game.sim.combat.characters import BUILT_IN, Projectile
from game.sim.orders import Walk
from game.sim.units import MOST_WAYPOINTS, Point, to_path

_START, _PARTNER_START = (-4.0, 0.0), (3.0, 0.0)
_PRAISE_TIME = 1400  # ms between one drill and the next
_FIRST_ATTACK, _ATTACK_INTERVAL = 3000, 2700  # ms: time to read, and then for a dash to come back
_STAND_OFF, _SLACK = 0.72, 0.17  # shares of the partner's range
_FAILURES_BEFORE_HELP, _SLOW_MOTION = 3, 0.35


class Conduct(StrEnum):
    """What the partner does in free practice."""

    STAND = "stand"
    ATTACK = "attack"
    SPAR = "spar"


class Dojo:
    def __init__(self, name: str, character: str, colour: int, level: Level = Level.EASY) -> None:
        self.training = training = Training(name, colour, level=level)
        self.player = training.player
        self.drill: Drill | None = None  # None in free practice
        self.conduct = Conduct.STAND
        self.graduated = False  # has come to the end of the course
        self.skipped = False  # a drill of it
        self._next_drill_at = self._attack_at = math.inf
        self.become(character)
        self.start_course()
        self.step(0)
        self.player.update()

    @property
    def slowed(self) -> bool:
        """After several failures, time slows while the partner's attack is in the air."""
        drill, training = self.drill, self.training
        return bool(drill and drill.under_attack and drill.failures >= _FAILURES_BEFORE_HELP) and any(
            hazard.owner == training.partner.id
            and type(hazard.part) is Projectile
            and hazard.start <= training.now < hazard.end
            for hazard in training.match.world.hazards.values()
        )

    @property
    def pace(self) -> float:
        return _SLOW_MOTION if self.slowed else 1

    def start_course(self) -> None:
        training = self.training
        self.practise(Conduct.STAND)
        training.clear()
        training.spare_partner(True)
        training.put(training.hero, _START)
        training.put(training.partner, _PARTNER_START, BUILT_IN[0])
        self.skipped = False
        self._begin(0)

    def skip_drill(self) -> None:
        if self.drill:
            self.skipped |= not self.drill.passed
            self._begin(COURSE.index(type(self.drill)) + 1)

    def practise(self, conduct: Conduct) -> None:
        training = self.training
        self.drill, self.conduct, self._attack_at = None, conduct, training.now + _ATTACK_INTERVAL / 2
        training.local.bots_think = conduct is Conduct.SPAR
        training.spare_partner(False)
        training.match.order(training.partner, Walk(training.now, ()))

    def become(self, character: str) -> None:
        self.training.put(self.training.hero, character=character)

    def set_partner(self, character: str) -> None:
        self.training.put(self.training.partner, character=character)

    def step(self, seconds: float) -> None:
        """Update `player` afterwards."""
        training, drill = self.training, self.drill
        news = training.local.step(seconds)
        if not drill:
            if self.conduct is Conduct.ATTACK:
                self._keep_attacking()
            if self.conduct is not Conduct.SPAR:
                training.charge_special()
        elif drill.passed:
            self._next_drill_at = min(self._next_drill_at, training.now + _PRAISE_TIME)
            if training.now >= self._next_drill_at:
                self.skip_drill()
        else:
            for fact in news:
                drill.observe(fact)
            if not drill.passed:
                drill.update()
            if drill.under_attack:
                self._keep_attacking()

    def _begin(self, index: int) -> None:
        if index == len(COURSE):
            self.graduated = True
            self.practise(Conduct.STAND)
        else:
            self.drill = COURSE[index](self.training)
            self._next_drill_at, self._attack_at = math.inf, self.training.now + _FIRST_ATTACK

    def _keep_attacking(self) -> None:
        """In a steady rhythm, and from a steady distance, so that the timing can be learnt."""
        training, partner, now = self.training, self.training.partner, self.training.now
        if not partner.hp or training.match.orders_waiting(partner) or partner.track[-1].end > now:
            return
        here, hero = partner.position(now), training.hero.position(now)
        # A player who never stands still must get a turn too.
        if self._is_good_stand(here, hero) or now > self._attack_at + _ATTACK_INTERVAL:
            if now >= self._attack_at:
                self._attack_at = now + _ATTACK_INTERVAL
                if self.drill:  # so that one failed try does not spoil the next
                    training.mend_guard()
                training.partner_attacks()
            return
        arena, distance = training.match.world.arena, partner.character.attack.range * _STAND_OFF
        angles = (turn * math.tau / 24 for turn in range(24))
        around = ((hero[0] + distance * math.cos(a), hero[1] + distance * math.sin(a)) for a in angles)
        stands = [spot for spot in around if arena.has_room_at(*spot) and self._is_good_stand(spot, hero)]
        if stands:
            way = find_path(arena, here, min(stands, key=lambda spot: math.dist(spot, here)))
            training.match.order(partner, Walk(now, to_path(way[:MOST_WAYPOINTS])))

    def _is_good_stand(self, spot: Point, hero: Point) -> bool:
        share = math.dist(spot, hero) / self.training.partner.character.attack.range
        sight = self.training.match.world.arena.sight(*spot, hero[0] - spot[0], hero[1] - spot[1])
        return abs(share - _STAND_OFF) < _SLACK and sight == 1
