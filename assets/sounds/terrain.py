"""The sounds of pits, props, vents and spring pads, which synthesise.py writes into the folder `terrain`."""

from collections.abc import Iterator

import numpy as np
from combat import FAINT, HUGE, LOUD, PLAIN, QUIET, Effect, layers, levelled, swell
from instruments import (
    Wave,
    bell,
    bubble,
    burst,
    clock,
    drum,
    envelope,
    flutter,
    glide,
    mix,
    noise,
    note,
    pebble,
    phase,
    scatter,
    whoosh,
    woodblock,
)


def crackle(hertz: float) -> Wave:
    return burst(0.015, hertz, 1.2, round(hertz))


def hiss(seconds: float, centre: float, attack: float) -> Wave:
    return noise(seconds, centre, 0.8, 5) * envelope(seconds, seconds / 1.5, attack)


def props() -> Iterator[Effect]:
    for take, pitch in enumerate((1, 1.12), 1):
        snap = np.tanh(layers((2.2, burst(0.09, 1700 * pitch, 1.4, take)), (0.8, drum(150 * pitch, 0.14))))
        planks = scatter(woodblock, 8, 0.42, 560 * pitch, take)
        yield f"crate-break.{take}", LOUD, mix((0, 1, snap), (0.03, 0.55, planks))
        boom = layers((1.6, drum(46 * pitch, 0.9, take)), (3.4, burst(0.75, 330 * pitch, 1.9, take)))
        debris = scatter(pebble, 12, 0.6, 1300, take)
        blast = mix((0, 1, np.tanh(boom)), (0, 0.9, burst(0.06, 2600, 1.5)), (0.2, 0.3, debris))
        yield f"keg-blast.{take}", HUGE, blast
    yield (
        "prop-back",
        FAINT,
        mix((0, 0.7, drum(130, 0.12)), (0, 0.8, woodblock(420)), (0.07, 0.4, woodblock(520))),
    )
    # A fuse rises in pitch, as every warning does.
    fizz = flutter(swell(0.75, 2800, 6500, 2), 22, 48, 0.6)
    yield (
        "keg-lit",
        PLAIN,
        layers((1.2, burst(0.06, 2200)), (1, fizz), (0.8, scatter(crackle, 14, 0.7, 3600))),
    )


def pits() -> Iterator[Effect]:
    whistle = flutter(glide(0.85, 1500, 380, 0.04), 7, 11, 0.35)
    yield (
        "pit",
        LOUD,
        mix((0, 0.8, whistle), (0, 0.5, whoosh(0.7, 1500, 300, 0.05)), (0.8, 0.15, bell(note(15), 0.3))),
    )
    plunge = layers((0.9, glide(0.16, 330, 110)), (1.5, whoosh(0.45, 900, 3800, 0.01)))
    yield "deep-water", LOUD, mix((0, 1, plunge), (0.22, 0.5, scatter(bubble, 10, 0.65, 480)))
    gloop = layers((1, glide(0.2, 210, 70, drive=2)), (0.9, hiss(0.9, 5200, 0.05)))
    yield "molten", LOUD, mix((0, 1, gloop), (0.15, 0.5, scatter(bubble, 6, 0.6, 190, 2)))
    rumble = flutter(burst(1, 170, 1.5, 3), 26, 12, 0.6)
    crack = np.tanh(layers((1.8, burst(0.12, 1100, 1.3)), (0.9, drum(58, 0.4))))
    yield (
        "ground-crumble",
        LOUD,
        mix((0, 0.8, crack), (0.03, 1.6, rumble), (0.08, 0.7, scatter(pebble, 16, 0.8, 800))),
    )


def fittings() -> Iterator[Effect]:
    yield "vent-warning", FAINT, flutter(swell(0.9, 260, 1500, 4), 9, 24, 0.6)
    roar = flutter(noise(0.8, 380, 1.7, 6) * envelope(0.8, 0.5, 0.025), 17, 11, 0.35)
    yield (
        "vent-fire",
        QUIET,
        layers((1.4, roar), (0.5, glide(0.16, 130, 60)), (0.6, scatter(crackle, 9, 0.7, 2400))),
    )
    yield "burnt", PLAIN, layers((1, hiss(0.3, 4600, 0.004)), (0.9, whoosh(0.22, 500, 1600, 0.01)))
    time = clock(0.5)
    wobble = 1 + 0.22 * np.sin(2 * np.pi * 19 * time) * np.exp(-time / 0.2)
    coil = np.tanh(2 * np.sin(phase(170 * 3 ** (time / 0.5) ** 0.6 * wobble))) * envelope(0.5, 0.18)
    yield "spring-pad", PLAIN, layers((0.8, coil), (0.5, woodblock(300)), (0.5, whoosh(0.4, 600, 2400, 0.08)))


def effects() -> Iterator[tuple[str, float, Wave]]:
    return levelled("terrain", props, pits, fittings)
