"""Reads punctuation as it was meant, where an input method or a word processor has changed it.

A Chinese input method types full-width signs and digits and curly quotes, which look much like the plain
ones. None of them is valid TOML outside a string or a comment, so reading them as plain changes the
meaning of no valid file.
"""

import re

_PLAIN = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # the full-width copy of ASCII
    | dict(zip(map(ord, "。、【】“”‘’−\u3000\u00a0"), map(ord, ".,[]\"\"''-  "), strict=True))
    | dict.fromkeys(map(ord, "\u200b\u2060\ufeff"))  # invisible, and brought along by pasting
)
# A string that is valid as it stands is tried first, so curly quotes inside it stay what they are.
_TOML_PART = re.compile(
    r"""
    (?P<valid> "{3} (?: \\. | [^\\] )*? (?: "{3,5} | \\?\Z ) | '{3} .*? (?: '{3,5} | \Z )
             | " (?: \\[^\n] | [^"\\\n] )* " | ' [^'\n]* ' )
    | (?P<comment> [#＃] [^\n]* )
    | (?P<curly> ["“”＂] [^"“”＂\n]* ["“”＂] | ['‘’＇] [^'‘’＇\n]* ['‘’＇] )
    | (?P<bare> [^"“”＂'‘’＇#＃]+ | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_BOOLEAN = re.compile(r"=[ \t]*(true|false)\b", re.IGNORECASE)


def plain(text: str) -> str:
    """For a key, a number, a tile or an address, but never for a name, in which such signs are meant."""
    return text.translate(_PLAIN)


def plain_toml(text: str) -> str:
    """Leaves alone what is inside strings and comments, and keeps every line where it is."""
    return _TOML_PART.sub(_plain_part, text)


def _plain_part(part: re.Match[str]) -> str:
    text = part[0]
    match part.lastgroup:
        case "comment":
            return "#" + text[1:]
        case "curly":
            return plain(text[0]) + text[1:-1] + plain(text[-1])
        case "bare":
            return _BOOLEAN.sub(lambda value: value[0].lower(), plain(text))
    return text
