"""A user's bot on the window's own server. In a process of its own, it cannot stop the window."""

import sys
import threading
from pathlib import Path

from game.client.local_server import start_command
from game.common.text import clean


class BotProcess:
    def __init__(self, file: Path, address: str, fingerprint: str, room: str, password: str) -> None:
        self.file = file
        self.ended = False
        self.stalled = False  # it was ended because it did not return
        self.last_words = ""
        options = "--unattended", f"--fingerprint={fingerprint}", f"--room={room}"
        self._child = start_command(["bot", *options, "--", str(file), address], password)
        assert self._child.stdin
        self._child.stdin.close()
        threading.Thread(target=self._listen, name="own bot", daemon=True).start()

    def close(self) -> None:
        self._child.kill()

    def _listen(self) -> None:
        """What it prints, and its traceback, go on to the terminal."""
        assert self._child.stdout
        with self._child.stdout as output:
            for line in output:
                print(line, end="", file=sys.stderr)
                self.stalled |= line.startswith("Timeout (")  # see `Watchdog`
                self.last_words = clean(line) or self.last_words
        self._child.wait()
        self.ended = True
