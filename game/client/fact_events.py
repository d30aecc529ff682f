"""Turns a fact about a fighter into the events that show it."""

from game.client import events
from game.client.drawn import DrawnFighter, action_of
from game.client.netcode.hit_prediction import DEFENCE_EVENTS
from game.sim import facts, motion
from game.sim.facts import Cause, Fact
from game.sim.fighter import Fighter
from game.sim.units import NOBODY, STEPS, milliseconds, radians
from game.sim.world import World

_LONGEST_FRAME = 250  # ms


def events_of(
    fact: Fact,
    fighter: DrawnFighter,
    state: Fighter,
    wounds_before: int,
    world: World,
    drawn: dict[int, DrawnFighter],
) -> list[events.Event]:
    """`state` is the fighter in `world`, just after the fact. A burst of movement is started here too."""
    by = drawn.get(getattr(fact, "by", NOBODY))
    match fact:
        case facts.Attacked() if world.rules.wind_up:
            return [events.WindUp(fighter, radians(fact.angle))]
        case facts.Attacked() | facts.Released():
            piercing = bool(state.effect_that_is("piercing", fact.at))
            return [events.Attack(fighter, radians(fact.angle), fact.reach / STEPS, piercing)]
        case facts.Used() if fact.landing and (ability := state.character.ability(fact.slot)):
            fighter.start_burst(motion.leg_at(state.track, fact.at + milliseconds(ability.wind_up)))
        case facts.Guarded() if state.effects["guard"][0] == fact.at:
            return [events.Guard(fighter)]
        case facts.Dashed():
            fighter.start_burst(motion.leg_at(state.track, fact.at))
            return [events.Dash(fighter, fact.x / STEPS, fact.y / STEPS)]
        case facts.Threw():
            return [events.Threw(fighter, fact.x / STEPS, fact.y / STEPS, drawn.get(fact.receiver))]
        case facts.Sprung():
            fighter.start_burst(motion.leg_at(state.track, fact.at))
            return [events.Sprung(fighter, fact.x / STEPS, fact.y / STEPS)]
        case facts.KnockedBack():
            fighter.start_burst(flight := motion.leg_at(state.track, fact.at))
            launch = [] if world.mode.has_health else events.launch(fighter, flight)
            slam = events.Slammed(fighter, fact.x / STEPS, fact.y / STEPS, fact.duration / 1000)
            return [*launch, slam] if fact.into_wall else [*launch]
        case facts.Hurt() | facts.Absorbed() | facts.KnockedOut():
            hit = events.Hit(fighter, by, state.wounds - wounds_before, getattr(fact, "cause", Cause.OTHER))
            if type(fact) is not facts.KnockedOut:
                return [hit]
            knock_out = events.KnockOut(fighter, by, hit.cause)
            return [hit, knock_out] if world.mode.has_health else [knock_out]
        case facts.Blocked() | facts.Parried() | facts.Dodged():
            return [DEFENCE_EVENTS[type(fact)](fighter, by)]
        case facts.Affected(effect="stun"):
            return [events.Stunned(fighter)]
        case facts.Healed():
            return [events.Healed(fighter, by, wounds_before - state.wounds)]
        case facts.Spawned():
            return [events.Spawned(fighter)]
        case facts.PickedUp() if fact.spot < len(world.arena.pickups):
            return [events.PickedUp(fighter, world.arena.pickups[fact.spot])]
    return []


def terrain_events(fact: Fact, world: World) -> list[events.Event]:
    """Call it before the world has applied the fact."""
    arena = world.arena
    if type(fact) is facts.KegLit:
        return [events.KegLit(*arena.centre(fact.tile))]
    if type(fact) is facts.TilesChanged and world.phase in facts.ACTIVE_PHASES:
        return [
            events.TileChanged(*arena.centre(tile), arena.mark(tile), fact.mark or arena.base.mark(tile))
            for tile in fact.tiles
            if arena.has_tile(tile)
        ]
    return []


def wind_up(fact: facts.Used, fighter: DrawnFighter, state: Fighter) -> list[events.Event]:
    """Apart from the rest, because an enemy's is shown sooner than its movement."""
    fighter.winding_up = True
    ability = state.character.ability(fact.slot)
    return [events.WindUp(fighter, radians(fact.angle), ability, fact.slot)] if ability else []


def release(fighter: DrawnFighter, state: Fighter, time: float) -> list[events.Event]:
    """Called in each frame while the fighter is winding up, with what `show_action` was given."""
    if (action := fighter.action) and action.elapsed < action.ability.wind_up:
        return []
    fighter.winding_up = False
    if not action and state.busy_until and time < state.busy_until + _LONGEST_FRAME:
        action = action_of(state, time)  # one with no recovery can be over between two frames
    if not action:
        return []
    return [
        events.Attack(
            fighter, action.angle, action.ability.range, bool(fighter.pierce), action.ability, action.slot
        )
    ]
