import math

import pytest

from game.sim import facts, orders
from game.sim.facts import Phase
from game.sim.modes.flag import Status
from game.sim.throws import THROW_RANGE
from game.sim.units import to_steps
from tests.support.dojo import Dojo, arena_with

BLUE_STAND, RED_STAND = (-8, 0), (8, 0)
BLUE, RED = 1, 2


class Field(Dojo):
    """Ann and Cy are blue, and Bo and Di are red."""

    def __init__(self, rules="", character="monk", **marks):
        arena = arena_with(stand_1=[BLUE_STAND], stand_2=[RED_STAND], **marks)
        super().__init__(f'version = 2\ngoal = "flag"\nteams = true\n{rules}', arena)
        places = {character: (0, -9), "monk_2": (2, -9), "monk_3": (0, 9), "monk_4": (2, 9)}
        self.ann, self.bo, self.cy, self.di = self.enter_as(**places)
        self.mode = self.world.mode

    def steal(self, thief, then):
        """Take the scroll, and be at `then` with it."""
        self.put(thief, *(RED_STAND if thief.team == BLUE else BLUE_STAND))
        self.wait(1)
        self.match.record(facts.Sprung(self.now, thief.id, *to_steps(*then)))
        self.wait(facts.SPRING_TIME + 10)
        assert thief.is_carrying(self.now)

    def throw(self, fighter, x, y):
        self.give(fighter, orders.Throw(self.now, *to_steps(x, y)))

    def fell(self, victim, by=0):
        self.match.record(facts.KnockedOut(self.now, victim.id, by and by.id))
        self.match.knocked_out(victim)

    def red(self):
        """The red scroll's status and place."""
        return self.mode.scroll(RED).status, self.mode.place(self.world, RED, self.now)

    @property
    def news(self):
        self.wait(0)
        return [fact.what for fact in self.seen(facts.Announced)]


def test_a_scroll_is_stolen_carried_slowly_and_won_at_the_own_stand():
    field = Field("score_limit = 1")
    field.walk(field.ann, RED_STAND, BLUE_STAND)
    field.wait(3000)
    start = field.where(field.ann)
    field.wait(1000)
    assert math.dist(start, field.where(field.ann)) == pytest.approx(
        0.75 * field.ann.character.walk_speed, 0.01
    )
    assert field.red() == (Status.CARRIED, field.where(field.ann))
    field.wait(3000)
    assert field.news == ["scroll-stolen", "scroll-won"]
    assert (field.world.winner, field.ann.score, field.cy.score) == (BLUE, 1, 0)
    assert field.ann.tally.feats == (1, 0, 0) and not field.ann.is_carrying(field.now)


def test_a_knock_out_drops_it_and_an_owner_returns_it():
    field = Field()
    field.steal(field.ann, (0, 0))
    field.fell(field.ann, field.bo)
    assert field.red() == (Status.DROPPED, (0, 0)) and field.mode.team_scores == [0, 0]
    field.walk(field.bo, (0, 0))
    field.wait(2500)
    assert field.red() == (Status.HOME, RED_STAND)
    assert field.match.impacts.tallies[field.bo.id]["rescues"] == 2


def test_an_ally_takes_a_dropped_scroll_on_and_its_timer_is_forgotten():
    field = Field()
    field.steal(field.ann, (0, 0))
    field.fell(field.ann)
    field.walk(field.cy, (0, 0))
    field.wait(12_000)
    assert field.mode.scroll(RED)[:2] == (Status.CARRIED, field.cy.id)


def test_a_scroll_that_nobody_touches_flies_home():
    field = Field("scroll_return = 3")
    field.steal(field.ann, (0, 0))
    field.fell(field.ann)
    field.wait(2900)
    assert field.red()[0] == Status.DROPPED
    field.wait(1000)
    assert field.red() == (Status.HOME, RED_STAND)


def test_a_carrier_who_leaves_drops_it_and_comes_back_without_it():
    field = Field()
    field.steal(field.ann, (0, 0))
    field.match.roster.leave(field.ann, may_return=True)
    assert field.red() == (Status.DROPPED, (0, 0))
    field.put(field.bo, 0, 0)
    field.wait(1000)
    back = field.match.roster.come_back(field.ann)
    field.wait(500)
    assert not back.is_carrying(field.now) and field.red()[0] == Status.HOME


def test_a_carrier_who_is_moved_to_the_other_team_drops_it_where_it_stood():
    field = Field()
    field.steal(field.cy, (0, 0))
    for red in (field.bo, field.di):
        field.match.roster.leave(red)
    field.wait(4100)
    assert field.cy.team == RED and not field.cy.is_carrying(field.now)
    assert field.red() == (Status.DROPPED, (0, 0))


def test_a_carrier_who_falls_into_a_pit_sends_it_home():
    field = Field(pit=[(0, 2)])
    field.steal(field.ann, (0, 0))
    field.match.record(facts.KnockedBack(field.now, field.ann.id, *to_steps(0, 2), ()))
    field.wait(1200)
    assert not field.ann.hp and field.red() == (Status.HOME, RED_STAND)


def test_a_dash_cannot_step_over_it_however_long_the_tick():
    field = Field()
    field.put(field.ann, 8, -1.7)
    field.dash(field.ann, 8, 9)
    field.match.advance(field.now + 1000)
    assert math.dist(field.where(field.ann), RED_STAND) > 1.5 and field.ann.is_carrying(field.now)


def test_a_leap_passes_over_it_unless_it_lands_there():
    field = Field(character="panda")
    field.put(field.ann, 8, -4)
    field.special(field.ann, 8, 4)
    field.wait(1500)
    assert field.where(field.ann) == (8, 4) and not field.news
    field.special(field.ann, *RED_STAND)
    field.wait(1500)
    assert field.news == ["scroll-stolen"]


def test_a_carrier_keeps_it_on_a_spring():
    field = Field(back_spring=[(3, 0)])
    field.steal(field.ann, (5, 0))
    field.walk(field.ann, (3, 0))
    field.wait(1500)
    assert field.red() == (Status.CARRIED, (-3, 0))


def test_taking_it_ends_the_protection_of_a_spawn():
    field = Field("protection = 9")
    field.steal(field.ann, (0, 0))
    assert not field.ann.is_under("protection", field.now)


def test_a_pass_crosses_a_wall_and_finds_an_ally_who_runs():
    field = Field(wall=[(-2, y) for y in range(-3, 4)])
    field.steal(field.ann, (0, 0))
    field.put(field.cy, -5, 2)
    field.walk(field.cy, (-5, 9))
    field.throw(field.ann, -5, 1)
    assert not field.ann.is_carrying(field.now) and field.red()[0] == Status.THROWN
    field.wait(700)
    assert field.red() == (Status.CARRIED, field.where(field.cy))
    assert field.match.impacts.tallies[field.ann.id]["passes"] == 1


@pytest.mark.parametrize("leaves", [False, True])
def test_a_pass_to_an_ally_who_is_lost_meanwhile_comes_down(leaves):
    field = Field()
    field.steal(field.ann, (0, 0))
    field.put(field.cy, -5, 3)
    field.throw(field.ann, -5, 3)
    (field.match.roster.leave if leaves else field.fell)(field.cy)
    field.wait(700)
    assert field.red() == (Status.DROPPED, (-5, 3))


RING = [(x, y) for x in (-6, -5, -4) for y in (-1, 0, 1) if (x, y) != (-5, 0)]


@pytest.mark.parametrize(
    ("marks", "aim", "expected"),
    [
        ({}, (-500, 0), (Status.DROPPED, (3 - THROW_RANGE, 0))),
        ({}, (500, 0), (Status.DROPPED, (10.5, 0))),
        ({"wall": [(0, 0)]}, (-4, 0), (Status.DROPPED, (-4, 0))),
        ({"wall": [(0, 0)]}, (0, 0), (Status.DROPPED, (1, 0))),
        ({"water": RING}, (-5, 0), (Status.DROPPED, (-3, 0))),
        ({"pit": [(0, 0)]}, (0, 0), (Status.HOME, RED_STAND)),
    ],
)
def test_a_throw_ends_where_it_can_be_fetched_or_else_at_home(marks, aim, expected):
    field = Field(**marks)
    field.steal(field.ann, (3, 0))
    field.throw(field.ann, *aim)
    field.wait(1600)
    assert field.red() == expected


def test_only_a_carrier_throws_and_it_has_no_skill():
    field = Field()
    field.throw(field.cy, 0, 0)
    field.steal(field.ann, (0, 0))
    field.skill(field.ann, -5, 0)
    assert not field.seen(facts.Threw) and not field.seen(facts.Used)
    field.throw(field.ann, 0, 5)
    field.skill(field.ann, -5, 0)
    assert len(field.seen(facts.Threw)) == len(field.seen(facts.Used)) == 1


def test_a_carrier_who_waits_at_the_stand_scores_when_the_own_scroll_is_back():
    field = Field()
    field.steal(field.bo, (0, 0))
    field.steal(field.ann, BLUE_STAND)
    field.wait(2000)
    assert field.mode.team_scores == [0, 0]
    field.fell(field.bo)
    field.put(field.cy, 0, 0)
    field.wait(1000)
    assert field.mode.team_scores == [1, 0]
    field.wait(15_000)
    assert "scrolls-recalled" not in field.news


def test_a_stand_off_ends_on_time_however_the_scrolls_are_passed_about():
    field = Field()
    field.steal(field.bo, (4, 4))
    field.steal(field.ann, (-4, -4))
    for _ in range(14):
        field.throw(field.ann, -4, -4)
        field.wait(1000)
    assert field.ann.is_carrying(field.now) and field.bo.is_carrying(field.now)
    field.wait(1500)
    assert [field.mode.scroll(team).status for team in (BLUE, RED)] == [Status.HOME] * 2
    assert not (field.ann.is_carrying(field.now) or field.bo.is_carrying(field.now))


def test_only_the_thief_of_the_team_that_is_behind_gets_haste():
    field = Field()
    field.mode.team_scores = [0, 1]
    field.steal(field.bo, (4, 4))
    field.steal(field.ann, (-4, -4))
    assert field.ann.is_under("haste", field.now) and not field.bo.ends("haste")


def test_a_tie_goes_to_sudden_death_which_the_next_scroll_wins():
    field = Field("time_limit = 5")
    field.wait(9000)
    assert field.world.sudden_death and field.world.phase is Phase.FIGHT
    field.steal(field.bo, (5, 0))
    field.walk(field.bo, RED_STAND)
    field.wait(1000)
    assert (field.world.phase, field.world.winner) == (Phase.RESULTS, RED)


def test_one_player_alone_can_win_and_the_next_match_starts_afresh():
    dojo = Dojo("flag", arena_with(stand_1=[BLUE_STAND], stand_2=[RED_STAND]))
    (ann,) = dojo.enter((0, 0))
    dojo.walk(ann, *[RED_STAND, BLUE_STAND] * dojo.rules.score_limit)
    while dojo.world.phase is Phase.FIGHT:
        dojo.wait(500)
    assert (dojo.world.phase, dojo.world.winner) == (Phase.RESULTS, BLUE)
    dojo.wait(12_000)
    assert dojo.world.phase is Phase.FIGHT and dojo.world.mode.team_scores == [0, 0]
