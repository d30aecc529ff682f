"""The voices that the effects and the music are played on. Each returns mono samples near -1..1."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.float64]

RATE = 44100
_PENTATONIC = (0, 3, 5, 7, 10)
_TONIC = 293.66  # D4


def note(degree: int) -> float:
    """Hertz of a step on the D minor pentatonic scale: 0 is D4 and 5 is D5."""
    octave, step = divmod(degree, len(_PENTATONIC))
    return _TONIC * 2 ** (octave + _PENTATONIC[step] / 12)


def clock(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE)) / RATE


def envelope(seconds: float, decay: float, attack: float = 0.002) -> Wave:
    """Starts and ends at nothing, so that no sound clicks."""
    time = clock(seconds)
    release = np.minimum(1, time[::-1] / min(0.06, seconds / 3))
    return np.minimum(1, time / attack) * np.exp(-np.maximum(0, time - attack) / decay) * release


def phase(hertz: Wave) -> Wave:
    return 2 * np.pi * np.cumsum(hertz) / RATE


def noise(seconds: float, centre: float, octaves: float = 1.0, seed: int = 0) -> Wave:
    """A band of noise about `centre` hertz."""
    count = len(clock(seconds))
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(count))
    distance = np.log2((np.fft.rfftfreq(count, 1 / RATE) + 1) / centre) / octaves
    band = np.fft.irfft(spectrum * np.exp(-2 * distance**2), count)
    return band / (3 * band.std())


def mix(*parts: tuple[float, float, Wave]) -> Wave:
    """Adds up (start in seconds, gain, samples)."""
    total = np.zeros(max(round(start * RATE) + len(wave) for start, _, wave in parts))
    for start, gain, wave in parts:
        first = round(start * RATE)
        total[first : first + len(wave)] += gain * wave
    return total


def whoosh(seconds: float, start: float, end: float, attack: float, seed: int = 0) -> Wave:
    """Air whose pitch glides from `start` to `end` hertz."""
    progress = clock(seconds) / seconds
    bands = (
        noise(seconds, start * (end / start) ** place, 0.6, seed) * np.exp(-((6 * (progress - place)) ** 2))
        for place in np.linspace(0, 1, 9)
    )
    return sum(bands) * envelope(seconds, seconds / 2.5, attack)


def drum(hertz: float, seconds: float = 0.45, seed: int = 0) -> Wave:
    """A skin, which is tighter just after the blow. Overdrive lets small speakers carry it."""
    time = clock(seconds)
    turn = phase(hertz * (1 + 1.3 * np.exp(-time / 0.022)))
    body = (np.sin(turn) + 0.35 * np.sin(1.59 * turn) * np.exp(-time / 0.05)) * envelope(seconds, seconds / 4)
    return np.tanh(1.8 * body) + 0.35 * noise(seconds, 900, 1.4, seed) * envelope(seconds, 0.014)


def struck(hertz: float, seconds: float, partials: list[tuple[float, float]]) -> Wave:
    """Wood or metal with the given (ratio, gain) overtones, the higher ones dying first."""
    turn = 2 * np.pi * hertz * clock(seconds)
    return sum(
        gain * np.sin(ratio * turn) * envelope(seconds, seconds / 4 / ratio**0.7, 0.001)
        for ratio, gain in partials
    )


def woodblock(hertz: float) -> Wave:
    return struck(hertz, 0.1, [(1, 0.8), (1.58, 0.3), (2.9, 0.15)])


def bell(hertz: float, seconds: float = 0.6) -> Wave:
    return struck(hertz, seconds, [(1, 0.7), (2.005, 0.25), (3.01, 0.12), (4.2, 0.06)])


def gong(hertz: float, seconds: float) -> Wave:
    ratios = (1, 1.007, 1.5, 2, 2.02, 2.42, 2.98, 3.37, 4.11, 4.73, 5.43, 6.79, 8.21, 9.87)
    shimmer = noise(seconds, 2600, 1.1) * envelope(seconds, seconds / 5, 0.09)
    return 0.3 * struck(hertz, seconds, [(ratio, ratio**-0.8) for ratio in ratios]) + 0.09 * shimmer


def zither(hertz: float, seconds: float = 1.1) -> Wave:
    """A string plucked near its bridge, a shade sharp until it settles."""
    turn = phase(hertz * (1 + 0.006 * np.exp(-clock(seconds) / 0.04)))
    return 0.8 * sum(
        np.sin(np.pi * n * 0.17) / n**1.15 * np.sin(n * turn) * envelope(seconds, seconds / (2.6 + 0.7 * n))
        for n in range(1, min(16, int(9000 / hertz)))
    )


def flute(hertz: float, seconds: float) -> Wave:
    """Slides up into the note; vibrato grows as it is held."""
    time = clock(seconds)
    vibrato = 0.007 * np.sin(2 * np.pi * 5.3 * time) * np.minimum(1, time / 0.45) ** 2
    turn = phase(hertz * (1 + vibrato - 0.03 * np.exp(-time / 0.025)))
    tone = sum(gain * np.sin(n * turn) for n, gain in enumerate((0.7, 0.2, 0.13, 0.04, 0.02), 1))
    return (tone + 0.06 * noise(seconds, 3 * hertz, 1.2)) * envelope(seconds, 2.2, 0.04)


def bass(hertz: float, seconds: float) -> Wave:
    turn = 2 * np.pi * hertz * clock(seconds)
    return np.tanh(1.5 * (np.sin(turn) + 0.3 * np.sin(2 * turn)) * envelope(seconds, 0.35, 0.008))


def shaker(seed: int) -> Wave:
    return noise(0.08, 7000, 0.6, seed) * envelope(0.08, 0.018, 0.008)


def run(voice: Callable[[float], Wave], degrees: list[int], gap: float) -> Wave:
    return mix(*((index * gap, 1, voice(note(degree))) for index, degree in enumerate(degrees)))


def punch(hertz: float, seed: int) -> Wave:
    slap = noise(0.16, 1900, 1.3, seed) * envelope(0.16, 0.028, 0.001)
    return np.tanh(mix((0, 1, drum(hertz, 0.22, seed)), (0, 1.5, slap)))


def burst(seconds: float, centre: float, octaves: float = 1.0, seed: int = 0) -> Wave:
    """Noise that starts at once and dies away: a crack if it is short, and a rumble if it is long and low."""
    return noise(seconds, centre, octaves, seed) * envelope(seconds, seconds / 4, 0.001)


def glide(seconds: float, start: float, end: float, attack: float = 0.005, drive: float = 1.0) -> Wave:
    """A tone that slides from `start` to `end` hertz. More `drive` makes it buzz."""
    turn = phase(start * (end / start) ** (clock(seconds) / seconds))
    return np.tanh(drive * np.sin(turn)) / np.tanh(drive) * envelope(seconds, seconds / 2.5, attack)


def flutter(wave: Wave, start: float, end: float, depth: float = 0.9) -> Wave:
    """Chops a sound, from `start` times a second at first to `end` times at last."""
    return wave * (1 - depth * np.sin(phase(np.linspace(start, end, len(wave))) / 2) ** 2)


def steel(hertz: float, seconds: float) -> Wave:
    """A blade. Its overtones come in close pairs, which shimmer."""
    partials = [(1, 0.5), (1.006, 0.35), (1.51, 0.25), (2.01, 0.2), (2.76, 0.2), (2.78, 0.12), (4.07, 0.08)]
    return struck(hertz, seconds, [(ratio, gain) for ratio, gain in partials if ratio * hertz < 14000])


def clink(hertz: float) -> Wave:
    return steel(hertz, 0.09)


def bubble(hertz: float) -> Wave:
    return glide(0.05, hertz, 1.7 * hertz)


def pebble(hertz: float) -> Wave:
    return burst(0.05, hertz, 0.5, round(hertz))


def scatter(voice: Callable[[float], Wave], count: int, seconds: float, hertz: float, seed: int = 0) -> Wave:
    """Small things of about one pitch that fall one after another, ever fewer and fainter."""
    chance = np.random.default_rng(seed)
    places = (np.arange(count) + chance.uniform(0, 0.7, count)) / count
    pitches = hertz * 2 ** chance.uniform(-0.45, 0.45, count)
    return mix(*((seconds * at**1.4, 1 - 0.75 * at, voice(f)) for at, f in zip(places, pitches, strict=True)))
