"""The file in which a client remembers servers."""

import os
import re
from pathlib import Path
from urllib.parse import quote

from net.errors import Failure, Reason
from net.files import locked, save_atomically

_VERSION = "version 1"
_ENTRY = re.compile(r"(?P<server>\S+:\d+)(?: (?P<fingerprint>.*))?")
_FINGERPRINT = re.compile(r"[0-9a-f]{64}|system")
_START_OF_A_LINE = re.compile(r"version|\[[^\s\]]*\]?:?|[^\s:]*:?")  # cut off before it named a server


class KnownHosts:
    """A text file of `host:port fingerprint` lines, of which the last for a server counts.

    It is read at each use, so processes can share it and people can edit it. Every method raises Failure.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def default(cls, wire_name: str) -> "KnownHosts":
        """The file that NET_KNOWN_HOSTS names, or else one in the user's data folder for this wire."""
        if named := os.environ.get("NET_KNOWN_HOSTS"):
            return cls(Path(named))
        import platformdirs  # slow to import, and many programs choose their own file

        return cls(platformdirs.user_data_path(quote(wire_name, ""), appauthor=False) / "known_hosts.txt")

    def get(self, server: str) -> str | None:
        """A damaged line stops only the server that it names. One that names none could be for any."""
        found, damaged = None, 0
        lines = _lines_of(self._read())
        for number, line in enumerate(lines, 1):
            if not line or line == _VERSION or line.startswith("#"):
                continue
            if entry := _ENTRY.fullmatch(line):
                if entry["server"] == server.lower():
                    found = entry["fingerprint"] or ""
                    damaged = 0 if _FINGERPRINT.fullmatch(found) else number
            elif number < len(lines) or not _START_OF_A_LINE.fullmatch(line):
                raise self._damaged(number)
        if damaged:
            raise self._damaged(damaged)
        return found

    def remember(self, server: str, fingerprint: str, replace: bool = True) -> str:
        """Returns what is remembered afterwards. Without `replace`, that may be another process's entry."""
        try:
            with locked(self.path):
                if not replace and (remembered := self.get(server)):
                    return remembered
                self._add(server, fingerprint)
                return fingerprint
        except Failure:
            raise
        except OSError as error:
            sentence = f"{self.path} cannot be written ({error.strerror}); mend that and try again."
            raise Failure(Reason.STORAGE, sentence) from error

    def _add(self, server: str, fingerprint: str) -> None:
        text = self._read()
        newline = "\r\n" if "\r\n" in text else "\n"
        if _START_OF_A_LINE.fullmatch(last := _lines_of(text)[-1]) and not last.startswith("#"):
            text = text[: max(text.rfind("\n"), text.rfind("\r")) + 1]
        else:
            text += newline
        text = text or _VERSION + newline
        save_atomically(self.path, f"{text}{server} {fingerprint}{newline}".encode())

    def _read(self) -> str:
        try:
            return self.path.read_bytes().decode("utf-8-sig")
        except FileNotFoundError:
            return ""
        except UnicodeDecodeError as error:
            raise Failure(Reason.STORAGE, f"{self.path} is not UTF-8 text; save it as UTF-8.") from error
        except OSError as error:
            sentence = f"{self.path} cannot be read ({error.strerror}); mend it or move it away."
            raise Failure(Reason.STORAGE, sentence) from error

    def _damaged(self, number: int) -> Failure:
        sentence = f"Line {number} of {self.path} is damaged or too new; mend or remove that line."
        return Failure(Reason.STORAGE, sentence)


def _lines_of(text: str) -> list[str]:
    """The last is what follows the final line end, so it is empty unless that line is incomplete."""
    return [" ".join(line.lower().split()) for line in re.split(r"\r\n?|\n", text)]
