import gc
import logging
import os

import pytest
from hypothesis import settings

from tests.support.swallowed import SwallowedErrors

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
# No test hosts on the real network, searches it or calls its router, and nor does a shared fixture.
os.environ["BRAWL_BIND"] = os.environ["BRAWL_DISCOVERY"] = "127.0.0.1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def known_hosts_of_shared_fixtures(tmp_path_factory):
    """Fixtures that outlive a test are set up before `home` is."""
    os.environ["NET_KNOWN_HOSTS"] = str(tmp_path_factory.mktemp("net") / "known_hosts.txt")


def pytest_collection_finish():
    gc.freeze()  # or each full collection would walk every module and test again
    gc.set_threshold(10_000)


def pytest_runtest_setup():
    os.environ["SDL_AUDIODRIVER"] = "dummy"  # again, since importing PettingZoo sets another


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the user's real folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("BRAWL_HOME", str(folder))
    monkeypatch.setenv("NET_KNOWN_HOSTS", str(tmp_path / "net" / "known_hosts.txt"))
    return folder


@pytest.fixture(autouse=True, scope="session")
def swallowed_errors():
    """It listens all the time, so that it hears shared fixtures too."""
    logging.root.addHandler(handler := SwallowedErrors())
    yield handler
    logging.root.removeHandler(handler)


@pytest.fixture(autouse=True)
def no_error_is_swallowed(swallowed_errors):
    swallowed_errors.are_expected = False
    yield
    swallowed_errors.check()


@pytest.fixture
def errors_expected(swallowed_errors, no_error_is_swallowed):
    """For a test that makes a room or a handler raise on purpose."""
    swallowed_errors.are_expected = True


@pytest.fixture
def later_server(monkeypatch):
    """Rule sets may name art that this release does not have, as those of a later one would."""
    monkeypatch.setattr("game.sim.catalogue.check_looks", lambda _rules, _source: None)
