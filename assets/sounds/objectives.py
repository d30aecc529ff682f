"""The announcements of the shrine and the scrolls. Each is named as its mode announces it."""

from collections.abc import Iterator

from instruments import (
    Wave,
    bell,
    burst,
    drum,
    flute,
    flutter,
    gong,
    mix,
    note,
    run,
    whoosh,
    woodblock,
    zither,
)


def paper(seconds: float, seed: int) -> Wave:
    return flutter(burst(seconds, 4200, 1.2, seed), 45, 22)


def effects() -> Iterator[tuple[str, float, Wave]]:
    """Name, peak and samples."""
    yield "shrine-taken", 0.2, mix((0, 1, bell(note(3), 0.7)), (0, 0.5, bell(note(8), 0.5)))
    yield "shrine-stirs", 0.36, mix((0.01, 1, run(lambda hertz: bell(hertz, 0.8), [10, 8, 10, 8], 0.16)))
    landing = mix(
        (0, 0.6, whoosh(0.45, 3200, 300, 0.25)), (0.42, 1, drum(62, 0.6)), (0.42, 1, bell(note(-2), 1.5))
    )
    yield "shrine-moved", 0.52, landing
    yield "shrine-golden", 0.6, mix((0, 1, landing), (0.45, 0.7, run(bell, [5, 8, 10, 12, 13, 15], 0.06)))
    yield "lead-taken", 0.42, run(lambda hertz: zither(hertz, 0.6), [3, 5, 8], 0.09)
    roll = mix(*((0.11 * beat, 0.5 + 0.1 * beat, drum(96, 0.3, beat)) for beat in range(5)))
    yield "nearly-won", 0.55, mix((0, 1, roll), (0.55, 1, gong(note(-3), 1.3)))
    alarm = run(lambda hertz: flute(hertz, 0.16), [10, 8, 10, 8, 10], 0.12)
    yield "scroll-stolen", 0.5, mix((0, 0.8, paper(0.25, 1)), (0, 0.8, drum(84, 0.4)), (0.08, 1, alarm))
    yield "scroll-caught", 0.32, mix((0, 1, paper(0.14, 2)), (0.03, 0.8, run(woodblock, [5, 8], 0.06)))
    yield "scroll-dropped", 0.42, mix((0, 0.6, paper(0.3, 3)), (0.05, 1, run(woodblock, [5, 2, 0, 0], 0.09)))
    homeward = mix((0, 0.6, whoosh(0.5, 500, 3600, 0.2)), (0.1, 1, run(bell, [3, 6, 5], 0.11)))
    yield "scroll-returned", 0.42, homeward
    yield "scrolls-recalled", 0.52, mix((0, 1, homeward), (0, 1, gong(note(-7), 1.4)))
    fanfare = run(zither, [3, 5, 7, 8, 10], 0.07)
    yield "scroll-won", 0.62, mix((0, 1, fanfare), (0.3, 0.7, drum(70)), (0.3, 0.9, gong(note(-2), 1.5)))
    yield "throw", 0.36, mix((0, 1, flutter(whoosh(0.4, 900, 2600, 0.05), 18, 11)), (0, 0.4, paper(0.12, 4)))
