"""Real matches, recorded by a watcher."""

from game.client.replay import Recorder, shelf
from game.sim.facts import KnockedOut, Phase
from tests.support.table import Table


def record_match(folder, names, leaves_early=None, winner=None, rules=""):
    """The winner knocks out the second of `names`, and leaves during the results. Returns the path."""
    file = folder / "short.toml"
    file.write_text(f"version = 2\ntime_limit = 8\nresults_time = 20\n{rules}")
    table = Table(str(file), bots=0)
    players = {name: table.join(name) for name in names}
    recorder, before = Recorder(table.join("Watcher", watch=True).world), set(shelf.paths())
    table.each_frame.append(recorder.update)
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    if leaves_early:
        players[leaves_early].close()
    if winner:
        table.room.match.record(
            KnockedOut(table.room.match.now, players[names[1]].me.id, players[winner].me.id)
        )
    table.run(7)
    table.run_until(lambda: table.world.phase is Phase.RESULTS, 65)  # a draw goes through sudden death
    table.run(0.5)
    if winner:
        players[winner].close()
    table.run(6)
    recorder.close()
    (path,) = set(shelf.paths()) - before
    return path
