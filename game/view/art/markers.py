"""What guides the player: pickups, the auras of their effects, and the click marker."""

import math

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.combat.effects import EFFECTS, Effect
from game.sim.units import Point
from game.view.art.sheets import Blit, Figure
from game.view.art.sprite_cache import SpriteCache
from game.view.art.tags import Tags
from game.view.camera import Camera
from game.view.palette import GREEN, lit
from game.view.text.language import _
from game.view.text.names import described

_NEAR = 3.0  # units within which a pickup says what it does
_HEADROOM = 1.8  # units below a pickup, from which a reader's name is clear of a caption above it
_MOST_TWINKLING = 16  # pickups on the screen; more than this need nothing to catch the eye
_MARKER_SIZES = (1.6, 1.4, 1.2, 1)
_MARKER_STEP = 0.03  # seconds at each size


def floating_pickups(
    world: ClientWorld, camera: Camera, sprites: SpriteCache, now: float
) -> list[tuple[float, list[Blit]]]:
    floating, seen = [], [pickup for pickup in world.pickups if camera.sees(pickup.x, pickup.y)]
    for x, y, kind in seen if world.rules.pickups else ():
        beat = now * 3 + x
        blits = [camera.place(sprites.item(kind, zoom=0.9), x, y - 0.66 - math.sin(beat) * 0.1)]
        if len(seen) <= _MOST_TWINKLING and (twinkle := round(math.sin(beat * 1.3) * 4) / 5):
            glint = sprites.item("spark", EFFECTS[kind].colour, abs(twinkle))
            blits.append(camera.place(glint, x + math.copysign(0.42, twinkle), y - 0.9 - twinkle * 0.2))
        floating.append((y, blits))
    return floating


def pickup_caption(world: ClientWorld, reader: DrawnFighter, camera: Camera, tags: Tags) -> list[Blit]:
    """The nearest pickup says what it does, below itself and the reader unless there is room above both."""
    pickups = world.pickups if world.rules.pickups else ()
    distance, nearest = min(((math.dist(p[:2], (reader.x, reader.y)), p) for p in pickups), default=(0, None))
    if not nearest or distance > _NEAR or not (effect := EFFECTS[nearest.kind]).about:
        return []
    caption = tags.caption(about_pickup(world, effect), lit(effect.colour, 0.5))
    is_above = reader.y > nearest.y + _HEADROOM
    x, y = camera.to_screen(nearest.x, nearest.y - 1.3 if is_above else max(nearest.y, reader.y) + 0.55)
    return [caption.at(x, y - caption.surface.height * is_above)]


def about_pickup(world: ClientWorld, effect: Effect) -> str:
    lowers = effect.heal and not world.mode.has_health
    return _("Lowers your percentage") if lowers else described(effect.about)


def active_effects(fighter: DrawnFighter) -> list[Effect]:
    return [EFFECTS[name] for name, (_, end) in fighter.state.effects.items() if fighter.time < end]


def with_aura(figure: Figure, names: list[str], sprites: SpriteCache, now: float) -> Figure:
    """An effect that wards off hits is a bubble, and one that pierces is a ring of sparks, in its colour."""
    effects, y = [EFFECTS[name] for name in names if name != "dodge"], -round(0.6 * sprites.scale)
    if wards := [e for e in effects if e.intangible] or [e for e in effects if e.absorbs_hit]:
        bubble = sprites.item("bubble", wards[0].colour, 1.08 if now * 3 % 1 < 0.5 else 1.12)
        figure = [*figure, bubble.moved(0, y)]
    if colour := next((effect.colour for effect in effects if effect.piercing), None):
        for angle in (now * 5 + third * math.tau / 3 for third in range(3)):
            across, near = math.cos(angle) * 0.66 * sprites.scale, math.sin(angle) * 0.3 * sprites.scale
            spark = sprites.item("spark", colour).moved(round(across), y + round(near * 1.2))
            figure = [*figure, spark] if near > 0 else [spark, *figure]
    return figure


def click_marker(goal: Point, age: float, camera: Camera, sprites: SpriteCache) -> Blit:
    size = _MARKER_SIZES[min(int(age / _MARKER_STEP), len(_MARKER_SIZES) - 1)]
    return sprites.item("target", GREEN, size).at(*camera.to_screen(*goal))
