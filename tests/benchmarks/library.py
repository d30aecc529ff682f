"""Times `net` on its own, and the scripted-player API. Its servers are its own, on loopback.

python -m tests.benchmarks.library
"""

import contextlib
import itertools
import json
import multiprocessing
import os
import statistics
import tempfile
import time
from pathlib import Path

from game import connect
from game.sim import facts
from game.sim.units import to_steps
from net import Handler, KnownHosts, Limits, Message, NetManager, NetServer, Registry, Wire, message
from tests.support import sparring
from tests.support.live import brawl_server, wait_for
from tests.support.network import identity
from tests.support.table import FRAME, Table


@message(1)
class Parcel(Message):
    data: bytes


@message(2, reliable=False)
class Postcard(Message):
    data: bytes


WIRE = Wire(Registry(Parcel, Postcard), "benchmark", largest_from_client=1 << 20)
SMALL, LARGE = bytes(32), bytes(256 << 10)
SECONDS = 1.0  # for each figure


class Echoer(Handler):
    def received(self, peer, message):
        peer.send(message)


def serve(addresses):
    limits = Limits(messages_per_second=1e9, message_burst=1e9)
    with NetServer(WIRE, Echoer(), identity(), port=0, limits=limits) as server:
        addresses.put(str(server.address))
        while multiprocessing.parent_process().is_alive():
            server.poll(0.25)


def median_ms(action, most=10**9):
    """Of runs for SECONDS."""
    times, end = [], time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end and len(times) < most:
        action()
        times.append(time.perf_counter() - start)
    return round(statistics.median(times) * 1000, 3)


def echoes_per_second(net, message, window):
    """With `window` messages under way at once."""
    for _ in range(window):
        net.send(message)
    start = time.perf_counter()
    for count in itertools.count(1):  # noqa: B007
        net.receive()
        if (elapsed := time.perf_counter() - start) > SECONDS:
            break
        net.send(message)
    for _ in range(window - 1):
        net.receive()
    return count / elapsed


def time_net(address):
    def connect_and_echo():
        net = stack.enter_context(NetManager(WIRE))
        net.connect(address)
        round_trip(net, Parcel(SMALL))
        return net

    def round_trip(net, message):
        net.send(message)
        net.receive()

    with contextlib.ExitStack() as stack:
        figures = {"connect_and_echo_ms": median_ms(connect_and_echo, most=20)}
        stack.close()
        net = connect_and_echo()
        wait_for(lambda: net.link.transport == "udp", net)
        return figures | {
            "small_reliable_round_trip_ms": median_ms(lambda: round_trip(net, Parcel(SMALL))),
            "small_unreliable_round_trip_ms": median_ms(lambda: round_trip(net, Postcard(SMALL))),
            "large_round_trip_ms": median_ms(lambda: round_trip(net, Parcel(LARGE))),
            "small_echoes_per_second": round(echoes_per_second(net, Parcel(SMALL), 100)),
            "large_megabytes_per_second": round(echoes_per_second(net, Parcel(LARGE), 3) * len(LARGE) / 1e6),
        }


def time_connect():
    with brawl_server("--mode=classic", "--bots=0") as server, contextlib.ExitStack() as stack:
        return median_ms(lambda: stack.enter_context(connect(server.address)), most=12)


def time_update(fighters):
    """CPU for one frame, while all the others walk and turn once a second."""
    table = Table(room_size=fighters)
    with tempfile.TemporaryDirectory() as folder:  # each run's server has a new identity
        player = table.join("Timer", known_hosts=KnownHosts(Path(folder) / "known_hosts.txt"))
    table.players.clear()
    match, dice = table.room.match, table.network.dice
    others = [match.roster.enter(f"Walker {number}") for number in range(fighters - 1)]
    spent = []
    for frame in range(600):
        for other in others[frame % 60 :: 60]:
            match.record(
                facts.Walked(match.now, other.id, to_steps(dice.uniform(-19, 19), dice.uniform(-19, 19)))
            )
        table.run(FRAME)
        start = time.process_time()
        player.update()
        spent.append(time.process_time() - start)
    assert len(player.others) == fighters - 1
    return round(statistics.mean(spent[120:]) * 1000, 3)


def time_update_in_a_fight(fighters):
    """The same, while all the others are bots who fight with every move."""
    table = Table(sparring.RULES, room_size=fighters, bots=fighters - 1, arenas=("field",))
    with tempfile.TemporaryDirectory() as folder:
        player = table.join("Timer", known_hosts=KnownHosts(Path(folder) / "known_hosts.txt"))
    table.run(4)
    table.players.clear()
    spent = []
    for _ in range(300):
        table.run(FRAME)
        start = time.process_time()
        player.update()
        spent.append(time.process_time() - start)
    assert player.world.latest.hazards
    return round(statistics.mean(spent) * 1000, 3)


def main():
    addresses = multiprocessing.Queue()
    multiprocessing.Process(target=serve, args=(addresses,), daemon=True).start()
    figures = time_net(addresses.get(timeout=30))
    with tempfile.TemporaryDirectory() as home:
        os.environ["BRAWL_HOME"] = home
        figures["player_connect_ms"] = time_connect()
    figures |= {f"update_with_{count}_fighters_ms": time_update(count) for count in (2, 256)}
    figures |= {f"update_with_{n}_characters_fighting_ms": time_update_in_a_fight(n) for n in (16, 256)}
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    main()
