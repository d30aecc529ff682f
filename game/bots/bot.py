"""One bot: a few times a second it looks about, and defends itself, attacks or moves, in that order."""

import math

from game.bots.controls import Controls
from game.bots.defence import Defence
from game.bots.geometry import bearing, offset
from game.bots.moveset import Move, Purpose
from game.bots.navigation import SHORTEST_WALK, Navigation
from game.bots.offence import Offence
from game.bots.opponent import Opponent
from game.bots.perception import on_screen
from game.bots.tactics import Tactics
from game.sim.combat.characters import Slot
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.orders import Respawn, Walk
from game.sim.rules import OnTheMove
from game.sim.units import Point, milliseconds

_MOURNING = 1500  # ms before a bot asks to play again
_MEMORY = 1200  # ms for which an enemy that has ducked out of sight is still expected
_LOYALTY = 400  # ms between choices of a target
_RECOVERED = 0.7  # the share of its health at which a retreat ends
_LONGEST_FLIGHT = 2500  # ms after which a bot that has not got away turns and fights
_LONGEST_RETREAT = 10_000  # ms


class Bot:
    def __init__(self, controls: Controls) -> None:
        self.fighter = controls.me
        self.due: float = 0  # the instant of its next decision
        self._controls = controls
        self._difficulty = controls.difficulty
        self._perception = controls.perception
        self._tactics = Tactics(controls)
        self._offence = Offence(controls)
        self._defence = Defence(controls)
        self._navigation = Navigation(controls, self._tactics, self._defence)
        self._foe: Opponent | None = None
        self._chosen_at = 0
        self._trail: Point | None = None  # where an enemy left the screen
        self._last_sighting = -math.inf
        self._attack_from = 0  # for any ability
        self._reloaded_at = 0
        self._step_until = 0
        self._retreating_since: int | None = None
        self._may_retreat = True
        self._wounds = self.fighter.wounds  # at the last decision

    def notice(self, hazards: list[Hazard]) -> None:
        self._defence.notice(hazards, self._foe is not None and self._foe.fighter.id == hazards[0].owner)
        self.due = min(self.due, self._defence.due)

    def decide(self) -> None:
        me, controls, now = self.fighter, self._controls, self._perception.now
        self.due = now + controls.about(self._difficulty.pace)
        if controls.has_orders_waiting:
            return
        was_hit, self._wounds = me.wounds > self._wounds, me.wounds
        if not me.hp:
            self.set_target(None)
            self._trail = self._retreating_since = None
            if now >= me.died_at + _MOURNING:
                controls.give(Respawn(now))
        elif me.is_under("stun", now):
            self.due = me.ends("stun")
        elif controls.may(Walk(now, ())):
            here = me.position(now)
            if not self._defence.respond(here):
                self._play(here, was_hit)
            self._navigation.shift(here)
            if self._navigation.dashed_at == now:
                self.due = now + milliseconds(controls.world.rules.dash_time)
            self._wake_at(self._defence.engaged_until)
            self.due = min(self.due, self._defence.due)

    def set_target(self, target: Fighter | None) -> None:
        current, hunters = self._foe.fighter if self._foe else None, self._perception.hunters
        if target is not current:
            if current:
                hunters[current.id] -= 1
            if target:
                hunters[target.id] += 1
            self._foe = Opponent(target, self._controls.world.rules, self._perception.now) if target else None
            self._last_sighting = -math.inf

    def _play(self, here: Point, was_hit: bool) -> None:
        controls, perception, now = self._controls, self._perception, self._perception.now
        foe, attack = self._look(here), controls.moveset[0]
        exposed = foe is not None and self._offence.can_hit(attack, here, foe.place)
        if exposed or (foe and not attack.ability.ray):
            if now > self._last_sighting + _MEMORY:
                self._attack_from = max(self._attack_from, now + controls.about(self._difficulty.reaction))
            self._last_sighting = now
        self._weigh_retreat(here, foe)
        ring, safe_radius = perception.ring_radius(now), perception.safe_radius
        burning = ring is not None and math.hypot(*here) > max(ring, safe_radius)
        if now < self._defence.engaged_until:
            return
        post = self._tactics.post = self._tactics.objective.post(here)
        if self._tactics.objective.act(here):
            return
        may_fight = (controls.is_idle or not burning) and not (post and post.holds_fire)
        if may_fight and self._fight(here, foe):
            return
        self._defence.lower_guard()
        if math.hypot(*here) > safe_radius:
            if controls.is_idle or math.hypot(*self.fighter.position(math.inf)) > safe_radius:
                self._navigation.travel(here, self._tactics.somewhere_safe(), hurry=burning)
        elif now >= self._navigation.planted_until:
            self._move(here, foe, exposed, was_hit)

    def _look(self, here: Point) -> Opponent | None:
        now, foe = self._perception.now, self._foe
        if foe and not (foe.fighter.hp and foe.fighter.id in self._controls.world.fighters):
            self.set_target(None)
        elif foe and not on_screen(here, foe.fighter.position(now)):
            self._trail = foe.place
            self.set_target(None)
        if not self._foe or now >= self._chosen_at + _LOYALTY:
            self._chosen_at = now
            self.set_target(self._tactics.choose_target(here, self._foe.fighter if self._foe else None))
        if self._foe:
            self._foe.watch(now, self._difficulty.eye_lag)
        return self._foe

    def _weigh_retreat(self, here: Point, foe: Opponent | None) -> None:
        """It thinks of retreating once each time that it is badly hurt."""
        controls, health, now = self._controls, self._tactics.health, self._perception.now
        if health >= _RECOVERED:
            self._retreating_since, self._may_retreat = None, True
        elif self._retreating_since is not None:
            caught = foe and math.dist(here, foe.place) < max(foe.attack.reach, 4)
            if now > self._retreating_since + (_LONGEST_FLIGHT if caught else _LONGEST_RETREAT):
                self._retreating_since = None
        elif self._may_retreat and controls.world.rules.regeneration and self._tactics.wounded:
            losing = not foe or foe.fighter.hp / foe.fighter.character.health > health + 0.25
            if losing:
                self._may_retreat = False
                if controls.dice.random() < self._difficulty.caution:
                    self._retreating_since, self._navigation.goal = now, None

    def _fight(self, here: Point, foe: Opponent | None) -> bool:
        """True if that has taken this turn."""
        me, controls, now = self.fighter, self._controls, self._perception.now
        punishing = foe is not None and foe.stunned_until > now
        retreating = self._retreating_since is not None
        holds_fire = now < self._attack_from or (foe is not None and self._defence.lies_in_wait(here, foe))
        choice = None if holds_fire else self._offence.choose(here, foe, retreating, self._tactics.post)
        if choice and (choice[0].slot is not Slot.ATTACK or punishing or now >= self._reloaded_at):
            return self._use(*choice)
        if not foe:
            return False
        attack, distance = controls.moveset[0], math.dist(here, foe.place)
        if distance < attack.reach + 3:
            ready = max(self._attack_from, self._reloaded_at, me.attack_ready, me.busy_until)
            self._wake_at(ready if ready > now else now + self._difficulty.pace // 2)
        return self._defence.anticipate(distance, foe)

    def _use(self, move: Move, point: Point) -> bool:
        controls, difficulty, now = self._controls, self._difficulty, self._perception.now
        ability, on_the_move = move.ability, controls.world.rules.attack_on_the_move
        if on_the_move is OnTheMove.REFUSE and not controls.is_idle:
            controls.walk([])
            self.due = now + difficulty.follow_through
            return True
        restless = now < self._navigation.planted_until + SHORTEST_WALK
        if not (ability.ray or move.is_melee or restless) and controls.dice.random() > difficulty.footwork:
            controls.walk([])
            self._navigation.planted_until = now + move.delay + controls.about(2 * difficulty.follow_through)
        controls.use(move, point)
        if move.slot is Slot.ATTACK:
            self._reloaded_at = now + milliseconds(ability.cooldown) + controls.about(difficulty.hesitation)
        if move.purpose is not Purpose.STRIKE:
            self._step_until = now + move.delay  # the best place to stand is about to change
        if ability.ray:
            self.due = now + move.delay + controls.about(difficulty.follow_through)
        else:
            pause = controls.about(difficulty.deliberation)
            self._attack_from = now + milliseconds(ability.commitment + ability.recovery) + pause
        return True

    def _move(self, here: Point, foe: Opponent | None, exposed: bool, was_hit: bool) -> None:
        controls, tactics, now = self._controls, self._tactics, self._perception.now
        attack, arena = controls.moveset[0], controls.world.arena
        distance = math.dist(here, foe.place) if foe else math.inf
        post, navigation = tactics.post, self._navigation
        if post and post.hurry and post.excess(here):
            navigation.travel(here, post.place, hurry=True)
        elif pickup := tactics.choose_pickup(here, exposed or distance < 5 or post is not None):
            navigation.travel(here, pickup, hurry=exposed and tactics.wounded)
        elif not exposed and (healing := tactics.healing_ground(here)):
            navigation.linger(here, healing.far_end, healing.radius)
        elif self._retreating_since is not None:
            if controls.is_idle or was_hit or not navigation.goal:
                navigation.goal = None
                navigation.travel(here, tactics.refuge(here))
            elif distance < 5:
                navigation.travel(here, navigation.goal, hurry=True)
        elif post and post.excess(here):
            navigation.travel(here, post.place)
        elif post and not (foe and (post.excess(foe.place) < attack.reach if attack.is_melee else exposed)):
            navigation.linger(here, post.place, post.radius)
        elif not foe:
            if self._trail or controls.is_idle:
                navigation.goal = None
                navigation.travel(here, self._trail or tactics.somewhere_to_search(here))
                self._trail = None if navigation.goal else self._trail
        elif attack.is_melee and not attack.ability.ray and (exposed or arena.can_walk(here, foe.place)):
            self._chase(here, foe)
        elif (exposed and not attack.is_melee) or (
            attack.ability.ray and (exposed or now < min(self._reloaded_at, self._last_sighting + _MEMORY))
        ):
            self._spar(here, foe, was_hit)
        else:
            goal = tactics.rallying_point(here, foe.place) or foe.place
            far = distance > max(1.5 * attack.reach, 12)
            navigation.travel(here, goal, hurry=far and controls.dice.random() < 0.2)

    def _chase(self, here: Point, foe: Opponent) -> None:
        """Weave up to an enemy, and circle at arm's length."""
        controls, now, rules = self._controls, self._perception.now, self._controls.world.rules
        attack, there = controls.moveset[0], foe.expected(now + 250, self._difficulty.lead)
        gap = math.dist(here, there) - attack.best_range
        pounces = 0.8 * rules.dash_distance < gap < rules.dash_distance + 1 and controls.is_ready(attack)
        if pounces and controls.thinks_of_it(0.5) and self._navigation.dash(here, there, 0):
            return
        arena, swerve, radius = controls.world.arena, controls.dice.uniform(-1, 1), 0.8 * attack.best_range
        if gap > 1.5:
            spots = [offset(here, bearing(here, there) + 0.5 * swerve, min(gap, 3))]
        else:
            spots = [offset(there, bearing(there, here) + turn, radius) for turn in (0.8 * swerve, 1.5, -1.5)]
        if spots := [spot for spot in spots if arena.can_walk(here, spot)]:
            self._navigation.step(spots)
        else:  # water or a corner is in the way
            self._navigation.travel(here, foe.place)

    def _spar(self, here: Point, foe: Opponent, was_hit: bool) -> None:
        controls, tactics, now = self._controls, self._tactics, self._perception.now
        rules = controls.world.rules
        startled = was_hit and (foe.attack.is_melee or not rules.has_characters)
        pressed = foe.attack.is_melee and math.dist(here, foe.place) < foe.attack.reach + 2
        if not (controls.is_idle or startled or pressed or now >= self._step_until):
            return
        cunning = controls.thinks_of_it()
        # Cover is the only answer to a ray. Anything else is better watched and dodged.
        reloading = self._reloaded_at - now > self._difficulty.reaction * (3 if rules.has_characters else 1)
        hide = cunning and (reloading or (tactics.wounded and not rules.has_characters))
        spots = tactics.stances(here, foe, hide)
        self._step_until = now + controls.about(max(2 * self._difficulty.pace, tactics.step_time))
        if not (startled and cunning and self._navigation.dash(here, spots[0], 0.6)):
            self._navigation.step(spots[:3])

    def _wake_at(self, time: float) -> None:
        if self._perception.now < time < self.due:
            self.due = time
