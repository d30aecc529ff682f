"""The log's times and characters, and the signals that end a program."""

import io
import logging
import os
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from game import connect
from game.server.operations import log as server_log
from net import Reason
from tests.support.live import PATIENCE, wait_for

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and TZ")


@posix_only
def test_a_time_in_the_log_names_its_zone():
    script = "import logging, game.server.operations.log as j;"
    script += "logging.root.addHandler(j.LogWriter()); logging.error('x')"
    run = subprocess.run(
        [sys.executable, "-c", script], env=os.environ | {"TZ": "CST-8"}, capture_output=True
    )
    written = datetime.fromisoformat(run.stderr.decode().removesuffix(" ERROR x\n"))
    assert written.utcoffset() == timedelta(hours=8) and abs(datetime.now(UTC) - written) < timedelta(hours=1)


def test_a_windows_console_is_given_characters_and_not_raw_bytes(monkeypatch):
    """There, `open` gives a console object that takes UTF-8, while raw bytes are read in the code page."""
    shown = []

    class Console(io.RawIOBase):
        def write(self, data):
            shown.append(data.decode())
            return len(data)

    reading, writing = os.pipe()
    monkeypatch.setattr(server_log, "open", lambda *_, **__: Console(), raising=False)
    handler = server_log.LogWriter(writing)
    handler.emit(logging.makeLogRecord({"msg": "大乱斗"}))
    handler.close()
    os.close(writing)
    with os.fdopen(reading, encoding="cp437") as raw:
        assert (raw.read() + "".join(shown)).endswith(" 大乱斗\n")


@posix_only
def test_ctrl_break_tells_the_players():
    script = "import signal; signal.SIGBREAK = signal.SIGUSR1; import game.cli; exit(game.cli.main())"
    command = [sys.executable, "-c", script, "serve", "--host=127.0.0.1", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with connect(server.stdout.readline().split()[-1]) as player:
                server.send_signal(signal.SIGUSR1)
                assert server.wait(PATIENCE) == 0
                assert wait_for(lambda: player.failure, player).reason is Reason.SHUTDOWN
        finally:
            server.kill()


@posix_only
def test_an_ending_unwinds_a_program_unless_it_was_started_to_ignore_it():
    script = """
import signal
from game.common.signals import exit_on_termination
signal.signal(signal.SIGHUP, signal.SIG_IGN)
with exit_on_termination():
    try:
        signal.raise_signal(signal.SIGHUP)
        signal.raise_signal(signal.SIGTERM)
    finally:
        print("goodbye")
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (128 + signal.SIGTERM, "goodbye\n")
