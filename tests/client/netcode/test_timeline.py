"""One's own fighter runs ahead of the server and the others behind it, and neither jumps."""

import math

import pytest

from game.client.netcode.timeline import Timeline
from net import Link

ROOM = 5000  # ms by which the room's clock is ahead of the local one
REWIND = 400


def timeline_on(**link):
    timeline = Timeline()
    timeline.advance(0, ROOM, Link(**link), REWIND)
    return timeline


def test_each_instant_is_a_little_over_half_a_round_trip_from_the_server():
    timeline = timeline_on(rtt=0.2)
    assert 100 < timeline.own - ROOM < 150
    assert 100 < ROOM - timeline.shown < 150


@pytest.mark.parametrize("trouble", [{"jitter": 0.02}, {"loss": 0.1}])
def test_jitter_and_loss_widen_both_margins(trouble):
    calm, rough = timeline_on(rtt=0.1), timeline_on(rtt=0.1, **trouble)
    assert rough.shown < calm.shown and rough.own > calm.own


def test_the_margins_keep_within_what_the_server_rewinds():
    timeline = timeline_on(rtt=0.25, jitter=0.1, loss=0.3)
    assert timeline.own - timeline.shown <= REWIND


def test_a_change_of_link_is_met_by_a_change_of_pace():
    timeline = timeline_on(rtt=0)
    for local in range(10, 5001, 10):
        before = timeline.shown
        timeline.advance(local, ROOM + local, Link(rtt=0.3), REWIND)
        assert 7.9 < timeline.shown - before < 10.1
    assert timeline.shown == pytest.approx(timeline_on(rtt=0.3).shown + 5000)


def test_an_error_of_seconds_is_mended_at_once():
    timeline = timeline_on()
    timeline.advance(0, ROOM + 3000, Link(), REWIND)
    assert timeline.shown == pytest.approx(timeline_on().shown + 3000)


def test_a_pause_holds_both_instants():
    timeline = timeline_on()
    before = timeline.shown, timeline.own
    timeline.hold(900)
    assert (timeline.shown, timeline.own) == pytest.approx(before)


def test_an_order_counts_from_the_last_frame_unless_that_was_long_ago():
    timeline = timeline_on()
    assert timeline.instant_for_order(16) == math.ceil(timeline.own)
    assert timeline.instant_for_order(500) > timeline.own + 450


@pytest.mark.parametrize("frame", [4, 7, 16])
def test_an_order_is_due_just_after_it_arrives_at_any_frame_rate(frame):
    timeline = timeline_on()
    for local in range(frame, 3000, frame):
        timeline.advance(local, ROOM + local, Link(), REWIND)
    now = local + frame
    assert 0 < timeline.instant_for_order(now) - (ROOM + now) <= 3
