# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy>=2,<3", "soundfile>=0.13,<1"]
# ///
"""Writes every sound in this folder: `uv run assets/sounds/synthesise.py`.

Give patterns, such as `"combat/fan-*"`, to write only those. The encoder never writes the same bytes twice.
Files named `hit.1.ogg`, `hit.2.ogg` are takes of one effect, which the game plays in turn.
"""

import sys
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import combat
import numpy as np
import objectives
import soundfile
import sumo
import terrain
import waves
from instruments import (
    RATE,
    Wave,
    bass,
    bell,
    drum,
    envelope,
    flute,
    gong,
    mix,
    noise,
    note,
    punch,
    run,
    shaker,
    struck,
    whoosh,
    woodblock,
    zither,
)

EIGHTH = 60 / 120 / 2  # seconds, at 120 beats a minute
BAR = 8  # eighths

# One mark an eighth: a digit is a step of the scale (see `note`), "-" holds it and "." rests.
CALL = "5-565-43 4-34 2-.. 3-343-21 2-10 2-.. 5-565-43 4-56 7-.. 8-765-43 4-34 5---"
ANSWER = "8--76-5- 6--54--- 7--65-4- 3-45 3--- 8--98-7- 6-78 6-4- 7-654-34 5------."
# Each bar's chord as steps of the scale, root first: Dm, C, F and Gm, without the notes that the scale lacks.
DM, C, F, GM = (0, 3, 5, 6), (-1, 2, 4, 5), (1, 3, 4, 6), (2, 4, 5, 7)
UNDER_CALL = (DM, C, F, GM, DM, C, F, DM)
UNDER_ANSWER = (F, F, C, DM, F, F, GM, DM)

Part = tuple[float, float, float, Wave]  # start in eighths, gain, place from -1 (left) to 1, samples


def effects() -> Iterator[tuple[str, float, Wave]]:
    """Name, peak and samples. The peaks are the mix: what is heard often is quiet."""
    for take, pitch in enumerate((1, 1.12, 0.9), 1):
        air = whoosh(0.3, 2600 * pitch, 380 * pitch, 0.018, take)
        yield f"attack.{take}", 0.45, mix((0, 1, air), (0, 0.3, drum(150 * pitch, 0.16)))
        yield f"hit.{take}", 0.6, punch(125 * pitch, take)
        yield f"dash.{take}", 0.36, whoosh(0.26, 550 * pitch, 4200 * pitch, 0.07, take)
    yield "walk", 0.08, woodblock(note(3))
    yield "hurt", 0.6, mix((0, 1, drum(68, 0.4)), (0.02, 0.4, whoosh(0.25, 900, 200, 0.01)))
    yield "landed", 0.26, bell(note(13), 0.22)
    yield "blocked", 0.45, struck(note(7), 0.5, [(1, 1), (1.48, 0.8), (2.31, 0.7), (3.73, 0.5), (5.4, 0.3)])
    yield (
        "knock_out",
        0.75,
        mix((0, 1, punch(90, 4)), (0.03, 0.9, drum(55, 0.7)), (0, 0.7, gong(note(-2), 1))),
    )
    yield "scored", 0.36, run(bell, [8, 10], 0.08)
    yield "streak", 0.45, run(bell, [5, 7, 8, 10, 13], 0.07)
    yield "spawn", 0.26, mix((0, 0.6, whoosh(0.35, 400, 3000, 0.2)), (0.16, 1, zither(note(5), 0.5)))
    yield "health", 0.38, run(bell, [6, 8, 9], 0.07)
    yield "haste", 0.38, run(lambda hertz: zither(hertz, 0.35), list(range(3, 11)), 0.028)
    yield "shield", 0.38, mix((0, 1, bell(note(0), 0.8)), (0.04, 0.8, bell(note(3), 0.8)))
    yield "pierce", 0.38, mix((0, 0.8, whoosh(0.2, 2500, 8000, 0.1)), (0.1, 1, bell(note(12), 0.6)))
    yield "refused", 0.26, run(woodblock, [-1, -3], 0.08)
    yield "entered", 0.16, run(bell, [3, 5], 0.09)
    yield "left", 0.16, run(bell, [5, 3], 0.09)
    yield "countdown", 0.5, mix((0, 1, woodblock(note(5))), (0, 0.7, drum(110, 0.3)))
    yield "fight", 0.7, mix((0, 1, gong(note(-5), 2.2)), (0, 0.6, drum(70)))
    fanfare = run(zither, [0, 2, 3, 5, 7, 8], 0.08)
    yield "victory", 0.6, mix((0, 1, fanfare), (0.48, 0.8, flute(note(10), 1)), (0.48, 1, gong(note(-5), 2)))
    yield "defeat", 0.5, mix((0, 1, run(zither, [3, 2, 1, 0], 0.2)), (0.6, 0.6, gong(note(-10), 1.8)))
    yield "chat", 0.2, run(woodblock, [8, 10], 0.05)
    yield "click", 0.3, woodblock(note(8))
    yield "hover", 0.08, woodblock(note(10))
    yield "back", 0.3, woodblock(note(3))


def melody(score: str) -> Iterator[tuple[int, int, int]]:
    """Start, step and length of each note, in eighths."""
    marks = score.replace(" ", "")
    for start, mark in enumerate(marks):
        if mark.isdigit():
            rest = marks[start + 1 :]
            yield start, int(mark), 1 + len(rest) - len(rest.lstrip("-"))


def accompaniment(chord: tuple[int, ...], full: bool, fill: bool) -> Iterator[Part]:
    """One bar of strings and percussion."""
    for eighth, string in enumerate((0, 1, 2, 0, 3, 2, 1, 2)):
        yield eighth, 0.2 if eighth % 3 == 0 else 0.13, -0.5, zither(note(chord[string] - 5), 0.7)
        yield eighth, 0.1 if eighth % 2 else 0.05, 0.6, shaker(eighth)
    for eighth, length in ((0, 3), (3, 3), (6, 2)):
        yield eighth, 0.15, 0, bass(note(chord[0] - 10), length * EIGHTH)
    for eighth in (0, 3, 4) if full else (0, 4):
        yield eighth, 0.16 if eighth == 3 else 0.28, 0, drum(66, seed=eighth)
    for eighth in (2, 6, 7.5) if full else (6,):
        yield eighth, 0.16, 0.4, woodblock(note(8 if eighth == 2 else 7))
    if fill:
        for index, eighth in enumerate((5, 5.5, 6, 6.5, 7, 7.5)):
            yield eighth, 0.1 + 0.02 * index, 0.5 - 0.2 * index, drum(150 - 11 * index, 0.25)


def section(score: str, chords: tuple[tuple[int, ...], ...], full: bool) -> Iterator[Part]:
    """Eight bars. The zither has the tune, and the flute takes it over in a full section."""
    if full:
        yield 0, 0.3, -0.2, gong(note(-5), 3)
    for bar, chord in enumerate(chords):
        for start, gain, place, wave in accompaniment(chord, full, fill=bar == len(chords) - 1):
            yield bar * BAR + start, gain, place, wave
    for start, degree, length in melody(score):
        if full:
            yield start, 0.24, 0.15, flute(note(degree), length * EIGHTH + 0.04)
            yield start, 0.12, 0.5, zither(note(degree - 5))
        else:
            yield start, 0.42, 0.2, zither(note(degree), 1.4)


def music() -> Wave:
    """Rendered on a circle, reverberation too, so that the end rings on into the beginning."""
    sections = [(CALL, UNDER_CALL, False), (CALL, UNDER_CALL, True)]
    sections += [(ANSWER, UNDER_ANSWER, False), (ANSWER, UNDER_ANSWER, True)]
    count = round(len(sections) * 8 * BAR * EIGHTH * RATE)
    dry = np.zeros((2, count))
    for index, arguments in enumerate(sections):
        for start, gain, place, wave in section(*arguments):
            span = (round((index * 8 * BAR + start) * EIGHTH * RATE) + np.arange(len(wave))) % count
            dry[:, span] += gain * np.outer(np.sqrt([1 - place, 1 + place]), wave)
    hall = np.array([noise(1.6, 1200, 2.2, side) * envelope(1.6, 0.3, 0.03) for side in (1, 2)])
    wet = np.fft.irfft(np.fft.rfft(dry) * np.fft.rfft(hall, count), count)
    # The file starts in the lull before the first beat, where the encoder's edge matters least.
    return np.roll(dry + 0.3 * wet * dry.std() / wet.std(), RATE // 50, axis=1).T


def save(name: str, peak: float, wave: Wave) -> None:
    path = Path(__file__).parent / f"{name}.ogg"
    with soundfile.SoundFile(path, "w", RATE, wave.ndim, compression_level=0.85) as file:
        # libsndfile's Vorbis encoder overflows its stack on a long block.
        for block in np.array_split(wave * peak / np.abs(wave).max(), len(wave) // RATE + 1):
            file.write(block)


if __name__ == "__main__":
    for name, peak, wave in (
        *effects(),
        *combat.effects(),
        *objectives.effects(),
        *sumo.effects(),
        *terrain.effects(),
        *waves.effects(),
        ("music", 0.7, music()),
    ):
        if any(fnmatch(name, pattern) for pattern in sys.argv[1:] or ["*"]):
            save(name, peak, wave)
