"""Finds messages in a stream that has no lengths, where replies run together and are cut anywhere."""

import re

from net import ProtocolError

NAME = re.compile(rb"[A-Z][a-z]{1,14}\|")
_LONGEST_NAME = 16
_END = re.compile(rb"=|(?=%s)" % NAME.pattern)
# With this many commas, a message has all that is wanted of it. Die and List have no such sign.
_WHOLE = re.compile(rb"(?:Enter|Move)\|(?:[^,]*,){4}|Attack\|(?:[^,]*,){2}|Leave\|[^,]*,")


class Splitter:
    """A message ends at `=`, at the next name, or once it has its fields.

    After a pause, which is fed as an empty read, an unfinished message is passed on as it is. It is
    kept too, and passed on again if more of it comes.
    """

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._rest = b""
        self._guess = b""  # what was passed on of `_rest`
        self._terminated = False  # a List has ended in `=`, so nothing need be guessed

    def frame(self, payload: bytes) -> bytes:
        return payload

    def feed(self, data: bytes) -> list[bytes]:
        text, position, found = self._rest + data, 0, []
        while name := NAME.search(text, position):
            end = _END.search(text, name.end())
            if not (end or self._terminated):
                end = _WHOLE.match(text, name.start())
            if not end:
                break
            message, position = text[name.start() : end.end()], end.end()
            self._terminated |= message.startswith(b"List|") and message.endswith(b"=")
            if message != self._guess:
                found.append(message)
            self._guess = b""
        self._rest = text[name.start() :] if name else text[position:][-_LONGEST_NAME:]
        if len(self._rest) > self._limit:
            raise ProtocolError(f"a message is longer than {self._limit:,} bytes")
        # An Enter that is not whole has its place cut short, and its fighter must not come in twice.
        if name and name[0] != b"Enter|" and not (data or self._terminated) and self._rest != self._guess:
            self._guess = self._rest
            found.append(self._guess)
        return found
