"""A match with no network, in which a test places fighters and turns the clock."""

import itertools
from dataclasses import asdict

from game.sim import facts, orders
from game.sim.arena.file import parse_arena
from game.sim.catalogue import RULE_SETS, load_arena, load_rules
from game.sim.combat.characters import Slot
from game.sim.match import Match
from game.sim.rules_file import parse_rules
from game.sim.units import to_path, to_steps

TICK = 33


def arena_with(**marks):
    """21 x 21, so that tiles are centred on whole numbers. `wall=[(2, 0)]` puts a wall there."""
    symbols = {"wall": "#", "pillar": "O", "water": "~", "ice": "_", "pit": "X", "crate": "C", "keg": "K"}
    symbols |= {"health": "H", "haste": "F", "shield": "D", "pierce": "P", "vent": "*", "off_beat": "+"}
    symbols |= {"spring": ">", "back_spring": "<", "shrine": "Z", "stand_1": "A", "stand_2": "B", "gate": "E"}
    tiles = {(-10, -10): "S", (10, 10): "S"} | {at: symbols[kind] for kind in marks for at in marks[kind]}
    return parse_arena(
        "\n".join("".join(tiles.get((x, y), ".") for x in range(-10, 11)) for y in range(-10, 11))
    )


class Dojo:
    """`rules` is a built-in mode or TOML; `arena` is a built-in name or an Arena."""

    def __init__(self, rules="protection = 0", arena="field", running=True, seed=1):
        self.rules = load_rules(rules) if rules in RULE_SETS else parse_rules(rules)
        arena = load_arena(arena) if isinstance(arena, str) else arena
        self.match = Match(itertools.repeat((self.rules, arena)), seed, running=running)
        self.world = self.match.world
        self.facts = []

    @property
    def now(self):
        return self.match.now

    def enter(self, *places):
        """A fighter at each place; None leaves it where it spawned."""
        fighters = [self.match.roster.enter("Fighter") for _ in places]
        for fighter, place in zip(fighters, places, strict=True):
            if place:
                self.put(fighter, *place)
        return fighters

    def enter_as(self, **places):
        """A fighter of each named character, at its place. `monk_2` is a second monk."""
        fighters = [self.match.roster.enter(name, character=name.partition("_")[0]) for name in places]
        for fighter, place in zip(fighters, places.values(), strict=True):
            self.put(fighter, *place)
        return fighters

    def put(self, fighter, x, y):
        self.match.record(
            facts.Spawned(self.now, fighter.id, *to_steps(x, y), self.rules.place_in_cast(fighter.character))
        )

    def wait(self, time):
        end = self.now + time
        self.facts += self.match.advance(self.now)
        while self.now < end:
            self.facts += self.match.advance(min(self.now + TICK, end))

    def where(self, fighter):
        return fighter.position(self.now)

    def seen(self, kind):
        return [fact for fact in self.facts if type(fact) is kind]

    def give(self, fighter, order, rewind=0):
        self.match.order(fighter, order, rewind)
        self.wait(0)

    def walk(self, fighter, *points):
        self.give(fighter, orders.Walk(self.now, to_path(points)))

    def attack(self, fighter, x, y, slot=Slot.ATTACK):
        self.give(fighter, orders.Attack(self.now, *to_steps(x, y), self.now, slot))

    def skill(self, fighter, x, y):
        self.attack(fighter, x, y, Slot.SKILL)

    def special(self, fighter, x, y):
        fighter.gain_charge(9999)
        self.attack(fighter, x, y, Slot.SPECIAL)

    def guard(self, fighter, x, y, time=0):
        """Keep it up for `time` ms, as a held key does."""
        self.give(fighter, orders.Guard(self.now, *to_steps(x, y)))
        for _ in range(time // 200):
            self.wait(200)
            self.give(fighter, orders.Guard(self.now, *to_steps(x, y)))

    def dash(self, fighter, x, y):
        self.give(fighter, orders.Dash(self.now, *to_steps(x, y)))

    def respawn(self, fighter):
        self.give(fighter, orders.Respawn(self.now))

    def knock_out(self, attacker, victim):
        """With one real attack, on a victim who is brought close and weakened first."""
        self.put(attacker, 0, 0)
        self.put(victim, 1, 0)
        self.match.record(facts.Hurt(self.now, victim.id, 0, 1))
        self.wait(round(self.rules.protection * 1000))
        self.attack(attacker, 1, 0)
        self.wait(300 * self.rules.has_characters)
        assert not victim.hp


def state(world, now):
    """All that a world says about the present and the future, for comparing with another."""
    instants = [now + later for later in (0, 50, 150, 400, 2000, 10**9)]
    fighters = {
        id: asdict(fighter) | {"choice": "", "lag": 0, "track": [fighter.position(at) for at in instants]}
        for id, fighter in world.fighters.items()
    }
    return vars(world) | {
        "arena": world.arena.text,
        "mode": world.mode.describe(0),
        "walls": world.arena.raised,
        "tiles": world.arena.rows,
        "_past_arenas": None,
        "_pruned_at": 0,
        "last_hazard": None,
        "hazards": {
            h.describe(0).hazard: h.describe(0)
            for h in world.hazards.values()
            if h.end >= now and h.owner in fighters
        },
        "fighters": fighters,
    }
