import pytest

from game.sim.facts import Phase
from net import Failure, Reason
from tests.support.table import Table


def drain(table):
    finished = []
    table.game.drain(lambda: finished.append(True))
    return finished


def test_a_match_is_played_to_its_results_and_a_cut_link_still_resumes(tmp_path):
    rules = tmp_path / "short.toml"
    rules.write_text("countdown = 0\ntime_limit = 5\nresults_time = 2\n")
    table = Table(str(rules), drain_time=0)
    ann, watcher = table.join("Ann"), table.join("Bo", room="empty", watch=True)
    finished = drain(table)
    with pytest.raises(Failure, match="is closing"):
        table.join("Late")
    ann.host.cut()
    table.run_until(lambda: ann.world.phase is Phase.RESULTS)
    assert watcher.failure.reason is Reason.SHUTDOWN and table.game.status() is None
    assert "after this match" in ann.connection.lines[-1].text
    table.run(1)
    assert not ann.failure and not finished
    table.run_until(lambda: ann.failure, 1)
    assert ann.failure.reason is Reason.SHUTDOWN and ann.world.phase is Phase.RESULTS and finished


def test_a_match_without_an_end_gets_the_drain_time():
    table = Table("classic", drain_time=3)
    ann = table.join("Ann")
    finished = drain(table)
    assert table.run_until(lambda: finished) == pytest.approx(3.15, abs=0.15)
    assert "in 3 seconds" in ann.connection.lines[-1].text
