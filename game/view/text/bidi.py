"""The order of text that mixes directions: UAX 9 for one cleaned line, which has no control characters."""

import re
import unicodedata

# One letter for each class, so that the rules can be patterns. Any other class is neutral: N.
_CLASSES = {"L": "L", "R": "R", "AL": "A", "EN": "1", "AN": "2", "ES": "+", "ET": "%", "CS": ",", "NSM": "M"}
_BRACKETS = {")": "(", "]": "[", "}": "{"}


def levels(line: str) -> list[int]:
    """Each character's embedding level, which is odd where the text runs from right to left."""
    kinds = "".join(_CLASSES.get(unicodedata.bidirectional(character), "N") for character in line)
    if not re.search("[RA2]", kinds):
        return [0] * len(line)
    base = "R" if re.match("[^L]*[RA]", kinds) else "L"
    kinds = _resolve_numbers(base + kinds)
    sides = _resolve_brackets(" " + line, re.sub("[12]", "R", kinds), base)
    sides = re.sub(r"(?<=([LR]))N+(?=\1)", lambda run: run[1] * len(run[0]), sides + base).replace("N", base)
    level = {"L": 2 if base == "R" else 0, "R": 1}
    return [2 if kind in "12" else level[side] for kind, side in zip(kinds, sides, strict=False)][1:]


def is_right_to_left(line: str) -> bool:
    return min(levels(line), default=0) == 1


def visual_order(run_levels: list[int]) -> list[int]:
    """The indices of runs with these levels, from left to right."""
    order = list(range(len(run_levels)))
    for level in (2, 1):
        for span in re.finditer("x+", "".join("x" if each >= level else " " for each in run_levels)):
            order[span.start() : span.end()] = reversed(order[span.start() : span.end()])
    return order


def _resolve_numbers(kinds: str) -> str:
    """Rules W1 to W7."""
    kinds = re.sub("(.)M+", lambda run: run[1] * len(run[0]), kinds)
    kinds = re.sub("A[^LR]*", lambda run: run[0].replace("1", "2").replace("A", "R"), kinds)
    kinds = re.sub("(?<=2),(?=2)", "2", re.sub("(?<=1)[+,](?=1)", "1", kinds))
    kinds = re.sub("[1%]+", lambda run: "1" * len(run[0]) if "1" in run[0] else run[0], kinds)
    return re.sub("L[^R]*", lambda run: run[0].replace("1", "L"), re.sub("[+,%]", "N", kinds))


def _resolve_brackets(line: str, kinds: str, base: str) -> str:
    """Rule N0: both brackets of a pair go the same way."""
    opened: list[int] = []
    pairs = []
    for index, character in enumerate(line):
        if character in _BRACKETS.values():
            opened.append(index)
        elif matching := [start for start in opened if line[start] == _BRACKETS.get(character)]:
            pairs.append((matching[-1], index))
            del opened[opened.index(matching[-1]) :]
    for start, end in sorted(pairs):
        if inside := kinds[start:end].replace("N", ""):
            side = base if base in inside else kinds[:start].rstrip("N")[-1]
            kinds = kinds[:start] + side + kinds[start + 1 : end] + side + kinds[end + 1 :]
    return kinds
