"""Measures how play feels: one player shoots at another who keeps turning. Runs on any clock and link."""

import math
import random
from collections import defaultdict

from game.client import events
from game.sim.combat.lag_compensation import BACKDATING
from game.sim.facts import KNOCK_TIME, Phase
from game.sim.moves import SLIDE


def percentile(values, share):
    return sorted(values)[round(share * (len(values) - 1))]


class Trial:
    """`samples` collects, by name:

    hit, near miss: whether an attack at the drawn centre, or one unit beside it, hit
    own step, other step: units moved in a frame beyond what the fighter's speed allows
    lag: seconds from an order to its showing on the other screen
    same frame: whether a click from a standstill moved the fighter at least half a frame's walk in that frame
    """

    def __init__(self, shooter, runner, clock, seed, aside=0.0, samples=None):
        self.shooter, self.runner = shooter, runner
        self.samples = defaultdict(list) if samples is None else samples
        self.shooting = self.running = True
        self._clock = clock
        self._dice = random.Random(seed)
        self._aside = aside
        self._last = {}
        self._orders = {}  # when each of the runner's was given, by number
        self._shots = []
        self._turn_at = self._steer_at = self._chase_at = self._shoot_at = 0
        self._heading = 0.0

    def frame(self):
        """Give orders and update both players, as a window would."""
        runner, me = self.runner, self.runner.me
        given, before = runner.world.prediction.pending.given, (runner.me.x, runner.me.y)
        now, still = self._clock(), not any((me.walking, me.dashing, me.knocked, me.error))
        hit_lands_at = me.time
        fighting = runner.world.phase is Phase.FIGHT
        if self.running and fighting:
            self._run(now)
        self._update(runner)
        for number in range(given, runner.world.prediction.pending.given):
            self._orders[number] = now
        if still and runner.me.walking and runner.world.prediction.pending.given > given:
            stride = runner.world.rules.walk_speed * min(me.time - hit_lands_at, BACKDATING) / 1000
            self.samples["same frame"].append(math.dist(before, (me.x, me.y)) > stride / 2)

        self._update(self.shooter)
        target = self.shooter.world.fighters[runner.me.id]
        for number in [number for number in self._orders if number < target.state.orders]:
            self.samples["lag"].append(self._clock() - self._orders.pop(number))
        self._score()
        if self.shooting and self.shooter.world.phase is Phase.FIGHT:
            self._shoot(target, now)

    def _update(self, player):
        start = self._clock()
        player.update()
        end, rules = self._clock(), player.world.rules
        fighter = player.world.fighters[self.runner.me.id]
        speed = rules.walk_speed * (rules.haste_factor if fighter.haste else 1)
        slide = SLIDE if "_" in "".join(player.world.arena.rows) else 1
        speed += slide * fighter.dashing * rules.dash_distance / rules.dash_time
        speed += slide * fighter.knocked * rules.knock_back / (KNOCK_TIME / 1000)
        place, life = (fighter.x, fighter.y), fighter.state.spawned_at
        last_start, last_place, last_speed, last_life = self._last.get(player, (0, None, 0, None))
        if life == last_life and fighter.alive:
            excess = math.dist(place, last_place) - max(speed, last_speed) * (end - last_start)
            self.samples["own step" if player is self.runner else "other step"].append(max(excess, 0))
        self._last[player] = start, place, speed, life

    def _run(self, now):
        runner, dice = self.runner, self._dice
        me, steers = runner.me, runner.world.rules.dash_distance > 0
        if not me.alive:
            runner.respawn()
            return
        turning = now >= self._turn_at
        if turning:
            self._turn_at = now + dice.uniform(0.8, 1.2)
            self._heading = dice.uniform(0, math.tau)
            if math.hypot(me.x, me.y) > 8:
                self._heading = math.atan2(-me.y, -me.x) + dice.uniform(-0.8, 0.8)
        if turning or (steers and now >= self._steer_at):
            self._steer_at = now + 0.1
            self._heading += steers * dice.uniform(-0.2, 0.2)
            goal = me.x + 5 * math.cos(self._heading), me.y + 5 * math.sin(self._heading)
            if steers and not me.dash_cooldown and dice.random() < 0.2:
                runner.dash(*goal)
            else:
                runner.move_to(*goal)

    def _shoot(self, target, now):
        shooter = self.shooter
        me, world = shooter.me, shooter.world
        dx, dy = target.x - me.x, target.y - me.y
        distance = math.hypot(dx, dy)
        if not target.alive or now < self._shoot_at or me.attack_cooldown:
            return
        in_sight = all(
            world.arena.sight(me.x + side, me.y + side * turn, dx, dy) == 1
            for side in (-0.2, 0.2)
            for turn in (1, -1)
        )
        if distance > world.rules.attack_range - 1 or not in_sight:
            if now >= self._chase_at and world.rules.dash_distance:
                self._chase_at = now + 0.3
                shooter.move_to(target.x, target.y)
        elif distance > 2 and target.walking and not target.protected and (world.time_left or 9) > 1:
            angle = math.atan2(dy, dx) + self._dice.choice((1, -1)) * math.asin(self._aside / distance)
            self._shots.append(world.prediction.pending.given)
            shooter.attack(me.x + distance * math.cos(angle), me.y + distance * math.sin(angle))
            # A shot at someone who is already down, but not yet drawn so, would say nothing about aim.
            self._shoot_at = math.inf

    def _score(self):
        shooter = self.shooter
        hit = any(isinstance(event, events.Hit) and event.by is shooter.me for event in shooter.world.events)
        if self._shots and shooter.world.sim.fighters[shooter.me.id].orders > self._shots[0]:
            self._shots.pop()
            self._shoot_at = self._clock() + self._dice.uniform(0, 0.3)
            self.samples["near miss" if self._aside else "hit"].append(hit)


def summary(samples):
    """The figures that the docs publish."""
    figures = {name: sum(samples[name]) / len(samples[name]) for name in ("same frame", "hit", "near miss")}
    for name in ("own step", "other step", "lag"):
        figures[f"{name} p99"], figures[f"{name} max"] = percentile(samples[name], 0.99), max(samples[name])
    return figures
