"""The sounds of sumo: launches, cracking ground and its announcements."""

from collections.abc import Iterator

from instruments import (
    Wave,
    bell,
    burst,
    drum,
    glide,
    gong,
    mix,
    note,
    pebble,
    punch,
    run,
    scatter,
    steel,
    whoosh,
)


def effects() -> Iterator[tuple[str, float, Wave]]:
    """Name, peak and samples."""
    yield "launch", 0.55, mix((0, 1, punch(95, 7)), (0.02, 0.9, whoosh(0.45, 3200, 500, 0.03, 7)))
    yield (
        "big-launch",
        0.78,
        mix(
            (0, 1, punch(70, 8)),
            (0, 0.9, drum(48, 0.8)),
            (0, 0.7, steel(note(12), 0.7)),
            (0.04, 0.9, whoosh(0.8, 5000, 400, 0.05, 8)),
            (0.06, 0.15, glide(0.7, 2200, 600)),
        ),
    )
    snaps = (
        (start, 0.8, burst(0.09, hertz, 1.2, hertz))
        for start, hertz in ((0, 1800), (0.13, 1100), (0.34, 2400))
    )
    yield (
        "cracking",
        0.45,
        mix(*snaps, (0.05, 0.7, burst(1.6, 90)), (0.2, 0.4, scatter(pebble, 16, 1.3, 1500))),
    )
    yield "recovered", 0.28, mix((0, 0.7, whoosh(0.22, 600, 4000, 0.12)), (0.1, 1, run(bell, [7, 10], 0.06)))
    roll = ((start, gain, drum(82, 0.35)) for start, gain in ((0, 0.7), (0.16, 0.7), (0.42, 1)))
    yield "last-two", 0.55, mix(*roll, (0.42, 0.6, gong(note(0), 1.2)))
