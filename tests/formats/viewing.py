"""What a viewer sees of a replay, as plain data. It uses only what the manual shows of `Playback`."""

FRAME = 50  # ms

_FIGHTER = (
    "name", "x", "y", "hp", "team", "kills", "deaths", "streak", "ping", "bot", "look", "colour",
    "shield", "haste", "pierce", "protected",
)  # fmt: skip
_EVENTS = {
    "Entered": ("fighter",),
    "Left": ("fighter",),
    "Spawned": ("fighter",),
    "WindUp": ("fighter", "angle"),
    "Attack": ("fighter", "angle", "reach", "piercing"),
    "Dash": ("fighter", "x", "y"),
    "Hit": ("fighter", "by", "damage"),
    "KnockOut": ("fighter", "by"),
    "PickedUp": ("fighter", "pickup"),
    "PhaseChanged": ("phase",),
}


def scene(world):
    return {
        "phase": world.phase.name,
        "time_left": _plain(world.time_left),
        "team_scores": list(world.team_scores),
        "ring_radius": _plain(world.ring_radius),
        "pickups": [_plain(pickup) for pickup in world.pickups],
        "fighters": [[_plain(getattr(f, key)) for key in _FIGHTER] for f in world.fighters.values()],
    }


def play_through(playback, instants):
    """The scene at each of `instants`, which fall on frames, and every event with its frame's instant."""
    scenes, events, now = {}, [], playback.replay.start
    while not playback.finished:
        playback.update(FRAME / 1000)
        now += FRAME
        if now in instants:
            scenes[now] = scene(playback.world)
        for event in playback.world.events:
            if (kind := type(event).__name__) in _EVENTS:
                events.append([now, kind, *(_plain(getattr(event, key)) for key in _EVENTS[kind])])
    return scenes, events


def _plain(value):
    if hasattr(value, "kind"):
        return f"{value.kind} at {value.x}, {value.y}"
    if hasattr(value, "name"):  # a fighter or a phase
        return value.name
    return round(value, 3) + 0.0 if isinstance(value, float) else value
