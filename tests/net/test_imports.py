import subprocess
import sys
from pathlib import Path

import pytest

import net


def test_the_rules_load_no_network_code():
    script = """
import importlib, pkgutil, sys, game.sim
for module in pkgutil.walk_packages(game.sim.__path__, "game.sim."):
    importlib.import_module(module.name)
print("net.wires.schema" in sys.modules, sorted({"ssl", "socket"} & set(sys.modules)))
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=Path(__file__).parents[2], text=True)
    assert output.strip() == "True []"


def test_every_export_is_the_real_thing():
    assert [getattr(net, name).__name__ for name in net.__all__] == net.__all__
    with pytest.raises(AttributeError, match="Nonsense"):
        _ = net.Nonsense
