"""Keeps a server under play, churn and abuse, and checks that it neither fails nor grows. Linux only.

    python -m tests.benchmarks.soak [--players 500] [--minutes 20]

It starts its own server on loopback. The last line is one JSON object, and `ok` is the exit status.
"""

import argparse
import contextlib
import itertools
import json
import os
import random
import re
import socket
import statistics
import struct
import sys
import tempfile
import time
from collections import Counter, deque
from pathlib import Path

from game.messages import WIRE, Join, ListRooms, Say
from game.messages.party import Configure, Power, Upload, UsePower
from game.sim.catalogue import load_rules
from game.sim.combat.characters import Slot
from game.sim.orders import Attack, Dash, Guard, Throw
from game.sim.units import LOOKS, to_steps
from game.tools.load import keep_busy
from game.tools.load_clients import ClientPool, LoadClient
from net import State, parse_address
from net.protocol import status
from tests.support.live import brawl_server
from tests.support.operator import metrics_of

ROOM = 16
CONFIG = """
modes = {modes}
room_size = 32  # seats are kept for those who vanish
bots = 1
metrics_port = 0
"""
MODES = "deathmatch", "flag", "sumo", "waves", "hill", "teams", "last-standing"
MATCH_TIME = 30  # seconds, so that each room goes through every mode
ROOM_INTERVAL = 20  # seconds between replacements of the oldest room
# From the first third of what follows the warm-up to the last. The count of clients itself wavers by 1%.
MOST_GROWTH = {"megabytes": 0.01, "open_files": 0.02}


class Soaker(LoadClient):
    silent_until = 0.0
    expects_cut = False

    def cut(self, seconds=0.0):
        """Reset the TCP connection, and say nothing for a while."""
        if self.core.state is State.CONNECTED:
            self.expects_cut, self.silent_until = True, time.perf_counter() + seconds
            self._sockets.transport.socket.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            self.core.connection_lost(time.perf_counter())
            self._sockets.sync()

    def vanish(self):
        self.cut()
        self.leave()

    def _run_timers(self):
        if time.perf_counter() < self.silent_until:
            self._pool.later(0.1, self._run_timers)
        else:
            super()._run_timers()


class Soak:
    def __init__(self, server, players, seed):
        self.server = server
        self.address = parse_address(server.address)
        self.crowd = ClientPool(self.address)
        self.dice = random.Random(seed)
        self.done = Counter()
        self.faults = Counter()
        self.samples = []
        self.numbers = itertools.count(1)
        self.rooms = {f"room {next(self.numbers)}": [] for _ in range(-(-players // ROOM))}
        self.wanted = players
        self.heard = {}  # each player's count of facts at the last look
        self.loiterers = deque()
        self.udp = socket.socket(type=socket.SOCK_DGRAM)

    @property
    def players(self):
        return [member for members in self.rooms.values() for member in members]

    def run(self, seconds):
        schedule = [
            (0.05, self.join),
            (0.4, lambda: self.remove(self.anyone(), Soaker.leave, "leaves")),
            (3, lambda: self.remove(self.anyone(), Soaker.vanish, "vanishings")),
            (ROOM_INTERVAL, self.replace_a_room),
            (0.5, lambda: self.cut(0, "resets")),
            (2, lambda: self.cut(self.dice.uniform(6, 12), "outages")),
            (0.1, self.chat),
            (0.01, self.use_a_move),
            (3, self.hold_a_party),
            (0.05, self.garbage_datagrams),
            (0.1, self.garbage_connection),
            (0.5, self.rogue_session),
            (min(20, seconds / 20), self.sample),
            (30, self.check_progress),
        ]
        for interval, action in schedule:
            self.every(interval, action)
        self.crowd.run(seconds, until=lambda: self.server.poll() is not None)
        for member in self.players:
            self.judge(member)

    def every(self, interval, action):
        def again():
            self.crowd.later(interval, again)
            action()

        self.crowd.later(interval, again)

    def anyone(self):
        return self.dice.choice([m for m in self.players if m.keyframe] or [None])

    def join(self):
        for _ in range(min(self.wanted - len(self.players), 4)):
            room = min(self.rooms, key=lambda name: len(self.rooms[name]))
            look = self.dice.randrange(LOOKS)  # which picks the character
            member = Soaker(self.crowd, Join(room, f"player {next(self.numbers)}", look, 0, False))
            self.rooms[room].append(member)
            keep_busy(self.crowd, member, random.Random(self.dice.random()))
            self.done["joins"] += 1

    def remove(self, member, how, what):
        if member:
            self.judge(member)
            next(members for members in self.rooms.values() if member in members).remove(member)
            member.silent_until = 0
            how(member)
            self.done[what] += 1

    def replace_a_room(self):
        oldest = next(iter(self.rooms))
        for member in list(self.rooms[oldest]):
            self.remove(member, Soaker.leave, "leaves")
        del self.rooms[oldest]
        self.rooms[f"room {next(self.numbers)}"] = []
        self.done["rooms_replaced"] += 1

    def cut(self, seconds, what):
        if member := self.anyone():
            member.cut(seconds)
            self.done[what] += 1

    def chat(self):
        if (member := self.anyone()) and member.core.state is State.CONNECTED:
            message = self.dice.choice([Say("好功夫 " * self.dice.randint(1, 40), False), ListRooms()])
            member.core.send(message, time.perf_counter())

    def use_a_move(self):
        if member := self.anyone():
            x, y = to_steps(self.dice.uniform(-15, 15), self.dice.uniform(-15, 15))

            def make(at, seen):
                attacks = [Attack(at, x, y, seen, slot) for slot in (Slot.SKILL, Slot.SPECIAL)]
                return self.dice.choice([*attacks, Dash(at, x, y), Guard(at, x, y), Throw(at, x, y)])

            member.give(make)
            self.done["moves"] += 1

    def hold_a_party(self):
        """Its owner uploads an arena, starts a match with bots, and leaves in the middle of it."""
        owner = LoadClient(
            self.crowd, Join(f"party {next(self.numbers)}", "owner", 0, 0, False, private=True)
        )
        arena = f"version: 2\nname: {next(self.numbers)}\n\n1.K.*>X2\n" + "........\n" * 7
        settings = Configure(mode=self.dice.choice(MODES), arena="own", bots=3)

        def start():
            for message in (Upload(True, "own", arena, True), settings, UsePower(Power.START)):
                if owner.core.state is State.CONNECTED:
                    owner.core.send(message, time.perf_counter())

        self.crowd.later(1, start)
        self.crowd.later(15, owner.leave)
        self.done["parties"] += 1

    def garbage_datagrams(self):
        label = (
            member.core.session.encryptor._label
            if (member := self.anyone()) and member.core.session.encryptor
            else b""
        )
        for _ in range(10):
            noise = self.dice.randbytes(self.dice.randint(0, 1400))
            for datagram in (noise, label + noise, status.make_query(WIRE, noise[:8])):
                self.udp.sendto(datagram, self.address)
                self.done["garbage_datagrams"] += 1

    def garbage_connection(self):
        """From a new address, and open for 20 seconds: longer than the server should put up with."""
        noise = self.dice.randbytes(self.dice.randint(1, 4000))
        words = [b"", noise, b"\xff" * 4 + noise, b"GET / HTTP/1.1\r\n\r\n", b"\x16\x03\x01\x3f\xff" + noise]
        stranger = f"127.{self.dice.randint(1, 254)}.{self.dice.randint(0, 255)}.{self.dice.randint(1, 254)}"
        sock = socket.create_connection(self.address, 5, source_address=(stranger, 0))
        with contextlib.suppress(OSError):
            sock.send(self.dice.choice(words))
        self.loiterers.append(sock)
        if len(self.loiterers) > 200:
            self.loiterers.popleft().close()
        self.done["garbage_connections"] += 1

    def rogue_session(self):
        """A real client that sits down among the others, and then sends nonsense or floods."""
        rogue = LoadClient(self.crowd, Join(self.dice.choice(list(self.rooms)), "rogue", 0, 0, False))
        flood = [WIRE.codec.encode(Say("spam", False))] * 2000
        payloads = self.dice.choice(
            [flood, [self.dice.randbytes(40)], [b"\x03\xdd\xff\xff\xff\xff"], [bytes(9000)]]
        )

        def misbehave():
            for payload in payloads if rogue.core.session.stream else ():
                rogue.core.session.stream.send(payload)

        self.crowd.later(1, misbehave)
        self.crowd.later(10, rogue.leave)
        self.done["rogue_sessions"] += 1

    def judge(self, member):
        if member.failure:
            self.faults[f"dropped: {member.failure.reason}"] += 1
        elif member.dropped and not member.expects_cut:
            self.faults["lost its link unprovoked"] += 1

    def check_progress(self):
        heard = {member: member.snapshots.next_fact for member in self.players}
        self.faults["heard nothing for 30 s"] += sum(self.heard.get(m) == count for m, count in heard.items())
        self.heard = heard

    def sample(self):
        metrics = metrics_of(self.server)
        sample = {
            "megabytes": round(metrics["process_resident_memory_bytes"] / 1e6, 1),
            "open_files": metrics["process_open_fds"],
            "players": metrics["brawl_players"],
            "rooms": metrics["brawl_rooms"],
            "tick_p99_ms": round(metrics['brawl_tick_work_seconds{quantile="0.99"}'] * 1000, 1),
            "cpu_seconds": metrics["process_cpu_seconds_total"],
            "load_average": round(os.getloadavg()[0], 2),
        }
        self.samples.append(sample)
        print(json.dumps(sample), flush=True)


def summarise(soak, errors, survived, minutes):
    # A room remembers those who left, so memory rises until the rooms are of every age.
    warm_up = min(len(soak.rooms) * ROOM_INTERVAL / (minutes * 60), 0.75)
    settled = soak.samples[int(len(soak.samples) * warm_up) :]
    third = max(len(settled) // 3, 1)

    def median(name, samples=settled):
        return round(statistics.median(sample[name] for sample in samples), 2)

    ends = {name: [median(name, settled[:third]), median(name, settled[-third:])] for name in MOST_GROWTH}
    flat = all(last <= first * (1 + MOST_GROWTH[name]) for name, (first, last) in ends.items())
    faults = +soak.faults
    return {
        "ok": survived and flat and not faults and not errors,
        "minutes": minutes,
        "survived": survived,
        "faults": faults,
        "errors_logged": errors,
        **{f"{name}_early_and_late": pair for name, pair in ends.items()},
        **{name: median(name) for name in ("players", "tick_p99_ms", "load_average")},
        "server_cpu_share": round(soak.samples[-1]["cpu_seconds"] / (minutes * 60), 3),
        **soak.done,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--players", type=int, default=500)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        config, log = Path(home, "server.toml"), Path(home, "log.txt")
        for mode in MODES:
            rules = re.sub(r"(?m)^time_limit = .*", "", load_rules(mode).text)
            Path(home, f"{mode}.toml").write_text(f"time_limit = {MATCH_TIME}\n{rules}")
        config.write_text(CONFIG.format(modes=[str(Path(home, f"{mode}.toml")) for mode in MODES]))
        flags = f"--config={config}", f"--max-per-address={2 * options.players + 300}"  # all come from one
        with log.open("w") as stderr, brawl_server(*flags, env={"BRAWL_HOME": home}, stderr=stderr) as server:
            soak = Soak(server, options.players, options.seed)
            try:
                soak.run(options.minutes * 60)
            finally:
                errors = [
                    line for line in log.read_text("utf-8").splitlines() if line.split()[2:3] != ["INFO"]
                ]
                print(*errors[:20], sep="\n", file=sys.stderr)
            survived = server.poll() is None
    result = summarise(soak, len(errors), survived and server.returncode == 0, options.minutes)
    print(json.dumps(result))
    return not result["ok"]


if __name__ == "__main__":
    sys.exit(main())
