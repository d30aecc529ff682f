"""Shares a tournament among processes. Users' code runs only in those, so whatever it does costs one match.

A pool would not do: when one of its processes dies, it fails every job and cannot say which was to blame.
"""

import contextlib
import os
import re
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Generator, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple

from game.tools.simulate import setups
from game.tools.tournament import Forfeit, Result, Tournament, play, try_out
from game.tools.watchdog import Watchdog

MOST_STALLS = 3  # after which a bot forfeits the rest of its matches, since each stall takes seconds
_STALL = "stall"
_NOBODY = -1
_TRY_OUT = -1  # in place of a match's number


class CannotPlay(Exception):
    """The tournament cannot be held, or cannot go on."""


class _Job(NamedTuple):
    """A file wins by its rival's forfeit only if it can play the match itself, so that is tried next."""

    number: int
    forfeit: Forfeit | None = None  # of the rival, in the first attempt


class _Worker:
    def __init__(self, tournament: Tournament, report: Path) -> None:
        context = get_context("spawn")  # as on Windows and macOS, so that bots behave alike everywhere
        self.job = _Job(_TRY_OUT)
        self.pipe, theirs = context.Pipe()
        self._report = report
        self._turn = context.RawValue("i", _NOBODY)
        self._process = context.Process(target=_work, args=(tournament, theirs, self._turn, report))
        self._process.start()
        theirs.close()

    def begin(self, job: _Job) -> None:
        self.job = job
        with contextlib.suppress(OSError):  # its death is noticed in `outcome`
            self.pipe.send(job)

    def outcome(self) -> Result | Forfeit | None:
        """A Forfeit means that the process has ended, or that a file has failed its try-out."""
        while not self.pipe.poll(0.25):  # in short waits, or Windows would not notice Ctrl-C
            pass
        with contextlib.suppress(EOFError, OSError):
            answer: Result | Forfeit | None = self.pipe.recv()
            return answer
        self._process.join()
        if self._turn.value == _NOBODY:
            raise CannotPlay(f"A match's process has ended, with the exit code {self._process.exitcode}.")
        report = self._report.read_text("ascii")
        # Of all the threads, the one that runs the bot, from its innermost call out to where it was called.
        stack = re.search(r'((?:  File .*\n)+?)  File ".*bot_file\.py"', report)
        where = "".join(reversed(stack[1].splitlines(keepends=True))) if stack else ""
        if report.startswith("Timeout"):
            advice = (
                "It did not return in time. act(player) is called in every frame, and must not loop or wait."
            )
            return Forfeit(self._turn.value, where + advice, _STALL)
        return Forfeit(self._turn.value, f"{where}It ended its process (exit code {self._process.exitcode}).")

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def run(tournament: Tournament, matches: int, processes: int) -> Generator[Result, None, None]:
    """In the order in which they end. Raises CannotPlay."""
    setups.cache_clear()  # a file may have changed since the last run
    setups(tournament.mode, tournament.arena)  # a bad file is reported once, from here
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:

        def hire() -> _Worker:
            worker = _Worker(tournament, Path(folder) / str(len(hired)))
            stack.callback(worker.close)
            hired.append(worker)
            return worker

        hired: list[_Worker] = []
        idle, busy, stalls = [hire()], dict[Any, _Worker](), Counter[int]()
        idle[0].begin(_Job(_TRY_OUT))
        if isinstance(unfit := idle[0].outcome(), Forfeit):
            raise CannotPlay(f"{tournament.contenders[unfit.loser].name} cannot be loaded:\n{unfit.cause}")
        waiting = [_Job(number) for number in reversed(range(matches))]

        def settle(job: _Job, result: Result) -> Iterator[Result]:
            if job.forfeit:
                yield tournament.forfeited(job.number, job.forfeit, *result.forfeits)
            elif result.forfeits and tournament.is_file(result.winner):
                waiting.append(_Job(job.number, *result.forfeits))
            else:
                yield result

        while waiting or busy:
            while waiting and len(busy) < processes:
                number, earlier = job = waiting.pop()
                playing = (i for i in tournament.pairing(number) if not (earlier and earlier.loser == i))
                if out := [index for index in playing if stalls[index] >= MOST_STALLS]:
                    cause = f"It has stalled {MOST_STALLS} times, so it loses the rest of its matches."
                    yield from settle(job, tournament.forfeited(number, Forfeit(out[0], cause, "withdrawn")))
                else:
                    worker = idle.pop() if idle else hire()
                    worker.begin(job)
                    busy[worker.pipe] = worker
            for worker in map(busy.pop, wait(list(busy), 0.25) if busy else ()):
                if isinstance(outcome := worker.outcome(), Forfeit):
                    worker.close()
                    stalls[outcome.loser] += outcome.place == _STALL
                    yield from settle(worker.job, tournament.forfeited(worker.job.number, outcome))
                elif outcome:
                    idle.append(worker)
                    yield from settle(worker.job, outcome)


def _work(tournament: Tournament, pipe: Connection, whose_turn: Any, report: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is left to the parent, which then ends this one
    os.dup2(2, 1)  # what bots print must not come between the table and its JSON
    sys.stdout = sys.stderr
    watchdog = Watchdog(report.open("w"))

    def turn(index: int | None, seconds: float) -> None:
        whose_turn.value = _NOBODY if index is None else index
        watchdog.allow(seconds)

    with contextlib.suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            number, forfeit = pipe.recv()
            idle = forfeit.loser if forfeit else None
            outcome = (
                try_out(tournament, turn) if number == _TRY_OUT else play(tournament, number, turn, idle)
            )
            whose_turn.value = _NOBODY
            watchdog.rest()
            pipe.send(outcome)
