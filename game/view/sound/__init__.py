"""Turns the world's events into sound effects, with volume and pan from their place."""

import math

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view.camera import Camera
from game.view.sound.mixer import Mixer

STREAK = 3  # knock-outs in a row that are worth announcing
_NEAR, _EARSHOT = 6.0, 24.0  # units from the middle of the view: full volume, and silence
_OTHERS = 0.7  # so that the player's own sounds stand out
_AT_ONCE = 4  # sounds started in one frame; a crowd would only be noise


class Sound(Mixer):
    _count = 0  # the countdown's last number

    def hear(self, world: ClientWorld, camera: Camera) -> None:
        """Plays what happened in this frame, the loudest first and each effect once."""
        heard: dict[str, tuple[float, float]] = {}
        for event in world.events:
            for name, source in _effects(event, world):
                placed = _place(source, camera) if source and source is not world.me else (1.0, 0.0)
                heard[name] = max(placed, heard.get(name, placed))
        for name in sorted(heard, key=lambda name: -heard[name][0])[:_AT_ONCE]:
            loudness, pan = heard[name]
            if loudness > 0:
                self.play(name, pan, loudness)
        count = math.ceil(world.time_left or 0) if world.phase is Phase.COUNTDOWN else 0
        if count and count != self._count:
            self.play("countdown")
        self._count = count


def _place(source: DrawnFighter, camera: Camera) -> tuple[float, float]:
    """Loudness and pan."""
    dx, dy = source.x - camera.x, source.y - camera.y
    nearness = (_EARSHOT - math.hypot(dx, dy)) / (_EARSHOT - _NEAR)
    return _OTHERS * min(1, nearness), dx / camera.reach


def _effects(event: events.Event, world: ClientWorld) -> list[tuple[str, DrawnFighter | None]]:
    """Each with the fighter that it comes from, or None if it has no place."""
    me = world.me
    match event:
        case events.Attack(fighter):
            return [("attack", fighter)]
        case events.Dash(fighter):
            return [("dash", fighter)]
        case events.Hit(fighter, _, 0):
            return [("blocked", fighter)]
        case events.Hit(fighter, by) if fighter is me:
            return [("hit", by), ("hurt", None)]
        case events.Hit(fighter, by):
            return [("hit", fighter), ("landed", None)] if me and by is me else [("hit", fighter)]
        case events.KnockOut(fighter, by) if me and by is me:
            return [("knock_out", fighter), ("streak" if me.streak >= STREAK else "scored", None)]
        case events.KnockOut(fighter):
            return [("knock_out", fighter)]
        case events.Spawned(fighter):
            return [("spawn", fighter)]
        case events.PickedUp(fighter, pickup):
            return [(pickup.kind, fighter)]
        case events.Entered(fighter) if not fighter.bot:
            return [("entered", None)]
        case events.Left(fighter) if not fighter.bot:
            return [("left", None)]
        case events.PhaseChanged(Phase.FIGHT):
            return [("fight", None)]
        case events.PhaseChanged(Phase.ROUND_OVER | Phase.RESULTS):
            return [("defeat" if me and me.state.side != world.winner else "victory", None)]
        case events.Ordered():
            return [("walk", None)]
        case events.Refused():
            return [("refused", None)]
    return []
