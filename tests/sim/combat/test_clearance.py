"""Passing by the hazards that can meet nothing saves work, and changes nothing."""

import pytest

from game import Sandbox
from game.sim.combat.collisions import Collisions


@pytest.mark.parametrize(("mode", "arena"), [("deathmatch", "market"), ("sumo", None), ("teams", "temple")])
def test_a_match_goes_as_if_every_hazard_were_swept_every_time(mode, arena, monkeypatch):
    def play():
        box = Sandbox(mode, arena, bots=6, bot_level="hard", seed=1)
        box.step(25)
        return box.match.tape

    flights, fly = [], Collisions._fly
    monkeypatch.setattr(Collisions, "_fly", lambda *arguments: flights.append(fly(*arguments)))
    tape, needed = play(), len(flights)
    monkeypatch.setattr("game.sim.combat.collisions.clear_until", lambda hazard, world, since: since)
    assert play() == tape
    assert needed < len(flights) - needed
