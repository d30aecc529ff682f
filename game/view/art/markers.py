"""What lies on the ground to guide the player: pickups, the click marker and the aim line."""

import math

from game.client.world import ClientWorld
from game.sim.combat.effects import EFFECTS
from game.sim.units import Point
from game.view.art.sheets import Blit
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera
from game.view.palette import GREEN, MUTED, RED, VIOLET, WHITE

_DOT_GAP = 0.5  # units
_MARKER_SIZES = (1.6, 1.4, 1.2, 1)
_MARKER_STEP = 0.03  # seconds at each size


def pickup_pads(world: ClientWorld, camera: Camera, sprites: SpriteCache) -> list[Blit]:
    """A pad stays when its pickup is gone, and its colour says what will come back."""
    return [
        sprites.item("pad", EFFECTS[kind].colour).at(*camera.to_screen(x, y))
        for x, y, kind in (world.arena.pickups if world.rules.pickups else ())
        if camera.sees(x, y)
    ]


def floating_pickups(
    world: ClientWorld, camera: Camera, sprites: SpriteCache, now: float
) -> list[tuple[float, list[Blit]]]:
    floating = []
    for x, y, kind in world.pickups if world.rules.pickups else ():
        if camera.sees(x, y):
            beat = now * 3 + x
            blits = [sprites.item(kind, zoom=0.9).at(*camera.to_screen(x, y - 0.66 - math.sin(beat) * 0.1))]
            if twinkle := round(math.sin(beat * 1.3) * 4) / 5:
                glint = camera.to_screen(x + math.copysign(0.42, twinkle), y - 0.9 - twinkle * 0.2)
                blits.append(sprites.item("spark", EFFECTS[kind].colour, abs(twinkle)).at(*glint))
            floating.append((y, blits))
    return floating


def click_marker(goal: Point, age: float, camera: Camera, sprites: SpriteCache) -> Blit:
    size = _MARKER_SIZES[min(int(age / _MARKER_STEP), len(_MARKER_SIZES) - 1)]
    return sprites.item("target", GREEN, size).at(*camera.to_screen(*goal))


def aim_line(
    world: ClientWorld, target: Point, on_enemy: bool, camera: Camera, sprites: SpriteCache
) -> list[Blit]:
    """Dots as far as an attack would reach, grey until it is ready and red if it would find its enemy."""
    me = world.me
    if not me or not (distance := math.dist(target, (me.x, me.y))):
        return []
    across, down = (target[0] - me.x) / distance, (target[1] - me.y) / distance
    reach = world.rules.attack_range
    if not me.pierce:
        reach *= world.arena.sight(me.x, me.y, across * reach, down * reach)
    if me.attack_cooldown:
        colour = MUTED
    elif on_enemy and distance <= reach:
        colour = RED
    else:
        colour = VIOLET if me.pierce else WHITE
    dot = sprites.item("dot", colour)
    stops = [step * _DOT_GAP for step in range(2, int(reach / _DOT_GAP))]
    blits = [dot.at(*camera.to_screen(me.x + across * along, me.y + down * along)) for along in stops]
    return [
        *blits,
        sprites.item("sight", colour).at(*camera.to_screen(me.x + across * reach, me.y + down * reach)),
    ]
