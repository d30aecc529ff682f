"""A user's bot: a Python file with a function `act(player)`.

Such a file is code, so it runs only where its user has named it. No message carries one, or names one.
"""

import contextlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, ModuleType

from game.client.player import Player
from game.common.files import FileError
from game.common.text import NAME_LIMIT, clean
from game.sim.facts import ACTIVE_PHASES

_MOST_BYTES = 2**20
_MODULE = "brawl_bot"  # not the file's own name, which may be that of a library, such as random.py
_NO_ACT = "has no function act(player), which is what a bot is"


@dataclass(frozen=True, slots=True)
class BotFile:
    path: Path
    source: bytes  # read once, so that editing the file does not change a tournament under way

    @classmethod
    def read(cls, path: Path) -> "BotFile":
        """Checks what can be checked without running it. Raises FileError."""
        try:
            with path.open("rb") as file:
                bot = cls(path.absolute(), file.read(_MOST_BYTES + 1))
        except OSError as error:
            raise FileError(path, f"cannot be read ({error.strerror})") from None
        if len(bot.source) > _MOST_BYTES:
            raise FileError(path, "is larger than 1 MiB; keep a bot's data in a file of its own")
        if b"\0" in bot.source:
            raise FileError(path, "is not Python text; save it as UTF-8")
        try:
            names = bot.compile().co_names
        except SyntaxError as error:
            raise FileError(path, error.msg, error.lineno, error.offset) from None
        if "act" not in names and b"import *" not in bot.source:
            raise FileError(path, _NO_ACT)
        return bot

    @property
    def name(self) -> str:
        return clean(self.path.stem, NAME_LIMIT) or "Bot"

    def compile(self) -> CodeType:
        return compile(self.source, self.path, "exec", dont_inherit=True)


class ScriptedBot:
    """One run of a bot's file. It shares no variable with any other, nor do the modules beside the file."""

    def __init__(self, file: BotFile) -> None:
        """Runs the file, and so raises whatever that does, or FileError if it is not a bot."""
        module = ModuleType(_MODULE)
        module.__file__ = str(file.path)
        self._folder = file.path.parent
        self._modules = {_MODULE: module}
        with self._own_imports():
            exec(file.compile(), module.__dict__)
        self._act: Callable[[Player], object] = getattr(module, "act", None)  # type: ignore[assignment]
        self.character: str | None = getattr(module, "CHARACTER", None)
        try:
            inspect.signature(self._act).bind("player")
        except TypeError:
            raise FileError(file.path, _NO_ACT) from None
        if inspect.iscoroutinefunction(self._act) or inspect.isgeneratorfunction(self._act):
            raise FileError(file.path, "act must be a plain function, without async or yield")
        if not isinstance(self.character, str | None):
            raise FileError(file.path, 'CHARACTER must be a name in quotes, such as "ninja"')

    def play(self, player: Player) -> None:
        """One frame. The bot is asked only while it can do something."""
        if not (me := player.me) or player.world.phase not in ACTIVE_PHASES:
            return
        if me.alive:
            with self._own_imports():
                self._act(player)
        else:
            player.respawn()

    @contextlib.contextmanager
    def _own_imports(self) -> Iterator[None]:
        """Two bots may each have a helpers.py, so theirs are in `sys.modules` only while they run."""
        sys.path.append(folder := str(self._folder))
        sys.modules.update(self._modules)
        count = len(sys.modules)
        try:
            yield
        finally:
            sys.path.remove(folder)
            if len(sys.modules) > count:
                self._modules |= {n: m for n, m in list(sys.modules.items())[count:] if self._is_beside(n)}
            for name in self._modules:
                sys.modules.pop(name, None)

    def _is_beside(self, name: str) -> bool:
        top = name.partition(".")[0]
        spec = getattr(sys.modules.get(top), "__spec__", None)
        places = spec.submodule_search_locations or [spec.origin or ""] if spec else ()
        return top not in ("game", "net") and any(Path(place).parent == self._folder for place in places)


def traceback_of(error: BaseException) -> str:
    """From the bot's own code on."""
    trace = own = error.__traceback__
    while trace:
        own = trace.tb_next if trace.tb_frame.f_code.co_filename == __file__ else own
        trace = trace.tb_next
    return "".join(traceback.format_exception(type(error), error, own)).rstrip()
