"""Runs all that docs/netcode.md tells its reader to run, and looks for all that it names."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.live import brawl

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "netcode.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL)
COMMANDS = re.findall(r"```sh\nbrawl (.*)\n```", PAGE)


def test_no_example_or_command_is_overlooked():
    assert len(EXAMPLES) == PAGE.count("```python") > 0
    assert len(COMMANDS) == PAGE.count("```sh") > 0


@pytest.mark.parametrize(("code", "output"), EXAMPLES, ids=[code.split()[1] for code, _ in EXAMPLES])
def test_an_example_prints_what_the_page_says(code, output):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    run = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=60
    )
    assert (run.stdout, run.stderr) == (output, "")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_reaches_its_match(command):
    run = brawl(*command.split(), "--frames=5", "--size=640x360")
    assert (run.returncode, run.stderr) == (0, "")


def test_every_file_and_function_that_is_named_exists():
    paths = re.findall(r"`((?:game|net|tests)/[\w/.]*)`", PAGE)
    paths += [f"docs/{page}" for page in re.findall(r"\]\((\w+\.md)", PAGE)]
    assert paths and [path for path in paths if not (ROOT / path).exists()] == []
    for function, path in re.findall(r"`(\w+)` in `([\w/.]+)`", PAGE):
        assert f"def {function}(" in (ROOT / path).read_text(encoding="utf-8")
