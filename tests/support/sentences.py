"""Finds in the source every sentence that a player can be told by a server or by `net`."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
HOLE = "\0"  # stands for each field of an f-string

_SOURCES = "net/**/*.py", "game/server/**/*.py", "game/client/native.py", "game/client/invite.py"
# These speak to the operator, but for what they pass to `close` or `Notice`.
_OPERATORS = re.compile(r"game/server/(access/ban_(file|text|ledger)|operations/(?!drain))")
_TO_PLAYERS = re.compile(r"(.*\.)?(close|Notice)")
_TO_PROGRAMMERS = re.compile(r"log\.\w+|warnings\.warn|\w+Error|MessageTooLarge|QueueFull")
_SENTENCE = re.compile(rf"[A-Z/{HOLE}].* .*[.?!]")


def sentences_for_players():
    """Each with the file that it is in."""
    found = {}
    for path in (path for pattern in _SOURCES for path in sorted(ROOT.glob(pattern))):
        name = path.relative_to(ROOT).as_posix()
        found |= dict.fromkeys(
            sentences_in(path.read_text(encoding="utf-8"), not _OPERATORS.match(name)), name
        )
    return found


def sentences_in(source, wanted=True):
    return [text for text in _texts(ast.parse(source), wanted) if _SENTENCE.fullmatch(text)]


def is_covered(sentence, templates):
    """Whether some template has all the words of `sentence`, in their order."""
    pattern = ".*".join(map(re.escape, sentence.split(HOLE)))
    return any(re.fullmatch(pattern, template) for template in templates)


def _texts(node, wanted):
    match node:
        case ast.Expr(ast.Constant()):  # a docstring
            return
        case ast.Call(function) if _TO_PROGRAMMERS.fullmatch(ast.unparse(function)):
            return
        case ast.Call(function) if _TO_PLAYERS.fullmatch(ast.unparse(function)):
            wanted = True
        case ast.Constant(str()) | ast.JoinedStr():
            yield from _spellings(node) if wanted else ()
            return
    for child in ast.iter_child_nodes(node):
        yield from _texts(child, wanted)


def _spellings(node):
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.FormattedValue(value):
            return _spellings(value)
        case ast.IfExp(_, one, other):
            return _spellings(one) + _spellings(other)
        case ast.JoinedStr(parts):
            texts = [""]
            for part in parts:
                texts = [text + more for text in texts for more in _spellings(part)]
            return texts
    return [HOLE]
