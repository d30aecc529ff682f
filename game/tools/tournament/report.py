"""A tournament's progress, and its win rates with their uncertainty, as data and as tables."""

import math
import sys
import unicodedata
from collections.abc import Iterator
from typing import Any

from game.tools.simulate_report import Report
from game.tools.tournament import Result, Tournament

_Z = 1.96  # for 95% confidence


class Progress:
    """On standard error: one line that changes on a terminal, and otherwise a line for each tenth."""

    def __init__(self, tournament: Tournament, matches: int) -> None:
        self.results: list[Result] = []
        self._tournament = tournament
        self._matches = matches
        self._shown: set[tuple[int, str]] = set()
        self._line_is_open = False

    def add(self, result: Result) -> None:
        self.results.append(result)
        for forfeit in result.forfeits:
            if (forfeit.loser, forfeit.place) in self._shown:
                continue
            self._shown.add((forfeit.loser, forfeit.place))
            self.end_line()
            name = self._tournament.contenders[forfeit.loser].name
            print(f"{name} forfeits a match:\n{forfeit.cause}", file=sys.stderr)
        played, matches = len(self.results), self._matches
        if sys.stderr.isatty():
            print(f"\rPlayed {played} of {matches}. ", end="", file=sys.stderr, flush=True)
            self._line_is_open = True
        elif played * 10 // matches > (played - 1) * 10 // matches:
            print(f"Played {played} of {matches}.", file=sys.stderr)

    def end_line(self) -> None:
        if self._line_is_open:
            print(file=sys.stderr)
        self._line_is_open = False


def wilson_interval(wins: int, matches: int) -> tuple[float, float]:
    """Unlike the usual plus or minus, it is honest about few matches, and about no wins or no losses."""
    middle = (wins + _Z**2 / 2) / (matches + _Z**2)
    spread = _Z * math.sqrt(wins * (matches - wins) / matches + _Z**2 / 4) / (matches + _Z**2)
    return round(max(middle - spread, 0), 3), round(min(middle + spread, 1), 3)


def summarise(tournament: Tournament, results: list[Result]) -> Report:
    """A draw is a win for nobody. A pairing's figures are those of the first of the two."""
    names = [contender.name for contender in tournament.contenders]
    bots = {name: _record(results, index) for index, name in enumerate(names)}
    pairings = {
        " v ".join(names[index] for index in pairing): _record(results, *pairing)
        for pairing in tournament.pairings
        if len(pairing) > 1
    }
    ranked = sorted(((name, bot) for name, bot in bots.items() if bot), key=lambda row: -row[1]["rate"])
    records = {"bot": dict(ranked), "pairing": {name: record for name, record in pairings.items() if record}}
    return {
        "matches": len(results),
        "seed": tournament.seed,
        "draws": sum(result.winner is None for result in results),
        "win_rates": {kind: {name: r["rate"] for name, r in rows.items()} for kind, rows in records.items()},
        "records": records,
    }


def tables(report: Report) -> Iterator[str]:
    records = report["records"]
    width = max(map(_width, ["Pairing", *records["bot"], *records["pairing"]])) + 2
    for kind, rows in records.items():
        if rows:
            yield f"{kind.title():<{width}}  wins  95% between   won  drawn  lost  forfeits  mean score"
            for name, row in rows.items():
                counts = "{won:5} {drawn:6} {lost:5} {forfeits:9} {score:11.1f}".format(**row)
                interval = "{:.0%} and {:.0%}".format(*row["interval"])
                yield f"{name}{' ' * (width - _width(name))}{row['rate']:6.1%} {interval:>12} {counts}"
            yield ""
    yield f"Played: {report['matches']}. Drawn: {report['draws']}."


def _record(results: list[Result], subject: int, *others: int) -> dict[str, Any]:
    """Empty if the subject has had no match with those others."""
    played = [result for result in results if {subject, *others} <= set(result.contenders)]
    if not played:
        return {}
    won, drawn = (sum(result.winner == winner for result in played) for winner in (subject, None))
    return {
        "rate": round(won / len(played), 3),
        "interval": wilson_interval(won, len(played)),
        "won": won,
        "drawn": drawn,
        "lost": len(played) - won - drawn,
        "forfeits": sum(forfeit.loser == subject for result in played for forfeit in result.forfeits),
        "score": round(sum(result.scores.get(subject, 0) for result in played) / len(played), 2),
    }


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
