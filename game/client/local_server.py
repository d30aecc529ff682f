"""A server in a child process, for Play and Host. It has its own interpreter, so it never delays a frame."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence

from game.common.folders import ASSETS
from net import Address, Failure, Reason, parse_address
from net.address import EVERY_ADDRESS
from net.wires.wire import CLOSING_TIME

_PORT_TROUBLE = Reason.PORT_IN_USE, Reason.BAD_ADDRESS  # the second is for a port that needs privileges


def start_command(arguments: Sequence[str], password: str) -> subprocess.Popen[str]:
    """`brawl` in a child process, with all that it prints in one pipe."""
    program = [sys.executable] if getattr(sys, "frozen", False) else [sys.executable, "-uP", "-m", "game"]
    search_path = os.pathsep.join(filter(None, [str(ASSETS.parent), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        [*program, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | {"BRAWL_PASSWORD": password, "PYTHONPATH": search_path, "PYTHONIOENCODING": "utf-8"},
        encoding="utf-8",
        errors="replace",
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


class LocalServer:
    """Starts at once. Soon either `address` and `fingerprint` are set, or `failure` is."""

    def __init__(
        self,
        options: Sequence[str] = (),
        host: str = "127.0.0.1",
        ports: Sequence[int] = (0,),
        password: str = "",
    ) -> None:
        """`options` are those of `brawl serve`. An empty `host` listens on every address.

        It takes the first of `ports` that it can listen on. Port 0 is any free one.
        """
        self.address: Address | None = None  # where this machine's own player connects
        self.fingerprint = ""
        self.failure: Failure | None = None
        self._arguments = ("serve", "--private", f"--host={host}", *options)
        self._password = password
        self._closed = False
        self._lock = threading.Lock()  # so that no child is started after `close`
        self._child = self._start(ports[0])
        threading.Thread(target=self._supervise, args=(ports[1:],), name="own server", daemon=True).start()

    def close(self, wait: bool = True) -> None:
        with self._lock:
            self._closed = True
        assert self._child.stdin
        self._child.stdin.close()
        if wait:
            try:
                self._child.wait(CLOSING_TIME + 1)
            except subprocess.TimeoutExpired:
                self._child.kill()

    def _start(self, port: int) -> subprocess.Popen[str]:
        # The child ends when its standard input does, which the system sees to however this process dies.
        return start_command([*self._arguments, f"--port={port}"], self._password)

    def _supervise(self, spare_ports: Sequence[int]) -> None:
        """The server itself tries each port, since one that was probed first could be taken meanwhile."""
        failure = self._listen()
        for port in spare_ports:
            with self._lock:
                if self._closed or not failure or failure.reason not in _PORT_TROUBLE:
                    break
                assert self._child.stdin
                self._child.stdin.close()
                self._child = self._start(port)
            failure = self._listen()
        self.failure = failure

    def _listen(self) -> Failure | None:
        """Returns once the child has ended."""
        assert self._child.stdout
        last, host, port = "", "", 0
        with self._child.stdout as output:
            for line in output:
                last = line.strip()
                if last.startswith("fingerprint "):
                    self.fingerprint = last.removeprefix("fingerprint ")
                    self.address = Address("127.0.0.1" if host in EVERY_ADDRESS else host, port)
                elif last.startswith("listening on "):
                    host, port = parse_address(last.removeprefix("listening on "))
        if self._child.wait() or not self.address:
            # It has put the reason before its last words.
            reason, _, sentence = last.partition(": ")
            known = reason in set(Reason)
            return Failure(Reason(reason), sentence) if known else Failure(Reason.SHUTDOWN, last)
        return None
