"""Real servers on loopback, and waiting for real players."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time

from net import NetServer
from tests.support.network import identity

PATIENCE = 30  # seconds; only a failing test waits this long


def wait_for(condition, *players):
    """Update the players (or NetManagers) until `condition` holds, and return its value."""
    deadline = time.monotonic() + PATIENCE
    while True:
        for player in players:
            player.update()
        if result := condition():
            return result
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.003)


@contextlib.contextmanager
def in_background(run):
    """Call `run(stop)` on a thread. At the end, set that event and wait for it to return."""
    stop = threading.Event()
    thread = threading.Thread(target=run, args=(stop,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@contextlib.contextmanager
def net_server(wire, handler, keys=None, host="127.0.0.1", port=0, limits=None):
    """A NetServer on a thread of its own."""
    server = NetServer(wire, handler, keys or identity(), host, port, limits)

    def run(stop):
        with server:
            while not stop.is_set():
                server.poll(0.005)

    with in_background(run):
        yield server


def brawl(*arguments, **options):
    """Run a command to its end."""
    command = [sys.executable, "-m", "game", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


@contextlib.contextmanager
def brawl_server(*arguments, env=None, stderr=None):
    """`brawl serve` on loopback. The process that is yielded has `address`.

    Unless `stderr` takes its log, an exception in the log fails the test.
    """
    command = [sys.executable, "-m", "game", "serve", "--host=127.0.0.1", "--port=0", *map(str, arguments)]
    environment = os.environ | (env or {})
    with tempfile.TemporaryFile() as log:
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=stderr or log, text=True, env=environment
        ) as process:
            try:
                line = process.stdout.readline()
                assert line.startswith("listening on "), line
                process.address = line.split()[-1]
                yield process
            finally:
                process.terminate()
        log.seek(0)
        logged = log.read().decode(errors="replace")
    assert "Traceback (most recent call last)" not in logged, logged
