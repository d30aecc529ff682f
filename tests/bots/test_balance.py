"""Coarse checks on few matches. tests/benchmarks/bots.py measures the goals themselves."""

import itertools

import pytest

from game.bots import Level
from game.bots.controls import DENIABLE
from game.bots.moveset import Purpose, read_moveset
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.characters import BUILT_IN, Slot
from tests.support.bouts import Gym, challenger_wins, report


def moves_made(gym):
    used = {fact.slot.name.lower() for fact in gym.seen(facts.Used)}
    return used | {
        name for name, kind in (("dash", facts.Dashed), ("guard", facts.Guarded)) if gym.seen(kind)
    }


@pytest.mark.parametrize("character", BUILT_IN)
def test_bots_use_every_move_of_every_character(character):
    gym = Gym(f"version = 2\ncharacters = ['{character}', 'monk']", bots=0)
    bot = gym.crew.enter(character)
    gym.crew.enter("monk")
    gym.play(60)
    gym.facts = [fact for fact in gym.facts if getattr(fact, "id", 0) == bot.id]
    assert moves_made(gym) == {"attack", *DENIABLE}


@pytest.mark.parametrize("move", DENIABLE)
def test_a_denied_move_is_never_made(move):
    gym = Gym(bots=0)
    for _ in BUILT_IN:
        gym.crew.enter(denied=[move])
    gym.play(20)
    assert moves_made(gym) == {"attack", *DENIABLE} - {move}


@pytest.mark.parametrize("character", load_rules("deathmatch").playable, ids=lambda character: character.name)
def test_a_person_has_a_quarter_of_a_second_to_answer_every_attack(character):
    for move in read_moveset(character):
        if move.purpose is Purpose.STRIKE:
            assert move.time_to(move.best_range) >= 250, Slot(move.slot)


def test_no_character_is_hopeless_and_duels_are_short():
    found = report(60, duel=True)
    assert all(0.15 < share < 0.85 for share in found["win_rates"]["character"].values())
    assert 6 <= found["duel_seconds"]["median"] <= 15


@pytest.mark.parametrize("mode", ["deathmatch", "classic"])
@pytest.mark.parametrize(("weaker", "stronger"), list(itertools.pairwise(Level)))
def test_each_level_beats_the_one_below(mode, weaker, stronger):
    assert challenger_wins(30, mode=mode, duel=True, level=weaker, challenger=stronger) >= 0.7


def test_never_defending_loses_to_a_hard_bot_and_a_beginner_beats_an_easy_one():
    assert challenger_wins(30, duel=True, challenger="naive") < 0.3
    assert challenger_wins(30, duel=True, challenger="beginner", level=Level.EASY) > 0.5


def test_the_manuals_hunter_beats_an_easy_bot():
    assert challenger_wins(30, duel=True, challenger="hunter", character="monk", level=Level.EASY) > 0.5
