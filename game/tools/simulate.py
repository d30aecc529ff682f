"""Seeded matches between bots, as fast as the processor allows.

Each match depends only on the experiment and on its own number, so the result is the same however the matches
are shared among processes.
"""

import functools
import itertools
import random
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from typing import NamedTuple

from game.bots import Level
from game.sim import facts
from game.sim.catalogue import MatchSetup, Rotation, load_rules, usual_arenas
from game.sim.fighter import Fighter
from game.sim.rules import Rules
from game.tools.sandbox import Sandbox
from game.tools.simulate_scripts import SCRIPTS, Script
from game.tools.simulate_stillness import Stillness

_ATTACKS = facts.Used, facts.Attacked
_LEAST_SHARE = 8  # matches that are worth starting a process for


@dataclass(frozen=True, slots=True)
class Experiment:
    """The challenger is one fighter, or one team, that plays differently from the rest."""

    mode: str = "deathmatch"
    arena: str = ""
    seed: int = 1
    fighters: int = 6
    level: Level = Level.HARD
    duel: bool = False  # two fighters, until the first knock-out
    challenger: str = ""  # a level or a script
    denied: tuple[str, ...] = ()  # moves that the challenger does without
    character: str = ""  # the challenger's

    @property
    def has_challenger(self) -> bool:
        return bool(self.challenger or self.denied or self.character)


class Entrant(NamedTuple):
    character: str
    side: int  # its team, or else its place in the order of entry, from 1
    is_challenger: bool
    score: int  # of its side
    knock_outs: int
    won: bool


class Outcome(NamedTuple):
    entrants: list[Entrant]
    seconds: float  # from the first attack to the end
    wave: int = 0  # that a cooperative match reached
    longest_still: float = 0  # seconds for which a bot stayed in one place


def run(experiment: Experiment, matches: int, processes: int = 1) -> Iterator[Outcome]:
    setups.cache_clear()  # a file may have changed since the last run
    setups(experiment.mode, experiment.arena)  # a bad file is reported once, from here
    play_one = functools.partial(play, experiment)
    processes = min(processes, matches // (_LEAST_SHARE if experiment.duel else 1))
    if processes < 2:
        yield from map(play_one, range(matches))
        return
    # Ctrl+C is left to this process, which then ends the others.
    pool = ProcessPoolExecutor(
        processes, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    try:
        yield from pool.map(play_one, range(matches), chunksize=_LEAST_SHARE if experiment.duel else 1)
    finally:
        pool.shutdown(cancel_futures=True)


@functools.lru_cache(maxsize=1)
def setups(mode: str, arena: str) -> list[MatchSetup]:
    """Each arena once."""
    count = 1 if arena else len(usual_arenas(load_rules(mode)))
    return list(itertools.islice(Rotation([mode], [arena] if arena else []), count))


def play(experiment: Experiment, number: int) -> Outcome:
    dice = random.Random(f"{experiment.seed} {number}")
    setup = dice.choice(setups(experiment.mode, experiment.arena))
    box = Sandbox(*setup, bot_level=experiment.level, seed=dice.getrandbits(64), duel=experiment.duel)
    match, world = box.match, box.match.world
    characters = _line_up(experiment, setup[0], number, dice)
    # Teams are filled in turn, so every other seat is on one team.
    sides = 1 if world.mode.cooperative else 2 if world.rules.teams else len(characters)
    challenging_seat = dice.randrange(sides) if experiment.has_challenger else -1
    challengers: list[Fighter] = []
    scripts: list[Script] = []
    for seat, character in enumerate(characters):
        if seat % sides != challenging_seat:
            box.bots.enter(character)
        elif style := SCRIPTS.get(experiment.challenger):
            challengers.append(match.roster.enter("Script", character=experiment.character or character))
            scripts.append(Script(match, challengers[-1], style, dice))
        else:
            level = Level(experiment.challenger or experiment.level)
            challengers.append(box.bots.enter(experiment.character or character, level, experiment.denied))
    match.roster.start_round()  # or whoever entered later would start further out, to be clear of the others
    stillness = Stillness(match)
    while not box.finished:
        for script in scripts:
            script.act()
        box.step()
        stillness.look()
    match.abandon()
    fighters, scores = world.contestants, world.mode.scores(world)
    if experiment.duel:
        scores = {fighter.side: int(fighter.hp > 0) for fighter in fighters}
    entrants = [
        Entrant(
            f.character.name, f.side, f in challengers, scores.get(f.side, 0), f.kills, f.side == world.winner
        )
        for f in fighters
    ]
    attacks = (fact.at for _, news in match.tape for fact in news if type(fact) in _ATTACKS)
    return Outcome(entrants, (match.now - next(attacks, 0)) / 1000, world.mode.wave, stillness.longest)


def _line_up(experiment: Experiment, rules: Rules, number: int, dice: random.Random) -> list[str]:
    """Duels go through every pairing in turn, and teams through every way to share the characters out.

    Any other match has each character as evenly as it can.
    """
    names, size = [character.name for character in rules.playable], experiment.fighters
    if experiment.duel:
        pairings = list(itertools.permutations(names, 2)) or [(names[0], names[0])]
        return list(pairings[(number + experiment.seed) % len(pairings)])
    if rules.teams and size == len(names) and not size % 2:
        teams = list(itertools.combinations(names, size // 2))
        turn = (number + experiment.seed) // 2 % (len(teams) // 2)
        first, second = teams[turn], teams[-1 - turn]
        if (number + experiment.seed) % 2:  # the next match has the sides changed over
            first, second = second, first
        return [name for pair in zip(first, second, strict=True) for name in pair]
    dice.shuffle(names)
    return list(itertools.islice(itertools.cycle(names), size))
