"""The dotted guide that shows where the player's attack or throw would go."""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.combat.characters import Arc, Area, Projectile
from game.sim.throws import aim_throw
from game.sim.units import RADIUS, Point
from game.view.art import outlines
from game.view.art.markers import active_effects
from game.view.art.sheets import Blit
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import GOLD, MUTED, RED, VIOLET, WHITE

_DOT_GAP = 0.5  # units
Mark = tuple[str, float, float]  # a piece, its distance from the player and its angle from the aim


def guide(
    world: ClientWorld, target: Point, on_enemy: bool, camera: Camera, sprites: SpriteCache
) -> list[Blit]:
    """As far as the attack would reach, grey until it is ready, and bright if it would hit."""
    me = world.me
    if not me or not (distance := math.dist(target, (me.x, me.y))):
        return []
    angle = math.atan2(target[1] - me.y, target[0] - me.x)
    piercing = any(effect.piercing for effect in active_effects(me))
    marks = _marks(world, me, angle, distance, piercing)
    reach = max(along for _, along, _ in marks) + RADIUS * world.rules.has_characters
    if me.attack_cooldown:
        colour = MUTED
    elif on_enemy and distance <= reach:
        colour = GOLD if world.rules.has_characters else RED  # among characters, red is the enemy's
    else:
        colour = VIOLET if piercing else WHITE
    pieces = {name: sprites.item(name, colour) for name in {name for name, _, _ in marks}}
    return [
        camera.place(
            pieces[name], me.x + along * math.cos(angle + aside), me.y + along * math.sin(angle + aside)
        )
        for name, along, aside in marks
    ]


def throw_guide(
    world: ClientWorld, me: DrawnFighter, target: Point, camera: Camera, sprites: SpriteCache
) -> list[Blit]:
    """For a carrier: a mark round the ally who would catch a throw, or where it would land."""
    end, receiver = aim_throw(world.latest, me.state, target, int(me.time))
    if ally := receiver and world.fighters.get(receiver.id):
        return [sprites.item("target", GOLD, 2.4).at(*camera.to_screen(ally.x, ally.y))]
    return [
        sprites.item("target", RED if world.arena.is_pit(*end) else GOLD, 1.6).at(*camera.to_screen(*end))
    ]


def _marks(world: ClientWorld, me: DrawnFighter, angle: float, distance: float, piercing: bool) -> list[Mark]:
    part = me.state.character.attack.parts[0]

    def line(aside: float, dot: str, end: str) -> list[Mark]:
        reach: float = part.range
        if not (piercing or getattr(part, "through_walls", False) or getattr(part, "leap", False)):
            reach *= world.arena.sight(me.x, me.y, *outlines.polar(reach, angle + aside))
        return [
            *((dot, step * _DOT_GAP, aside) for step in range(2, int(reach / _DOT_GAP))),
            (end, reach, aside),
        ]

    if isinstance(part, Arc):
        spread = math.radians(part.angle)
        count = max(2, round(spread * part.range / _DOT_GAP * 1.3))
        rim = [("dot", part.range, spread * (n / count - 0.5)) for n in range(count + 1)]
        return rim + [("speck", part.range * n / 5, spread * side) for n in (2, 3, 4) for side in (-0.5, 0.5)]
    if isinstance(part, Area) and not part.line:
        reach = min(distance, part.range)
        ring = [(reach + x, y) for x, y in outlines.divided(outlines.circle(part.radius), _DOT_GAP)]
        way = [
            ("speck", step * _DOT_GAP, 0.0) for step in range(2, int((reach - part.radius) / _DOT_GAP) + 1)
        ]
        return [*way, *(("dot", math.hypot(x, y), math.atan2(y, x)) for x, y in ring), ("sight", reach, 0)]
    if isinstance(part, Projectile) and part.count > 1:
        asides = [math.radians(part.spread) * (n / (part.count - 1) - 0.5) for n in range(part.count)]
        return [mark for aside in asides for mark in line(aside, "speck", "dot" if aside else "sight")]
    return line(0, "dot", "sight")
