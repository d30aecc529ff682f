"""The standard load: see docs/performance.md. The server must play tests/benchmarks/standard.toml.

With `all_moves`, players take turns at being each character, and use every move on whoever is nearest. The
server must then play a rule set with characters, such as tests/benchmarks/characters.toml.
"""

import itertools
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from game.messages import Join, Keyframe
from game.sim.combat.characters import Slot
from game.sim.facts import Fact, Hit, Used
from game.sim.orders import Attack, Dash, Guard, Order, Walk
from game.sim.units import FAR, LOOKS, NOBODY, to_steps
from game.sim.world import World
from game.tools.load_clients import ClientPool, LoadClient
from net import Failure, Reason, parse_address

MOVE_GAP = 0.25, 0.75  # seconds
ATTACK_GAP = 1.3, 1.7
QUICK_ATTACK_GAP, OTHER_MOVE_GAP = (0.7, 1.1), (2.0, 5.0)  # with all moves
HALF_FIELD = 20
LEAST_TICK_RATE = 29.5
_JOINING_AT_ONCE = 24
_PATIENCE = 30  # seconds, for the server to seat a batch of clients


def random_walk(dice: random.Random, at: int, seen: int) -> Order:
    return Walk(at, to_steps(dice.uniform(-HALF_FIELD, HALF_FIELD), dice.uniform(-HALF_FIELD, HALF_FIELD)))


def random_attack(dice: random.Random, at: int, seen: int) -> Order:
    angle = dice.uniform(0, math.tau)  # aimed so far off that it is the same angle from anywhere
    return Attack(at, *to_steps(FAR * math.cos(angle), FAR * math.sin(angle)), seen)


def nearest_enemy(world: World, id: int, at: int) -> tuple[int, int]:
    """Where it is, in steps."""
    here = world.fighters[id].position(at) if id in world.fighters else (0, 0)
    places = (fighter.position(at) for fighter in world.fighters.values() if fighter.hp and fighter.id != id)
    return to_steps(*min(places, key=lambda place: math.dist(here, place), default=here))


def keep_busy(pool: ClientPool, member: LoadClient, dice: random.Random, world: World | None = None) -> None:
    """Have a member play for as long as it stays: with all moves if it is given its room's world."""

    def repeat(gap: tuple[float, float], make: Callable[[random.Random, int, int], Order]) -> None:
        due = time.perf_counter() + dice.uniform(0, sum(gap) / 2)

        def act() -> None:
            nonlocal due
            if member in pool.members:
                if member.keyframe:
                    member.give(lambda at, seen: make(dice, at, seen))
                due += dice.uniform(*gap)
                pool.later(due - time.perf_counter(), act)

        pool.later(due - time.perf_counter(), act)

    repeat(MOVE_GAP, random_walk)
    if world is None:
        repeat(ATTACK_GAP, random_attack)
        return
    aim = partial(nearest_enemy, world, member.id)
    repeat(QUICK_ATTACK_GAP, lambda _, at, seen: Attack(at, *aim(seen), seen))
    repeat(OTHER_MOVE_GAP, lambda _, at, seen: Attack(at, *aim(seen), seen, Slot.SKILL))
    repeat(OTHER_MOVE_GAP, lambda _, at, seen: Attack(at, *aim(seen), seen, Slot.SPECIAL))
    repeat(OTHER_MOVE_GAP, lambda _, at, seen: Guard(at, *aim(seen)))
    repeat(OTHER_MOVE_GAP, lambda _, at, seen: Dash(at, *aim(seen)))


class _Observer:
    """Keeps one room's world from the facts that one of its players receives."""

    def __init__(self, member: LoadClient, tally: Counter[str]) -> None:
        assert member.keyframe
        self.world = World.from_facts(member.keyframe.facts)
        self.held: list[Fact] | None = None  # facts that wait while the server's own state is fetched
        self._next = member.keyframe.next
        self._tally = tally
        member.on_facts = self._take

    def agrees_with(self, keyframe: Keyframe) -> bool:
        for fact in (self.held or [])[: keyframe.next - self._next]:
            self.world.apply(fact)
        return self.world.describe(keyframe.time) == World.from_facts(keyframe.facts).describe(keyframe.time)

    def _take(self, news: Sequence[Fact]) -> None:
        if self.held is not None:
            self.held += news
            return
        self._next += len(news)
        for fact in news:
            self.world.apply(fact)
            doer = self.world.fighters.get(fact.by if isinstance(fact, Hit) else getattr(fact, "id", NOBODY))
            if not (doer and doer.bot):  # the server's own bots are no part of the load
                kind = fact.slot.name.title() if type(fact) is Used else type(fact).__name__
                self._tally["Hit" if isinstance(fact, Hit) else kind] += 1


class StandardLoad(AbstractContextManager["StandardLoad"]):
    def __init__(
        self, address: str, rooms: int, players: int, seed: int, password: str = "", all_moves: bool = False
    ) -> None:
        self._pool = ClientPool(parse_address(address), password)
        self._rooms = [f"load {seed}-{number}" for number in range(rooms)]
        self._size = players
        self._seed = seed
        self._all_moves = all_moves
        self._players: list[LoadClient] = []
        self._observers: list[_Observer] = []
        self._tally: Counter[str] = Counter()

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def play(self, warmup: float) -> None:
        """Seat everyone, then play. Raises Failure if anyone is refused."""
        for room in self._rooms:
            self._players += self._seat([Join(room, "player 1", 0, 0, False)])
            self._observers.append(_Observer(self._players[-1], self._tally))
        numbers, looks = range(2, self._size + 1), LOOKS if self._all_moves else 1  # a look picks a character
        self._players += self._seat(
            [Join(r, f"player {n}", (n - 1) % looks, 0, False) for n in numbers for r in self._rooms]
        )
        for number, member in enumerate(self._players):
            world = self._observers[number % len(self._rooms)].world if self._all_moves else None
            keep_busy(self._pool, member, random.Random(f"{self._seed}:{number}"), world)
        self._pool.run(warmup)

    def measure(self, seconds: float, announce: Callable[[str], object]) -> dict[str, Any]:
        before = self._server_state()
        self._tally.clear()
        traffic = self._traffic()
        announce("measuring")
        start = time.perf_counter()
        alive: list[float] = []
        while (left := start + seconds - time.perf_counter()) > 0:
            self._pool.run(min(left, 0.1))
            fighters = (f for observer in self._observers for f in observer.world.fighters.values())
            alive.append(sum(f.hp > 0 and not f.bot for f in fighters))
        elapsed = time.perf_counter() - start
        announce("measured")
        tally, traffic = self._tally.copy(), self._traffic() - traffic

        for observer in self._observers:
            observer.held = []
        self._pool.run(0.5)  # so that the server's state is newer than any that was applied
        after = self._server_state()

        def caught_up() -> bool:
            rooms = zip(self._players, itertools.cycle(after))  # players were dealt to the rooms in turn
            return all(player.snapshots.next_fact >= keyframe.next for player, keyframe in rooms)

        self._pool.run(5, until=caught_up)
        agreed = caught_up() and all(map(_Observer.agrees_with, self._observers, after))
        tick_rate = min(
            (b.tick - a.tick) * 1000 / (b.time - a.time) for a, b in zip(before, after, strict=True)
        )
        dropped = sum(member.dropped for member in self._players)
        each = len(self._players) * elapsed
        attacks = tally["Attacked"] + tally["Attack"] + tally["Skill"] + tally["Special"]
        others = {"skills": "Skill", "specials": "Special", "guards": "Guarded", "dashes": "Dashed"}
        return {
            "ok": agreed and not dropped and tick_rate >= LEAST_TICK_RATE,
            "rooms": len(self._rooms),
            "players": len(self._players),
            "seconds": round(elapsed, 2),
            "agreed": agreed,
            "dropped": dropped,
            "ticks_per_s": round(tick_rate, 2),
            "on_udp": sum(member.core.session.on_udp for member in self._players),
            "alive_share": round(sum(alive) / len(alive) / len(self._players), 3),
            "hit_share": round(tally["Hit"] / max(attacks, 1), 3),
            "moves_per_player_s": round(tally["Walked"] / each, 3),
            **{f"{name}_per_player_s": round(tally[kind] / each, 3) for name, kind in others.items()},
            "down_bytes_per_player_s": round(traffic["bytes_in"] / each, 1),
            "down_packets_per_player_s": round(traffic["packets_in"] / each, 2),
            "up_bytes_per_player_s": round(traffic["bytes_out"] / each, 1),
        }

    def _seat(self, requests: list[Join]) -> Iterator[LoadClient]:
        """A batch connects only once the one before it has been taken."""
        for start in range(0, len(requests), _JOINING_AT_ONCE):
            batch = [LoadClient(self._pool, join) for join in requests[start : start + _JOINING_AT_ONCE]]
            self._pool.run(_PATIENCE, until=lambda: all(m.keyframe or m.failure for m in batch))  # noqa: B023
            for member in batch:
                if not member.keyframe:
                    sentence = "The server seats nobody; is it overloaded?"
                    raise member.failure or Failure(Reason.TIMED_OUT, sentence)
            yield from batch

    def _server_state(self) -> list[Keyframe]:
        """Each room as the server describes it to someone who comes to watch."""
        keyframes = []
        for watcher in self._seat([Join(room, "check", 0, 0, True) for room in self._rooms]):
            assert watcher.keyframe
            keyframes.append(watcher.keyframe)
            watcher.leave()
        return keyframes

    def _traffic(self) -> Counter[str]:
        names = ("bytes_in", "packets_in", "bytes_out")
        return Counter({name: sum(getattr(member.core, name) for member in self._players) for name in names})
