"""A round robin between users' bots and the built-in levels.

Each match depends only on the tournament and on its own number, so the result is the same however the matches
are shared among processes.
"""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from game.bots import Level
from game.client.bot_file import BotFile, ScriptedBot, traceback_of
from game.client.player import Player
from game.common.files import FileError, suggest
from game.common.text import clean
from game.sim.modes import MODES
from game.sim.rules import Rules
from game.tools.sandbox import Sandbox
from game.tools.sandbox.arguments import character_in
from game.tools.simulate import setups
from game.tools.watchdog import LOADING, PATIENCE

_TEAM_MATCH = 6  # fighters
_NONE_OF_THEM = -1  # as the winner: the enemies have won a cooperative match, or all have forfeited

Turn = Callable[[int | None, float], None]  # is told whose code runs next, if anyone's, and its time limit


class Contender(NamedTuple):
    name: str
    bot: BotFile | Level


class Forfeit(NamedTuple):
    loser: int  # an index of the contenders
    cause: str
    place: str = ""  # equal for two that have one cause, though their messages may differ


class Result(NamedTuple):
    contenders: tuple[int, ...]
    winner: int | None  # None for a draw
    scores: dict[int, int]  # each contender's best
    forfeits: tuple[Forfeit, ...] = ()


@dataclass(frozen=True, slots=True)
class Tournament:
    contenders: tuple[Contender, ...]
    mode: str = "deathmatch"
    arena: str = ""
    seed: int = 1
    fighters: int | None = None
    duel: bool = False
    character: str = ""  # for those that name none
    patience: float = PATIENCE

    @property
    def pairings(self) -> list[tuple[int, ...]]:
        """In a cooperative mode, each contender faces the enemies by itself."""
        rules, _ = setups(self.mode, self.arena)[0]
        size = 1 if MODES[rules.goal].cooperative else 2
        return list(itertools.combinations(range(len(self.contenders)), size))

    def pairing(self, number: int) -> tuple[int, ...]:
        """Those of a match. They change places each time that they meet."""
        lap, index = divmod(number, len(self.pairings))
        return self.pairings[index][:: -1 if lap % 2 else 1]

    def forfeited(self, number: int, *forfeits: Forfeit) -> Result:
        pairing, losers = self.pairing(number), {forfeit.loser for forfeit in forfeits}
        winner = next((other for other in pairing if other not in losers), _NONE_OF_THEM)
        return Result(pairing, winner, {}, forfeits)

    def is_file(self, index: int | None) -> bool:
        return index is not None and index >= 0 and isinstance(self.contenders[index].bot, BotFile)


def contenders_named(words: Sequence[str]) -> tuple[Contender, ...]:
    """Each word is a level or a file. One that is alone meets all the levels. Raises FileError."""
    bots = [_bot_named(word) for word in words]
    bots += [level for level in Level if level not in bots] if len(bots) == 1 else []
    short = [str(bot) if isinstance(bot, Level) else clean(bot.path.stem) for bot in bots]
    names: list[str] = []
    for name, word, bot in itertools.zip_longest(short, words, bots):
        name = clean(word) if isinstance(bot, BotFile) and (short.count(name) > 1 or not name) else name
        numbered = (f"{name} ({count})" if count > 1 else name for count in itertools.count(1))
        names.append(next(each for each in numbered if each not in names))
    return tuple(map(Contender, names, bots))


def _bot_named(word: str) -> BotFile | Level:
    if word.lower() in set(Level):
        return Level(word.lower())
    if word.isalpha() and not Path(word).exists():
        known = [*map(str, Level), *(path.name for path in Path().glob(f"{word}.py"))]
        raise FileError(word, f"no such file, and no built-in level; {suggest(word, known)}")
    return BotFile.read(Path(word))


def try_out(tournament: Tournament, turn: Turn) -> Forfeit | None:
    """Runs each file once, so that one which cannot play at all is reported before any match."""
    rules, _ = setups(tournament.mode, tournament.arena)[0]
    for index, (_, bot) in enumerate(tournament.contenders):
        if isinstance(bot, BotFile):
            turn(index, LOADING * tournament.patience)
            try:
                _load(bot, rules)
            except BaseException as error:
                return _forfeit(index, error)
    return None


def play(tournament: Tournament, number: int, turn: Turn, idle: int | None = None) -> Result:
    """The first file to fail ends the match. The fighters of the contender `idle` only stand there."""
    dice, pairing = random.Random(f"{tournament.seed} {number}"), tournament.pairing(number)
    rules, arena = dice.choice(setups(tournament.mode, tournament.arena))
    box = Sandbox(rules, arena, seed=dice.getrandbits(64), duel=tournament.duel)
    random.seed(dice.getrandbits(64))  # for the bots that use it
    fighters = tournament.fighters or (_TEAM_MATCH if rules.teams and not tournament.duel else 2)
    owners: dict[str, int] = {}
    scripts: list[tuple[int, ScriptedBot, Player]] = []
    # Teams are filled in turn, so each contender gets one.
    for index in itertools.islice(itertools.cycle(pairing), fighters):
        bot, drawn = tournament.contenders[index].bot, dice.choice(rules.playable).name
        character = tournament.character or (drawn if rules.has_characters else None)
        if isinstance(bot, Level):
            owners[box.add_bot(bot, character)] = index
            continue
        if index == idle:
            owners[_name_of(box.join(bot.name, character=character))] = index
            continue
        turn(index, LOADING * tournament.patience)
        try:
            script = _load(bot, rules)
        except BaseException as error:
            return tournament.forfeited(number, _forfeit(index, error))
        player = box.join(bot.name, character=script.character or character)
        owners[_name_of(player)] = index
        scripts.append((index, script, player))
    while not box.finished:
        for index, script, player in scripts:
            turn(index, tournament.patience)
            try:
                script.play(player)
            except BaseException as error:  # sys.exit too
                return tournament.forfeited(number, _forfeit(index, error))
            if not player.me:
                return tournament.forfeited(number, Forfeit(index, "It left the match."))
        turn(None, tournament.patience)
        box.step()
    world = box.match.world
    winners = (owners[f.name] for f in world.contestants if f.side == world.winner)
    by_side = world.mode.scores(world)
    ranked = sorted((by_side.get(f.side, 0), owners[f.name]) for f in world.contestants)
    scores = {index: score for score, index in ranked}
    return Result(pairing, next(winners, _NONE_OF_THEM) if world.winner else None, scores)


def _name_of(player: Player) -> str:
    assert player.me
    return player.me.name


def _load(file: BotFile, rules: Rules) -> ScriptedBot:
    script = ScriptedBot(file)
    try:
        character_in(rules, script.character)
    except ValueError as error:
        raise FileError(file.path, str(error)) from None
    return script


def _forfeit(loser: int, error: BaseException) -> Forfeit:
    cause = str(error) if type(error) is FileError else traceback_of(error)
    frames = [line for line in cause.splitlines() if line.startswith("  File ")]
    return Forfeit(loser, cause, f"{type(error).__name__} {frames[-1:]}")
