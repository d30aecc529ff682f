"""The sounds of waves: its announcements, its boons, and enemies that come and go."""

from collections.abc import Iterator

from instruments import (
    Wave,
    bell,
    bubble,
    burst,
    drum,
    flute,
    flutter,
    glide,
    gong,
    mix,
    note,
    pebble,
    run,
    scatter,
    whoosh,
    woodblock,
    zither,
)


def roar(seconds: float, start: float, end: float) -> Wave:
    return mix(
        (0, 1, flutter(glide(seconds, start, end, 0.08, 5), 34, 22, 0.6)), (0, 0.5, burst(seconds, 420))
    )


def effects() -> Iterator[tuple[str, float, Wave]]:
    """Name, peak and samples."""
    march = [(start, gain, drum(74, 0.4)) for start, gain in ((0, 0.8), (0.24, 0.6), (0.36, 0.7), (0.6, 1))]
    yield "wave", 0.55, mix(*march, (0.6, 0.5, gong(note(-2), 1.2)))
    yield "boss", 0.75, mix(*march, (0.6, 0.8, gong(note(-8), 2.4)), (0.8, 0.7, roar(1.3, 130, 70)))
    yield "boss-rage", 0.65, mix((0, 1, roar(1, 110, 190)), (0, 0.7, drum(52, 0.7)))
    yield (
        "boss-down",
        0.75,
        mix((0, 0.8, roar(1.1, 170, 45)), (0.5, 1, drum(44, 0.9)), (0.5, 0.7, gong(note(0), 2))),
    )
    yield (
        "wave-cleared",
        0.42,
        mix((0, 1, run(zither, [0, 2, 3, 5, 7], 0.07)), (0.35, 0.5, bell(note(10), 1))),
    )
    yield "boon", 0.32, mix((0, 1, run(bell, [8, 10, 12, 15], 0.05)), (0, 0.3, whoosh(0.4, 900, 6000, 0.2)))
    yield "friend-down", 0.42, mix((0, 1, flute(note(3), 0.25)), (0.22, 1, flute(note(0), 0.55)))
    yield (
        "revived",
        0.4,
        mix((0, 1, flute(note(3), 0.2)), (0.17, 1, flute(note(7), 0.5)), (0.17, 0.5, bell(note(12)))),
    )
    yield (
        "second-wind",
        0.65,
        mix(
            (0, 1, drum(56, 0.7)),
            (0, 0.9, whoosh(0.9, 300, 5200, 0.1)),
            (0.15, 0.8, run(zither, [0, 3, 5, 8, 10], 0.06)),
        ),
    )
    yield "thunder", 0.36, mix((0, 1, burst(0.07, 3200, 1.5)), (0.02, 0.9, burst(0.5, 130)))
    yield "firecracker", 0.3, mix((0, 1, burst(0.06, 1900, 1.5)), (0.04, 0.6, scatter(pebble, 6, 0.25, 2200)))
    yield (
        "arrow-release",
        0.3,
        mix((0, 1, zither(note(-4), 0.22)), (0.01, 0.6, whoosh(0.2, 4200, 1800, 0.01))),
    )
    for take, pitch in enumerate((1, 1.2, 0.85), 1):
        poof = whoosh(0.22, 1500 * pitch, 350 * pitch, 0.01, take)
        yield (
            f"enemy-down.{take}",
            0.34,
            mix((0, 1, poof), (0, 0.6, woodblock(520 * pitch)), (0.03, 0.5, bubble(300 * pitch))),
        )
    yield (
        "enemy-spawn",
        0.26,
        mix((0, 1, whoosh(0.45, 160, 900, 0.25)), (0.05, 0.35, glide(0.4, 70, 150, 0.1, 3))),
    )
