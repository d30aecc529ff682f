"""With characters, what a player draws on a slow and lossy link is what the server decides."""

import math
from collections import defaultdict

import pytest

from game.client import events
from game.client.drawn_hazards import Relation
from game.sim.facts import KnockedBack, Phase
from game.sim.units import to_steps
from tests.support import sparring
from tests.support.network import Weather
from tests.support.screen import PROMISES, Screen, figures_of
from tests.support.table import FRAME, Table, hotel

KIT = "tests/play/kit.toml"


def seated(*cast, weather=hotel):
    """Each of the cast is (character, x, y)."""
    table = Table(KIT)
    players = [table.join(f"{name} {n}", weather(), character=name) for n, (name, _, _) in enumerate(cast)]
    table.run(2)
    table.place(*((player, x, y) for player, (_, x, y) in zip(players, cast, strict=True)))
    for player in players:
        player.events.clear()
    return table, *players


def seen(player, kind):
    return [event for event in player.events if type(event) is kind]


def watched(table, player):
    samples = defaultdict(list)
    table.each_frame.append(Screen(player, samples).look)
    return samples


def spar(size, rooms, seconds):
    samples = defaultdict(list)
    for room in rooms:
        table = Table(sparring.RULES, room + 1)
        players = [table.join(name, hotel(), character=name) for name in sparring.cast_of(room, size)]
        table.run(2)
        table.updated_elsewhere = True
        table.each_frame += [sparrer.frame for sparrer in sparring.sparrers(players, room, samples)]
        table.run(seconds)
    return samples


def test_near_misses_last_moment_defences_and_blows_go_as_they_were_drawn():
    """The link benchmark has the samples for 99% of each. Here a broken promise fails far more often."""
    samples = spar(2, range(6), 30)
    assert all(len(samples[name]) >= 3 and samples[name].count(False) <= 1 for name in PROMISES), {
        name: (samples[name].count(False), len(samples[name])) for name in PROMISES
    }


def test_corrections_stay_small_in_a_brawl_with_every_move():
    figures = figures_of(spar(4, (0, 3), 12))
    assert figures["own step p99"] < 0.02 and figures["other step p99"] < 0.05
    assert max(figures[f"{name} step max"] for name in ("own", "other", "hazard")) < 0.25
    assert figures["taken back"][0] == 1


@pytest.mark.parametrize(
    ("move", "shows"),
    [
        ("attack", lambda player: player.world.hazards.aimed and player.me.action),
        ("skill", lambda player: player.me.action and player.me.skill_cooldown),
        ("special", lambda player: player.world.areas and player.me.action),
        ("guard", lambda player: player.me.guarding and seen(player, events.Guard)),
        ("dash", lambda player: player.me.dashing and player.me.x > 0),
    ],
)
def test_a_move_shows_in_the_frame_of_its_key_and_only_once(move, shows):
    table, ann = seated(("thrower", 0, 0))
    getattr(ann, move)(5, 0)
    table.network.now += FRAME / 2
    ann.update()
    ann.events += ann.world.events
    assert shows(ann)
    samples = watched(table, ann)
    table.run(2)
    kinds = [type(event) for event in ann.events if type(event) is not events.Struck]
    assert len(kinds) == len(set(kinds)) and not samples["taken back"]


@pytest.mark.parametrize(("attacker", "distance"), [("striker", 2), ("thrower", 1)])
@pytest.mark.parametrize(("defence", "verdict"), [("dash", events.Dodged), ("guard", events.Parried)])
def test_a_defence_works_against_an_attack_that_strikes_before_its_news_arrives(
    attacker, distance, defence, verdict
):
    table, ann, bo = seated((attacker, 0, 0), ("mason", distance, 0), weather=lambda: Weather(rtt=0.25))
    ann.attack(5, 0)
    strikes_at = ann.me.state.used_at + 200
    table.run_until(lambda: bo.world.own_time > strikes_at + 10)
    assert not (bo.others[0].action or bo.world.projectiles)
    getattr(bo, defence)(-5, 0)
    table.run(1.5)
    assert bo.me.hp == bo.me.max_hp and len(seen(bo, verdict)) == 1


def test_a_projectile_that_hit_before_its_news_arrived_is_drawn_hitting():
    table, ann, bo = seated(("thrower", 0, 0), ("mason", 0.5, 0), weather=lambda: Weather(rtt=0.25))
    ann.attack(5, 0)
    table.run_until(lambda: bo.world.projectiles)
    (shot,) = bo.world.projectiles
    assert math.dist((shot.x, shot.y), (bo.me.x, bo.me.y)) < shot.radius + 0.5
    table.run(1)
    assert len(seen(bo, events.Landed)) == len(seen(bo, events.Hit)) == 1


def test_an_own_projectile_meets_its_target_as_the_hit_is_shown():
    table, ann, _ = seated(("thrower", 0, 0), ("mason", 3, 0))
    places = []
    table.each_frame.append(lambda: places.extend(shot.x for shot in ann.world.projectiles))
    ann.attack(3, 0)
    table.run_until(lambda: seen(ann, events.Landed))
    assert places == sorted(places) and 1.8 < places[-1] < 3
    assert table.run_until(lambda: seen(ann, events.Hit)) < 0.2


@pytest.mark.parametrize("move", ["attack", "special"])
def test_a_push_or_a_pull_is_predicted_and_needs_no_correction(move):
    table, ann, bo = seated(("thrower", -7, 0), ("mason", 0, 0))
    getattr(ann, move)(1.5, 0)
    table.run_until(lambda: bo.me.x > 0.5)
    assert not seen(bo, events.Hit)
    table.run(4)
    assert seen(bo, events.Hit) and bo.world.corrected < 0.1 and not table.disagreements()


def steady():
    return Weather(rtt=0.2)


def test_no_push_is_predicted_from_a_projectile_that_meets_someone_else_first():
    table, ann, cy, bo = seated(("thrower", -8, 0), ("mason", -1.2, 0), ("mason", 0, 0), weather=steady)
    ann.attack(0, 0)
    table.run(1.5)
    assert cy.me.hp < cy.me.max_hp and bo.world.corrected == 0


def test_a_predicted_push_is_taken_back_as_soon_as_its_attack_is_known_to_have_been_cut_short():
    table, ann, bo = seated(("thrower", -2, 0), ("mason", 0, 0), weather=steady)
    ann.attack(0, 0)
    table.run_until(lambda: table.world.hazards)
    table.run(0.17)
    table.room.match.impacts.stun(table.world.fighters[ann.me.id], 900)
    table.run_until(lambda: bo.world.prediction.shoves)
    table.run_until(lambda: bo.world.latest.fighters[ann.me.id].ends("stun"))
    assert not bo.world.prediction.shoves


def test_a_push_is_predicted_though_a_guard_is_raised_the_wrong_way_while_the_hit_waits():
    table, ann, bo = seated(("thrower", -1, 0), ("mason", 0, 0), weather=steady)
    ann.attack(0, 0)
    table.run_until(lambda: bo.world.projectiles)
    bo.guard(5, 0)
    table.run(1.5)
    assert bo.me.x > 0.5 and bo.world.corrected < 0.1


def test_a_dash_keeps_its_pace_when_the_news_of_an_earlier_push_arrives():
    table, ann = seated(("mason", 0, 0), weather=steady)
    match = table.room.match
    match.record(KnockedBack(match.now, ann.me.id, *to_steps(0.2, 0), (), 160))
    table.run(0.08)
    ann.dash(0, 5)
    errors = []
    table.each_frame.append(lambda: errors.append(ann.me.error))
    table.run(1)
    assert ann.me.y > 3 and max(errors) < 0.5


@pytest.mark.parametrize("weather", [hotel, Weather])
def test_a_deflection_is_seen_by_all_three(weather):
    cast = ("thrower", 0, 0), ("mason", 8, 0), ("striker", 4, 6)
    table, ann, bo, cy = seated(*cast, weather=weather)
    watcher = table.join("Watcher", weather(), watch=True)
    relations = defaultdict(set)

    def look():
        for player in table.players:
            relations[player] |= {(s.relation, s.owner, s.vx > 0) for s in player.world.projectiles}

    table.each_frame.append(look)
    ann.attack(8, 0)
    table.run_until(lambda: any(shot.x > 6.5 for shot in bo.world.projectiles))
    bo.guard(0, 0)
    assert table.run_until(lambda: any(shot.vx < 0 for shot in bo.world.projectiles)) < 0.15
    assert seen(bo, events.Parried)
    table.run(2)
    out, back = (ann.me.id, True), (bo.me.id, False)
    assert relations[ann] == {(Relation.OWN, *out), (Relation.ENEMY, *back)}
    assert relations[bo] == {(Relation.ENEMY, *out), (Relation.OWN, *back)}
    assert relations[cy] == {(Relation.ENEMY, *out), (Relation.ENEMY, *back)}
    assert relations[watcher] == {(Relation.NEUTRAL, *out), (Relation.NEUTRAL, *back)}
    for player in table.players:
        (hit,), (_,) = seen(player, events.Hit), seen(player, events.Parried)
        assert (hit.fighter.id, hit.by.id, hit.cause.name) == (ann.me.id, bo.me.id, "DEFLECTION")


@pytest.mark.parametrize("move", ["attack", "skill", "special", "dash"])
@pytest.mark.parametrize(("rival", "blow"), [("striker", "skill"), ("executioner", "attack")])
def test_a_move_that_a_late_stun_or_knock_out_denies_is_taken_back_without_a_jump(move, rival, blow):
    table, ann, bo = seated(("thrower", 0, 0), (rival, 2, 0))
    samples = watched(table, ann)
    getattr(bo, blow)(0, 0)
    table.run_until(
        lambda: table.world.fighters[ann.me.id].ends("stun") or not table.world.fighters[ann.me.id].hp
    )
    assert ann.me.alive and not ann.me.stunned
    getattr(ann, move)(-8, 0)
    table.run(0.9)
    assert (ann.me.x, ann.me.y, ann.me.action, ann.me.skill_cooldown, ann.me.dash_cooldown) == (
        0,
        0,
        None,
        0,
        0,
    )
    assert samples["taken back"] == [True] * (move != "dash") and not ann.world.hazards.fading
    assert max(samples["own step"] + samples["hazard step"]) < 0.25
    assert not table.disagreements()


@pytest.mark.parametrize("head_start", [0.3, 0.5, 0.7])
def test_a_walk_goes_round_a_wall_that_rises_across_it(head_start):
    table, ann, bo = seated(("thrower", -5, 0.5), ("mason", 6, 0.5))
    samples = watched(table, ann)
    ann.move_to(4, 0.5)
    table.run(head_start)
    bo.skill(0.5, 0.5)
    table.run(4)
    assert len(ann.world.arena.raised) >= 4 and ann.world.arena.raised == table.world.arena.raised
    assert math.dist((ann.me.x, ann.me.y), (4, 0.5)) < 0.02
    assert max(samples["own step"]) < 0.25 and not table.disagreements()


def flying(player):
    """Each projectile's place, as it would be at instant 0."""
    return [round(shot.x - shot.vx * shot.time / 1000, 1) for shot in player.world.projectiles]


@pytest.mark.parametrize("watch", [False, True])
def test_a_newcomer_sees_what_is_in_the_air_and_on_the_ground(watch):
    table, ann, bo = seated(("mason", -10, 10), ("thrower", 0, -10))
    ann.attack(10, 10)
    bo.special(0, -15)
    table.run(0.8)
    cy = table.join("Cy", Weather(rtt=0.05), watch=watch)
    table.run(0.3)
    assert flying(cy) == flying(bo) != [] and len(cy.world.areas) == 1
    assert {h.relation for h in cy.world.areas} == {Relation.NEUTRAL if watch else Relation.ENEMY}


@pytest.mark.parametrize("outage", ["cut", "suspended"])
def test_a_projectile_outlasts_an_outage_and_hits_once(outage):
    table, ann, bo = seated(("mason", -9, 0), ("thrower", 9, 0))
    ann.attack(9, 0)
    table.run(0.5)
    for player in ann, bo:
        player.host.cut()
        player.host.suspended = outage == "suspended"
    table.run(1.5)
    ann.host.suspended = bo.host.suspended = False
    table.run(1.5)
    assert flying(ann) == flying(bo) != []
    table.run(3)
    assert len(seen(ann, events.Hit)) == len(seen(bo, events.Hit)) == 1 and not table.disagreements()


def test_no_hazard_or_wall_outlasts_its_match():
    table, ann, bo = seated(("mason", -9, 0), ("thrower", 9, 0))
    ann.skill(-9, 5)
    table.run(0.5)
    ann.attack(9, 0)
    bo.special(9, 5)
    table.run(1)
    assert bo.world.projectiles and ann.world.areas and bo.world.arena.raised
    started_at = table.world.started_at
    table.room.match.end_match()
    table.run_until(lambda: ann.world.sim.started_at == bo.world.sim.started_at != started_at)
    table.run(0.2)
    for world in ann.world, bo.world:
        assert world.phase is Phase.FIGHT
        assert not (world.projectiles or world.areas or world.hazards.fading or world.arena.raised)
    table.place((ann, 0, 0), (bo, 4, 0))
    bo.attack(0, 0)
    table.run(1.5)
    assert ann.me.hp == ann.me.max_hp - 10 and not table.disagreements()


def test_a_player_who_loses_the_seat_sees_hazards_as_a_watcher_does():
    table, ann, bo = seated(("mason", -9, 0), ("thrower", 9, 5))
    ann.attack(9, 0)
    table.run(1)
    bo.world.give_up_fighter()
    table.run(0.1)
    assert [(shot.relation, shot.time) for shot in bo.world.projectiles] == [
        (Relation.NEUTRAL, bo.world.time)
    ]
