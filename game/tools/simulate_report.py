"""The win rates in the outcomes of simulated matches, as data and as tables."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from game.tools.simulate import Experiment, Outcome

Report = dict[str, Any]


def summarise(experiment: Experiment, outcomes: list[Outcome]) -> Report:
    """A draw is a win for nobody. A pairing is the share of meetings in which the first finished ahead."""
    entrants = [entrant for outcome in outcomes for entrant in outcome.entrants]
    meetings = (
        (
            f"{one.character} v {other.character}",
            (1 + (one.score > other.score) - (one.score < other.score)) / 2,
        )
        for outcome in outcomes
        for one, other in itertools.permutations(outcome.entrants, 2)
        if one.side != other.side and one.character < other.character
    )
    seconds = sorted(outcome.seconds for outcome in outcomes)
    report: Report = {
        "matches": len(outcomes),
        "seed": experiment.seed,
        "draws": sum(not (each.wave or any(entrant.won for entrant in each.entrants)) for each in outcomes),
        "longest_still": max(outcome.longest_still for outcome in outcomes),
        "win_rates": {
            "character": _means((entrant.character, entrant.won) for entrant in entrants),
            "pairing": _means(meetings),
            "side": _means((str(entrant.side), entrant.won) for entrant in entrants),
        },
        "knock_outs": _means((entrant.character, entrant.knock_outs) for entrant in entrants),
        "duel_seconds" if experiment.duel else "match_seconds": {
            "mean": round(statistics.mean(seconds), 1),
            "median": round(statistics.median(seconds), 1),
            "tenth": round(seconds[len(seconds) // 10], 1),
            "ninetieth": round(seconds[len(seconds) * 9 // 10], 1),
        },
    }
    if all(waves := [outcome.wave for outcome in outcomes]):
        report["waves"] = {
            "mean": round(statistics.fmean(waves), 1),
            "lowest": min(waves),
            "highest": max(waves),
            "character": _means(
                (e.character, outcome.wave) for outcome in outcomes for e in outcome.entrants
            ),
        }
    if challengers := [entrant for entrant in entrants if entrant.is_challenger]:
        report["win_rates"]["challenger"] = {
            "all": round(statistics.fmean(entrant.won for entrant in challengers), 3),
            "character": _means((entrant.character, entrant.won) for entrant in challengers),
        }
    return report


def tables(report: Report) -> Iterator[str]:
    rates, challenger = report["win_rates"], report["win_rates"].get("challenger")
    width = max(map(len, [*rates["character"], *rates["pairing"], "Challenger"])) + 2
    yield f"{'Character':<{width}}  wins  knock-outs a match"
    for name, rate in rates["character"].items():
        yield f"{name:<{width}}{rate:6.1%}  {report['knock_outs'][name]:.1f}"
    sections = [("Pairing", "the first is ahead", rates["pairing"]), ("Side", "wins", rates["side"])]
    if challenger:
        sections.append(("Challenger", "wins", challenger["character"] | {"in all": challenger["all"]}))
    for title, meaning, shares in sections:
        if shares:
            yield f"\n{title:<{width}}  {meaning}"
            yield from (f"{name:<{width}}{share:6.1%}" for name, share in shares.items())
    if waves := report.get("waves"):
        yield f"\n{'Character':<{width}}  wave reached"
        yield from (f"{name:<{width}}{wave:6.1f}" for name, wave in waves["character"].items())
        yield "\nThe party reaches wave {mean} on average, and between {lowest} and {highest}.".format(
            **waves
        )
    kind = "duel" if "duel_seconds" in report else "match"
    length = "{mean} s on average, median {median} s, four in five within {tenth}-{ninetieth} s"
    yield f"\nA {kind} lasts {length.format(**report[kind + '_seconds'])}."
    yield f"No bot stayed in one place for more than {report['longest_still']:.1f} s."
    yield f"Played: {report['matches']}. Drawn: {report['draws']}."


def _means(samples: Iterable[tuple[str, float]]) -> dict[str, float]:
    groups = defaultdict(list)
    for key, value in samples:
        groups[key].append(value)
    return {key: round(statistics.fmean(values), 3) for key, values in sorted(groups.items())}
