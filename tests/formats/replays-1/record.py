"""Made the files beside it. It runs only on release 0.1.0, since only that writes version 1:

    PYTHONPATH=RELEASE_0.1.0:tests/formats python tests/formats/replays-1/record.py

For each match it tries seeds until everything that the rules allow has happened.
"""

import itertools
import json
import os
import shutil
import tempfile
from pathlib import Path

from game.sim.arena_file import parse_arena
from viewing import FRAME, play_through, scene

from game.bots import Crew, Level
from game.client.replay import Playback, Recorder, file, load, shelf
from game.client.world import ClientWorld
from game.sim import facts, motion
from game.sim.catalogue import load_arena, load_rules
from game.sim.match import Match
from game.sim.orders import Respawn, Walk
from game.sim.rules import Goal, parse_rules
from game.sim.world import World

HERE = Path(__file__).parent
RINK = """name: 冰场
theme: lake

1...H......2
..________..
.F__#___O_D.
S____~~____S
.P________P.
..D__O#__F..
1,,,...H,,,2
..S......S..
"""
DUEL = """name = "slow duel"
goal = "survival"
teams = true
score_limit = 2
countdown = 1
results_time = 2
health = 60
walk_speed = 4
damage = 20
wind_up = 0.25
attack_time = 0.8
attack_on_the_move = "continue"
knock_back = 2
dash_distance = 2.5
dash_time = 0.3
protection = 0.5
pickup_respawn = 4
heal = 15
haste_factor = 1.8
haste_time = 4
shield_time = 5
pierce_time = 6
ring_delay = 1
ring_time = 9
ring_damage = 7
"""
MATCHES = {  # rules, arena, the most seconds
    "deathmatch": (load_rules("deathmatch"), load_arena("lake"), 32),
    "teams": (load_rules("teams"), load_arena("temple"), 32),
    "last-standing": (load_rules("last-standing"), load_arena("market"), 45),
    "classic": (load_rules("classic"), load_arena("field"), 22),
    "custom": (parse_rules(DUEL), parse_arena(RINK), 45),
}


def record(rules, arena, seconds, seed):
    os.environ["BRAWL_HOME"] = tempfile.mkdtemp()
    match, world = Match(itertools.repeat((rules, arena)), seed), ClientWorld()
    crew = Crew(match, Level.NORMAL, seed)
    crew.fill(5)
    player = match.enter("小梅", 3, 5)
    match.advance(0)
    world.replace(match.world.describe(0), 0)
    recorder = Recorder(world)
    for tick in range(1, seconds * 30):
        now = tick * 1000 // 30
        if tick % 150 == 10 and player.id in match.world.fighters:
            match.record(facts.Pinged(match.now, player.id, 20 + tick // 10))
            match.order(player, Respawn(now))
            match.order(player, Walk(now, (tick, -tick)))
        if tick == 110:
            crew.fill(6)
        if tick == 500:
            match.leave(player)
        crew.act(now)
        news = match.advance(now)
        if match.world.staged_at:
            break
        world.feed(news)
        world.advance(now)
        recorder.update()
    recorder.close()
    (path,) = shelf.paths()
    return load(path)


def wanted(rules):
    """Everything that these rules allow."""
    kinds = {"Staged", "PhaseChanged", "Tallied", "Entered", "Ranked", "Restored"}
    kinds = {f"keyframe {kind}" for kind in kinds} | {"keyframe in a walk", "knock-out"}
    kinds |= {"Walked", "Attacked", "Noted", "Hurt", "Spawned", "Entered", "Left", "Ranked", "Pinged"}
    if rules.goal is not Goal.ENDLESS:
        kinds |= {"Dashed", "Knocked", "PickedUp", "PhaseChanged", "FIGHT", "hit on a shield"}
        kinds |= {"health", "haste", "shield", "pierce"}
        kinds |= {f"keyframe in {state}" for state in ("haste", "shield", "pierce", "a knock-back")}
    if rules.goal is Goal.SURVIVAL:
        kinds |= {"ROUND_OVER", "COUNTDOWN", "hurt by the ring"}
    if rules.wind_up:
        kinds |= {"Released", "Tallied", "RESULTS", "knocked back on ice", "keyframe in a dash"}
    return kinds


def found(replay):
    """Each thing that happens, with the first instant at which it does."""
    seen = {}
    for index, span in enumerate(replay.spans):
        chapter = replay.chapter(index)
        world = World.from_facts(chapter.keyframe)
        now = [f"keyframe {type(fact).__name__}" for fact in chapter.keyframe]
        for f in (f for f in world.fighters.values() if f.hp):
            leg = motion.leg_at(f.track, span.start)
            if leg.start < span.start < leg.end - FRAME:
                gait = {"WALK": "walk", "DASH": "dash", "KNOCKED": "knock-back"}[leg.gait.name]
                now.append(f"keyframe in a {gait}")
            for state in ("haste", "shield", "pierce"):
                if getattr(f, f"{state}_until") > span.start + FRAME:
                    now.append(f"keyframe in {state}")
        seen = dict.fromkeys(now, span.start) | seen
        for fact in chapter.facts:
            now = [type(fact).__name__]
            match fact:
                case facts.PhaseChanged():
                    now.append(fact.phase.name)
                case facts.PickedUp():
                    now.append(world.arena.pickups[fact.spot].kind.value)
                case facts.Hurt(by=0) if fact.hp:
                    now.append("hurt by the ring")
                case facts.Hurt() if fact.hp == world.fighters[fact.id].hp:
                    now.append("hit on a shield")
                case facts.Hurt(hp=0) if fact.by:
                    now.append("knock-out")
                case facts.Knocked() if world.arena.is_slippery(*world.fighters[fact.id].position(fact.at)):
                    now.append("knocked back on ice")
            seen = dict.fromkeys(now, fact.at) | seen
            world.apply(fact)
    return seen


def main():
    assert file.VERSION == 1
    everything = set()
    for name, (rules, arena, seconds) in MATCHES.items():
        for seed in range(500):
            replay = record(rules, arena, seconds, seed)
            seen = found(replay)
            if not (missing := wanted(rules) - set(seen)):
                break
        assert not missing, missing
        assert len(replay.spans) > 3
        everything |= {kind.removeprefix("keyframe ") for kind in seen}
        notable = [at for kind, at in seen.items() if kind.startswith("keyframe in") or kind.isupper()]
        even = [replay.start + (replay.end - replay.start) * step // 13 for step in range(1, 13)]
        instants = sorted({at + FRAME - (at - replay.start) % FRAME for at in notable + even})
        playback, scenes = Playback(replay), []
        for at in instants:
            playback.seek(at)
            scenes.append([at, scene(playback.world)])
        _, events = play_through(Playback(replay), ())
        header = [replay.header.mode, replay.header.arena, replay.start, replay.end, replay.knock_outs]
        shutil.copy(replay.path, HERE / f"{name}.brawl")
        lines = [",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) for rows in (scenes, events)]
        text = '{{"header": {},\n"scenes": [\n{}],\n"events": [\n{}]}}\n'.format(json.dumps(header), *lines)
        (HERE / f"{name}.json").write_text(text, encoding="utf-8")
        print(name, "seed", seed, len(replay.spans), "chapters", len(scenes), "scenes", len(events), "events")
    assert everything >= {kind.__name__ for kind in facts.Fact.__args__}


if __name__ == "__main__":
    main()
