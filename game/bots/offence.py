"""Which ability a bot uses, when, and where it aims it."""

import math

from game.bots.controls import Controls
from game.bots.geometry import bearing, offset
from game.bots.moveset import Move, Purpose, beats_guard
from game.bots.objectives.base import Post
from game.bots.opponent import Opponent
from game.bots.terrain import TerrainSense
from game.sim.combat import guard
from game.sim.combat.characters import Area, Projectile, Slot
from game.sim.rules import OnTheMove
from game.sim.units import Point

_WALL_GAP = 1.8  # units from its maker
_NEST = 6  # units
_LEEWAY = 1.5  # units by which a charge may take a bot further from its post
_IMPATIENCE = 0.3  # the chance, at each look, that it spends a skill or a special without an opening


class Offence:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._me = controls.me
        self._perception = controls.perception
        self._terrain = TerrainSense(controls)

    def choose(
        self, here: Point, foe: Opponent | None, retreating: bool, post: Post | None
    ) -> tuple[Move, Point] | None:
        """The strongest move that is worth using now, and its aim."""
        controls = self._controls
        for move in reversed(controls.moveset):
            if not controls.is_ready(move):
                continue
            point = None
            if move.purpose is Purpose.HEAL:
                point = self._heal(move, here) or (foe and self._on_a_crowd(move, here, foe))
            elif not foe:
                continue
            elif move.purpose is Purpose.WALL:
                point = self._wall(move, here, foe, retreating)
            elif retreating and move.ability.movement:
                point = self._escape(move, here, foe)
            elif move.purpose is Purpose.TRAVEL:
                point = self._close_in(move, here, foe)
            elif not retreating or math.dist(here, foe.place) < move.best_range:
                prop = move.slot is Slot.ATTACK and self._terrain.prop_to_strike(move, here, foe.place)
                point = prop or self._strike(move, here, foe)
            if point and post and foe and self._deserts(move, here, point, post, foe):
                is_blink = move.is_parting_shot and move.ability.movement and move.ability.movement.leap
                point = self._within(post, foe) if is_blink else None
            if point:
                return move, point
        return None

    def can_hit(self, move: Move, here: Point, there: Point, slack: float = 0) -> bool:
        return math.dist(here, there) <= move.reach + slack and (
            move.over_walls
            or self._perception.in_sight(here, there)
            or bool(self._me.effect_that_is("piercing", self._perception.now))
        )

    def _strike(self, move: Move, here: Point, foe: Opponent) -> Point | None:
        controls, now, distance = self._controls, self._perception.now, math.dist(here, foe.place)
        difficulty, dice, movement = controls.difficulty, controls.dice, move.ability.movement
        if distance > move.reach + 1.5 or foe.fighter.is_under("protection", now):
            return None
        lands = now + move.time_to(distance)
        # People turn, so the longer the wait, the less of it is worth allowing for.
        doubt = 0 if foe.is_steady else min((lands - now) / 2000, 0.4)
        there = foe.expected(lands, difficulty.lead * (1 - doubt * (0.5 + dice.random())))
        there = controls.world.arena.walk(*foe.place, *there)
        origin = here
        if not movement and controls.world.rules.attack_on_the_move is OnTheMove.CONTINUE:
            origin = self._me.position(now + 1000 * move.ability.wind_up * move.ability.pace)
        if not self.can_hit(move, origin, there):
            return None
        if movement and not (movement.leap or controls.world.arena.can_walk(here, there)):
            return None
        if (
            movement
            and not controls.moveset[0].is_melee
            and self._is_a_nest(there)
            and controls.thinks_of_it()
        ):
            return None
        if self._is_guarded(move, here, foe) and controls.thinks_of_it():
            return None
        if self._is_a_long_shot(move, distance, foe, lands) and controls.thinks_of_it(0.8):
            return None
        if move.slot is not Slot.ATTACK and not self._is_the_moment(move, here, foe, lands):
            return None
        if move.is_parting_shot:
            return self._way_out(move, here, foe)
        angle = bearing(origin, there) + dice.gauss(0, difficulty.shake)
        exact = type(move.part) is Area or (movement and movement.leap)
        return offset(origin, angle, math.dist(origin, there) if exact else move.reach + 2)

    def _deserts(self, move: Move, here: Point, aim: Point, post: Post, foe: Opponent) -> bool:
        """A charge that would carry it away from its post pays only for a knock-out, or against a carrier."""
        movement, prey = move.ability.movement, foe.fighter
        if not movement or prey.hp <= move.part.damage or prey.is_carrying(self._perception.now):
            return False
        end = offset(here, bearing(here, aim), min(math.dist(here, aim), movement.range))
        return post.excess(end) > post.excess(here) + _LEEWAY

    def _within(self, post: Post, foe: Opponent) -> Point:
        """The part of its post that is furthest from the enemy."""
        away = offset(post.place, bearing(foe.place, post.place), 0.9 * post.radius)
        return self._controls.world.arena.walk(*post.place, *away)

    def _is_a_nest(self, there: Point) -> bool:
        """A team will all turn on someone who flies in among them."""
        team = self._me.team
        near = [side for _, side, at in self._perception.standing if team and math.dist(at, there) < _NEST]
        return sum(side != team for side in near) > max(near.count(team), 1)

    def _is_guarded(self, move: Move, here: Point, foe: Opponent) -> bool:
        if not foe.guarding or beats_guard(move.part):
            return False
        return guard.stops(foe.fighter, offset((0, 0), bearing(here, foe.place), 1), self._perception.now)

    def _is_a_long_shot(self, move: Move, distance: float, foe: Opponent, lands: float) -> bool:
        """Attacking slows a fighter, which is not worth it for a projectile that will be walked away from."""
        is_free = max(foe.stunned_until, foe.busy_until) < lands - 200 and not foe.attack.is_melee
        return type(move.part) is Projectile and is_free and distance > 1.25 * move.best_range

    def _is_the_moment(self, move: Move, here: Point, foe: Opponent, lands: float) -> bool:
        """A skill or a special is saved for a target who cannot answer it, though not for ever."""
        controls, part, distance = self._controls, move.part, math.dist(here, foe.place)
        attack = controls.moveset[0]
        if part.pull and type(part) is not Area and foe.attack.is_melee and not attack.is_melee:
            return foe.fighter.hp <= part.damage + 2 * attack.part.damage or controls.thinks_of_it(0.15)
        opening = (
            max(foe.stunned_until, foe.busy_until) > lands - 150
            or (foe.guarding and beats_guard(part))
            or (foe.dash_back > lands and (beats_guard(part) or distance < move.best_range))
            or foe.fighter.hp <= part.damage
            or (attack.is_melee and move.ability.movement and distance > attack.reach)
            or (part.push and self._has_wall_behind(here, foe.place, part.push))
        )
        if opening and controls.thinks_of_it():
            return True
        return distance <= max(move.best_range, 3) and controls.dice.random() < _IMPATIENCE

    def _has_wall_behind(self, here: Point, there: Point, push: float) -> bool:
        """Or a keg, or a pit."""
        return not self._controls.world.arena.can_walk(there, offset(there, bearing(here, there), push))

    def _heal(self, move: Move, here: Point) -> Point | None:
        me = self._me
        hurt = [
            (share, at)
            for fighter, side, at in self._perception.standing
            if side == me.side and (share := 1 - fighter.wounds / fighter.character.health) < 0.65
            if math.dist(here, at) <= move.reach
        ]
        return min(hurt)[1] if hurt else None

    def _on_a_crowd(self, move: Move, here: Point, foe: Opponent) -> Point | None:
        """Healing ground that also hurts is worth laying under enemies who are busy with each other."""
        part, side = move.part, self._me.side
        if not (part.damage and type(part) is Area and math.dist(here, foe.place) <= move.reach):
            return None
        crowd = [
            at
            for _, other, at in self._perception.standing
            if other != side and math.dist(at, foe.place) < 2 * part.radius
        ]
        if len(crowd) < 2 and foe.fighter.hp > 2 * part.damage:
            return None
        return foe.expected(self._perception.now + move.delay)

    def _wall(self, move: Move, here: Point, foe: Opponent, retreating: bool) -> Point | None:
        """Between itself and an enemy, and at the enemy's feet if it does harm as it rises."""
        controls, there = self._controls, foe.expected(self._perception.now + move.delay)
        distance, gap = math.dist(here, there), _WALL_GAP
        pays = retreating or controls.moveset[0].over_walls or self._me.hp < foe.fighter.hp
        pays = pays and gap + 0.6 < distance < max(foe.attack.reach, 5) and not foe.attack.over_walls
        if move.part.is_harmful:
            pays, gap = distance < move.best_range, max(distance - 1, 1)
        if pays and self._perception.in_sight(here, foe.place) and controls.thinks_of_it():
            return offset(here, bearing(here, there), gap)
        return None

    def _close_in(self, move: Move, here: Point, foe: Opponent) -> Point | None:
        attack, distance = self._controls.moveset[0], math.dist(here, foe.place)
        if distance < foe.attack.reach < attack.best_range:
            return self._escape(move, here, foe)
        if distance > attack.reach and (move.over_walls or self._perception.in_sight(here, foe.place)):
            return offset(here, bearing(here, foe.place), distance - attack.best_range)
        return None

    def _escape(self, move: Move, here: Point, foe: Opponent) -> Point | None:
        pressed = math.dist(here, foe.place) < foe.attack.reach + 1
        return self._way_out(move, here, foe) if pressed else None

    def _way_out(self, move: Move, here: Point, foe: Opponent) -> Point:
        away, arena = bearing(foe.place, here), self._controls.world.arena
        points = [offset(here, away + turn, move.ability.range) for turn in (0, 0.9, -0.9, 1.8, -1.8)]
        return max(points, key=lambda point: math.dist(arena.walk(*here, *point), foe.place))
