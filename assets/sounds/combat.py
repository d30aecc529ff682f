"""The sounds of characters and of defence, which synthesise.py writes into the folder `combat`.

A move's sound is named after its `art` and a stage, such as `fan-release`. game/view/sound/cues.py lists the
stages. Each character keeps to one material, so that a player can tell by ear who is attacking.
"""

from collections.abc import Callable, Iterator

import numpy as np
from instruments import (
    RATE,
    Wave,
    bell,
    bubble,
    burst,
    clink,
    drum,
    flute,
    flutter,
    glide,
    gong,
    mix,
    note,
    pebble,
    punch,
    run,
    scatter,
    steel,
    struck,
    whoosh,
    woodblock,
    zither,
)

Effect = tuple[str, float, Wave]  # name, loudness in decibels (see `loudness`) and samples

# On this scale, synthesise.py's `attack` is -16 and its `hit` is -13.
FAINT, QUIET, PLAIN, LOUD, HUGE = -26, -21.5, -17.5, -15, -13
_HIGHEST_PEAK = 0.8
_TAKES = tuple(enumerate((1, 1.08, 0.93), 1))  # number and pitch


def layers(*parts: tuple[float, Wave]) -> Wave:
    """Adds up (gain, samples) that start together."""
    return mix(*((0, gain, wave) for gain, wave in parts))


def swell(seconds: float, start: float, end: float, seed: int = 0) -> Wave:
    """Air that grows to the end. Every wind-up rises in pitch, which marks it as a warning."""
    air = whoosh(seconds, start, end, 0.015, seed)
    return air * np.exp(np.linspace(0, 2.8, len(air))) / 2


def rise(seconds: float, start: float, end: float, drive: float = 1.5) -> Wave:
    return glide(seconds, start, end, 0.6 * seconds, drive)


def monk() -> Iterator[Effect]:
    """Breath, and a temple bowl."""
    for take, pitch in _TAKES:
        hum = glide(0.26, 480 * pitch, 260 * pitch, 0.012, 1.4)
        yield f"palm-release.{take}", PLAIN, layers((0.6, hum), (1, whoosh(0.28, 800, 300, 0.012, take)))
    yield "palm-strike", FAINT, layers((1, burst(0.16, 600)), (0.4, glide(0.12, 300, 170)))
    yield "kick-wind-up", PLAIN, layers((1, swell(0.25, 400, 1300)), (0.4, rise(0.25, note(0), note(3))))
    cloth = flutter(whoosh(0.36, 1900, 500, 0.02), 42, 26, 0.6)
    yield "kick-release", LOUD, layers((1, cloth), (0.3, drum(170, 0.14)), (0.2, glide(0.3, 590, 390)))
    yield "kick-strike", QUIET, mix((0, 1, drum(130, 0.12)), (0.03, 0.9, burst(0.16, 1100)))
    yield "kick-hit", LOUD, layers((1, punch(95, 5)), (0.5, burst(0.07, 2800)))
    chord = layers(*((0.4, rise(0.38, note(step - 2), note(step))) for step in (0, 3, 5)))
    yield "great-wave-wind-up", LOUD, layers((1, chord), (0.9, swell(0.38, 300, 2200)))
    surf = flutter(whoosh(0.95, 1700, 220, 0.03), 9, 5, 0.35)
    yield "great-wave-release", HUGE, layers((1, surf), (0.6, bell(note(0), 1)), (0.45, drum(75, 0.5)))
    yield "great-wave-strike", QUIET, whoosh(0.45, 900, 200, 0.03)


def dancer() -> Iterator[Effect]:
    """Silk, wind and a flute."""
    for take, pitch in _TAKES:
        paper = flutter(whoosh(0.44, 2500 * pitch, 1400 * pitch, 0.03, take), 30, 19)
        yield f"fan-release.{take}", PLAIN, layers((1, paper), (0.2, zither(note(7 + take), 0.3)))
        slap = layers((1.4, burst(0.08, 2300 * pitch, 0.8, take)), (0.5, drum(230 * pitch, 0.11)))
        yield f"fan-hit.{take}", PLAIN, np.tanh(slap)
    yield "fan-strike", FAINT, run(pebble, [12, 13, 15], 0.022)
    yield "gust-wind-up", QUIET, flutter(swell(0.16, 1200, 3000), 45, 60, 0.7)
    yield "gust-release", LOUD, layers((1, whoosh(0.55, 3200, 600, 0.04)), (0.13, flute(note(10), 0.3)))
    yield "gust-strike", FAINT, whoosh(0.3, 1100, 500, 0.04)
    trill = run(lambda hertz: flute(hertz, 0.09), [5, 7, 8, 10], 0.05)
    yield "whirlwind-wind-up", LOUD, layers((0.5, trill), (0.8, swell(0.24, 700, 2200)))
    yield "whirlwind-release", LOUD, flutter(swell(0.42, 400, 1900), 8, 22, 0.7)
    howl = layers((1, whoosh(0.7, 700, 1700, 0.04)), (0.16, glide(0.7, 620, 930, 0.1)))
    yield "whirlwind-strike", LOUD, layers((1, flutter(howl, 13, 13, 0.6)), (0.25, drum(100, 0.25)))
    for take, pitch in _TAKES:
        wind = whoosh(0.55, 650 * pitch, 1500 * pitch, 0.2, take)
        yield f"whirlwind-pulse.{take}", QUIET, flutter(wind, 13, 13, 0.6)


def swordsman() -> Iterator[Effect]:
    """Ringing steel."""
    yield "sword-wind-up", QUIET, layers((1, swell(0.17, 2600, 5200)), (0.3, clink(2100)))
    yield "sword-release", QUIET, steel(note(13), 0.3)
    for take, pitch in _TAKES:
        cut = whoosh(0.14, 5600 * pitch, 1900 * pitch, 0.02, take)
        yield f"sword-strike.{take}", PLAIN, layers((1, cut), (0.1, steel(2350 * pitch, 0.15)))
        slice_ = layers((1.3, burst(0.11, 3600 * pitch, 0.8, take)), (0.6, drum(180 * pitch, 0.1)))
        yield f"sword-hit.{take}", PLAIN, np.tanh(slice_)
    yield "lunge-wind-up", PLAIN, layers((1, swell(0.22, 1800, 6000)), (0.25, rise(0.22, 1500, 2350)))
    thrust = layers((1, whoosh(0.28, 6000, 1100, 0.01)), (0.3, steel(note(12), 0.4)), (0.3, drum(160, 0.1)))
    yield "lunge-release", LOUD, thrust
    yield "lunge-strike", QUIET, mix((0, 1, burst(0.15, 1500)), (0.05, 0.4, clink(2600)))
    yield "lunge-hit", LOUD, layers((1, punch(150, 6)), (0.7, burst(0.16, 4200, 0.7)))
    edge = flutter(layers((1, rise(0.5, 880, 1760)), (0.6, rise(0.5, 1330, 2650))), 12, 40, 0.5)
    yield "slash-wind-up", LOUD, layers((0.4, edge), (1, swell(0.5, 1500, 7000)), (0.5, clink(1760)))
    yield "slash-release", LOUD, whoosh(0.3, 8000, 900, 0.006)
    split = layers((1.2, burst(0.1, 3500, 1.5)), (0.7, steel(note(8), 1)), (0.7, drum(62, 0.6)))
    yield "slash-strike", HUGE, np.tanh(split)


def panda() -> Iterator[Effect]:
    """Big drums and a growl."""

    def growl(seconds: float, start: float, end: float) -> Wave:
        throat = layers((0.7, rise(seconds, start, end, 7)), (0.7, swell(seconds, 4 * start, 5 * end)))
        return flutter(throat, 27, 36, 0.7)

    yield "slam-wind-up", QUIET, growl(0.26, 75, 105)
    yield "slam-release", QUIET, whoosh(0.2, 600, 160, 0.01)
    for take, pitch in _TAKES:
        # Small speakers lose the drum, so the noise above it has to carry the blow.
        thud = layers((0.7, drum(72 * pitch, 0.5, take)), (2, burst(0.4, 340, 1.1, take)))
        yield f"slam-strike.{take}", PLAIN, np.tanh(1.4 * thud)
        yield f"slam-hit.{take}", LOUD, layers((1, punch(78 * pitch, take)), (0.5, burst(0.14, 700)))
    yield "grab-wind-up", PLAIN, growl(0.3, 95, 175)
    yield "grab-release", PLAIN, whoosh(0.2, 350, 1100, 0.03)
    yield "grab-strike", PLAIN, mix((0, 1, burst(0.07, 900)), (0.045, 1, burst(0.1, 650, seed=1)))
    yield (
        "grab-hit",
        LOUD,
        mix((0, 1, punch(85, 8)), (0.06, 1.2, flutter(whoosh(0.4, 300, 1200, 0.1), 11, 15))),
    )
    yield "leap-wind-up", LOUD, growl(0.2, 110, 200)
    flight = mix((0, 0.6, drum(90, 0.22)), (0.02, 0.8, swell(0.5, 250, 1300)), (0, 0.3, rise(0.5, 150, 440)))
    yield "leap-release", LOUD, flight
    ground = layers(
        (0.8, drum(52, 0.8)), (2.2, flutter(burst(1.1, 280, 1.3), 17, 9, 0.6)), (1.3, burst(0.25, 900))
    )
    yield (
        "quake-strike",
        HUGE,
        mix((0, 1, np.tanh(1.4 * ground)), (0.12, 0.5, scatter(pebble, 12, 0.7, 1200))),
    )


def ninja() -> Iterator[Effect]:
    """Small, quick, high metal."""
    for take, pitch in _TAKES:
        zips = ((0.028 * n, 1, glide(0.05, (7600 - 600 * n) * pitch, 5200 * pitch, 0.002)) for n in range(3))
        yield f"star-release.{take}", PLAIN - 2, mix(*zips, (0, 1.6, burst(0.1, 7000, 0.5, take)))
        yield f"star-strike.{take}", FAINT, clink(4100 * pitch)
        stab = layers((1, burst(0.05, 4800 * pitch, 0.8, take)), (0.5, glide(0.07, 620 * pitch, 230, 0.001)))
        yield f"star-hit.{take}", PLAIN, np.tanh(1.5 * stab)
    links = mix(*((0.03 * n, 0.4 + 0.08 * n, clink(2300 * 1.07**n)) for n in range(7)))
    yield "chain-wind-up", PLAIN, links
    yield (
        "chain-release",
        LOUD,
        layers((0.7, scatter(clink, 20, 0.38, 3300)), (1, whoosh(0.3, 3500, 1200, 0.01))),
    )
    yield "chain-strike", QUIET, scatter(clink, 5, 0.14, 2200, 1)
    yield "chain-hit", LOUD, mix((0, 1, punch(160, 9)), (0, 0.6, steel(900, 0.25)), (0.08, 0.6, links))
    yield "blink-wind-up", QUIET, rise(0.06, 2000, 5000)
    smoke = layers((1.3, burst(0.34, 1500, 1.6)), (0.5, glide(0.1, 320, 90)), (0.2, glide(0.16, 5000, 1400)))
    yield "blink-release", LOUD, smoke
    yield "caltrops-strike", PLAIN, scatter(clink, 14, 0.42, 4600, 2)
    yield (
        "caltrops-hit",
        PLAIN,
        np.tanh(layers((1.5, burst(0.05, 3800)), (0.7, glide(0.09, 900, 400, 0.001)))),
    )


def master() -> Iterator[Effect]:
    """Clay, water and stone."""
    for take, pitch in _TAKES:
        cork = glide(0.08, 780 * pitch, 1700 * pitch, 0.002)
        yield (
            f"gourd-release.{take}",
            PLAIN,
            mix((0, 1, cork), (0.07, 0.45, scatter(bubble, 3, 0.1, 1000, take))),
        )
        clay = layers((0.8, woodblock(560 * pitch)), (1, burst(0.3, 2000, 1.2, take)), (0.5, drum(120, 0.2)))
        yield (
            f"gourd-strike.{take}",
            PLAIN,
            mix((0, 1, clay), (0.05, 0.25, scatter(bubble, 7, 0.25, 1100, take))),
        )
    yield "stone-wind-up", QUIET, run(woodblock, [-2, 0], 0.06)
    yield "stone-release", PLAIN, layers((1, woodblock(note(2))), (0.7, drum(105, 0.2)))
    yield "spring-wind-up", PLAIN, run(bubble, [3, 5, 6, 8, 10], 0.04)
    yield (
        "spring-release",
        PLAIN,
        layers((0.5, scatter(bubble, 12, 0.4, 900)), (0.5, whoosh(0.4, 900, 2600, 0.1))),
    )
    yield "spring-strike", LOUD, run(lambda hertz: bell(hertz, 0.9), [1, 4, 6, 8], 0.06)


def unknown() -> Iterator[Effect]:
    """For art that has no sound of its own, by the kind of part."""
    for kind, hertz in (("projectile", 520), ("arc", 330), ("area", 220), ("movement", 420), ("wall", 150)):
        warning = layers((0.45, rise(0.24, hertz, 1.5 * hertz)), (1, swell(0.24, 2 * hertz, 5 * hertz)))
        yield f"{kind}-wind-up", PLAIN, warning
    yield (
        "projectile-release",
        PLAIN,
        layers((1, whoosh(0.22, 2400, 700, 0.01)), (0.3, glide(0.16, 900, 420))),
    )
    yield "projectile-strike", FAINT, burst(0.12, 1100)
    yield "arc-release", QUIET, drum(150, 0.12)
    yield "arc-strike", PLAIN, whoosh(0.18, 2600, 600, 0.02)
    yield "area-release", PLAIN, layers((0.6, bell(note(2), 0.3)), (1, whoosh(0.25, 500, 1400, 0.05)))
    yield "area-strike", LOUD, layers((0.8, drum(85, 0.4)), (1.2, burst(0.35, 900, 1.4)))
    yield "movement-release", PLAIN, layers((1, whoosh(0.32, 500, 2400, 0.04)), (0.3, drum(140, 0.12)))
    yield "movement-strike", QUIET, layers((0.7, drum(115, 0.14)), (1, burst(0.12, 800)))
    yield "wall-release", PLAIN, drum(95, 0.25)


def parry() -> Wave:
    """A crack with weight under it, then steel that rings on in a rising fifth and octave."""
    clash = np.tanh(layers((2, burst(0.05, 4200, 1.4)), (0.9, drum(130, 0.16)), (0.9, steel(note(10), 0.3))))
    return mix(
        (0, 1, clash),
        (0, 0.45, steel(note(10), 1.3)),
        (0, 0.3, gong(note(0), 0.9)),
        (0.07, 0.4, steel(note(13), 1.2)),
        (0.14, 0.4, bell(note(15), 1.2)),
        (0.05, 0.25, whoosh(0.6, 4000, 9000, 0.1)),
    )


def everyone() -> Iterator[Effect]:
    """Defence, and what can happen to any fighter."""
    for take, pitch in _TAKES:
        brace = mix((0, 1, whoosh(0.09, 700, 1800, 0.02, take)), (0.04, 0.35, woodblock(330 * pitch)))
        yield f"guard-up.{take}", QUIET, brace
        # A block is dull and short, so that nobody takes it for a parry.
        wood = struck(310 * pitch, 0.2, [(1, 1), (1.7, 0.7), (2.6, 0.5), (3.9, 0.3)])
        yield f"guard-block.{take}", LOUD, np.tanh(layers((0.8, wood), (1, burst(0.05, 1300, 1, take))))
        yield (
            f"dodge.{take}",
            PLAIN,
            layers((1, whoosh(0.2, 6500, 2400, 0.05, take)), (0.2, rise(0.13, 1200, 2100))),
        )
        yield (
            f"healed.{take}",
            QUIET,
            mix((0, 0.5, bubble(note(5 + take))), (0.03, 1, bell(note(7 + take), 0.35))),
        )
    yield "parry", HUGE + 2, parry()
    crack = np.tanh(layers((2, burst(0.16, 1900, 1.5)), (1, drum(90, 0.3))))
    fall = glide(0.5, 520, 130, drive=3)
    yield (
        "guard-break",
        HUGE,
        mix((0, 1, crack), (0.03, 0.6, scatter(woodblock, 10, 0.4, 1300)), (0.04, 0.3, fall)),
    )
    stars = mix(*((0.075 * n, 0.8**n, bell(1900 if n % 2 else 2260, 0.16)) for n in range(6)))
    yield "stun", PLAIN, layers((0.7, stars), (0.5, flutter(glide(0.5, 700, 480), 13, 9)))
    crash = np.tanh(layers((0.9, drum(64, 0.35)), (2.4, burst(0.26, 650, 1.3))))
    yield "wall-slam", LOUD, mix((0, 1, crash), (0.06, 0.6, scatter(pebble, 7, 0.3, 1500)))
    grind = flutter(swell(0.24, 160, 650), 34, 46, 0.7)
    yield (
        "wall-rise",
        LOUD,
        mix((0, 1.3, grind), (0.17, 0.7, drum(74, 0.3)), (0.18, 0.6, scatter(pebble, 6, 0.2, 900))),
    )
    crumble = flutter(whoosh(0.55, 600, 130, 0.04), 36, 20, 0.7)
    yield "wall-sink", QUIET, layers((1, crumble), (0.4, scatter(pebble, 9, 0.45, 800, 3)))
    strum = run(lambda hertz: zither(hertz, 0.5), [5, 8, 10], 0.05)
    yield (
        "special-ready",
        LOUD,
        mix((0, 1, strum), (0.15, 0.3, flute(note(13), 0.3)), (0.15, 0.6, bell(note(13), 0.8))),
    )


def loudness(wave: Wave) -> float:
    """Decibels of the loudest tenth of a second, weighted roughly as the ear is: bass counts for less."""
    padded = np.pad(wave, RATE // 10)
    hertz = np.fft.rfftfreq(len(padded), 1 / RATE)
    weight = hertz / np.hypot(hertz, 200) * (1 + 0.5 * hertz / np.hypot(hertz, 2000))
    energy = np.cumsum(np.fft.irfft(np.fft.rfft(padded) * weight) ** 2)
    return float(10 * np.log10((energy[RATE // 10 :] - energy[: -(RATE // 10)]).max() / (RATE // 10)))


def effects() -> Iterator[tuple[str, float, Wave]]:
    return levelled("combat", monk, dancer, swordsman, panda, ninja, master, unknown, everyone)


def levelled(folder: str, *groups: Callable[[], Iterator[Effect]]) -> Iterator[tuple[str, float, Wave]]:
    """Name, peak and samples. The peak is the one that gives the loudness asked for."""
    for group in groups:
        for name, decibels, samples in group():
            # The encoder smears an onset backwards, and a moment of silence gives it room to.
            wave = np.pad(samples, RATE // 250)
            peak = np.abs(wave).max() * 10 ** ((decibels - loudness(wave)) / 20)
            yield f"{folder}/{name}", min(peak, _HIGHEST_PEAK), wave
