"""Runs the examples in docs/ as they are printed."""

import contextlib
import inspect
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from game import connect
from game.client.drawn import DrawnFighter
from net import Handler, Reason, parse_address
from tests.support.book import StandIn, framed, listening
from tests.support.live import brawl_server, wait_for

ROOT = Path(__file__).parents[2]
PAGES = {name: (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("net.md", "scripting.md")}
EXAMPLES = {
    code.split()[1]: code
    for page in PAGES.values()
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL)
}


@pytest.fixture
def start(tmp_path):
    """Starts an example, which is ended with the test."""
    with contextlib.ExitStack() as stack:

        def start(name, *arguments):
            (tmp_path / name).write_text(EXAMPLES[name], encoding="utf-8")
            process = subprocess.Popen(
                [sys.executable, name, *arguments],
                cwd=tmp_path,
                env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
                bufsize=1,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


def address_of(server):
    return server.stdout.readline().removeprefix("listening on ").strip()


def output_of(process):
    output, _ = process.communicate(timeout=60)
    assert process.returncode == 0
    return output


def test_every_example_has_a_test():
    assert set(EXAMPLES) == {"echo.py", "chat.py", "dots.py", "proto.py", "unity.py", "hunter.py", "party.py"}


def test_the_echo(start):
    assert output_of(start("echo.py", address_of(start("echo.py", "serve", "0")), "你好")) == "你好\n"


def test_the_chat_room(start):
    address = address_of(start("chat.py", "serve", "0"))
    ann = start("chat.py", address, "Ann")
    ann.stdin.write("anyone?\n")
    assert ann.stdout.readline() == "Ann: anyone?\n"
    bob = start("chat.py", address, "Bob")
    bob.stdin.write("hi\a\n")
    assert ann.stdout.readline() == bob.stdout.readline() == "Bob: hi\n"
    assert output_of(bob) == ""
    assert ann.stdout.readline() == "Bob: (left)\n"


def test_the_game_with_a_fixed_tick(start):
    address = address_of(start("dots.py", "serve", "0"))
    for id in (1, 2):
        assert output_of(start("dots.py", address)) == f"player {id} has arrived\n"


def test_every_reason_and_handler_call_is_listed():
    reasons = PAGES["net.md"].partition("### Reasons")[2]
    assert set(re.findall(r"`([A-Z_]+)`", reasons)) == set(Reason.__members__)
    for name, call in inspect.getmembers(Handler(), inspect.ismethod):
        assert f"| `{name}({', '.join(inspect.signature(call).parameters)})` |" in PAGES["net.md"]


def test_protocol_buffers(start):
    assert output_of(start("proto.py")) == "5\n"


def test_the_server_for_unity(start):
    def frame(name, fields=""):
        return framed(framed(name.encode()) + f'{{"protoName":"{name}"{fields}}}'.encode())

    expected = frame("MsgPong") + frame("MsgMove", ',"x":2,"y":2,"z":3')
    with socket.create_connection(parse_address(address_of(start("unity.py", "0"))), 30) as sock:
        sock.sendall(frame("MsgPing") + frame("MsgMove", ',"x":1,"y":2,"z":3'))
        with sock.makefile("rb") as replies:
            assert replies.read(len(expected)) == expected


def test_the_hunter(start, tmp_path):
    rules = tmp_path / "quick.toml"
    rules.write_text(
        'version = 1\narena = "temple"\ncountdown = 0\nprotection = 0\ndamage = 100\nwalk_speed = 20'
    )
    with brawl_server("--mode", rules, "--bots", 0) as server, connect(server.address, "Prey") as prey:
        assert output_of(start("hunter.py", server.address)) == "Knock-outs: 1\n"
        wait_for(lambda: prey.me.deaths and prey.chat, prey)
        assert prey.chat[0].name == "Hunter"


def test_the_hunter_on_a_book_server(start):
    with listening(StandIn("terminator", damage=100)) as server, connect(server.address, wire="book"):
        assert output_of(start("hunter.py", server.address, "book")) == "Knock-outs: 1\n"
    assert server.crashes == []


def test_the_fighter_has_all_that_is_listed():
    table = PAGES["scripting.md"].partition("## A fighter")[2].partition("##")[0]
    rows = "".join(line for line in table.splitlines() if line.startswith("|"))
    assert [name for name in re.findall(r"`(\w+)`", rows) if not hasattr(DrawnFighter, name)] == []


def test_the_party(start):
    with brawl_server() as server:
        assert output_of(start("party.py", server.address)) == "Playing teams\n"
