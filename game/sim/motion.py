"""Movement as a function of time.

Sending positions every tick costs bytes, and leaves a client to guess between them. Instead, a fighter has a
track: a list of straight legs, from the recent past to the end of its plan. Its position at any instant is
a linear interpolation along one leg. So walking costs no work and no bytes until the plan changes, a client
draws it exactly at any frame rate, and the rewind of lag compensation is a look-up.
"""

import math
from collections.abc import Iterable, Sequence
from enum import IntEnum

import msgspec

from game.sim.units import STEPS, Point

HISTORY = 1000  # ms of the past that a track keeps, which bounds any rewind
_MOST_PAST_LEGS = 64
SLACK = 0.01  # units, for rounding
_NEVER = 2**62


class Gait(IntEnum):
    WALK = 0
    DASH = 1
    KNOCKED = 2
    BRACED = 3  # standing, in the wind-up of a movement
    CHARGE = 4
    LEAP = 5


_WALK = Gait.WALK  # an enum's members are slow to look up


class Leg(msgspec.Struct, gc=False):  # quicker to make than a dataclass
    start: int
    end: int
    x0: float
    y0: float
    x1: float
    y1: float
    gait: Gait = Gait.WALK
    at_waypoint: bool = True  # False if it ends only because the pace changes


Track = list[Leg]
Pace = tuple[int, int, float]  # from when, until when, and by what the walking speed is multiplied


def standing(at: int, x: float, y: float) -> Leg:
    return Leg(at, at, x, y, x, y)


def leg_at(track: Track, time: float) -> Leg:
    leg = track[index := len(track) - 1]
    while leg.start > time and index:
        leg = track[index := index - 1]
    return leg


def legs_from(track: Track, time: float) -> Track:
    """The track without the legs that are over by then."""
    index = len(track) - 1
    while track[index].start > time and index:
        index -= 1
    return track[index:]


def position(track: Track, time: float) -> Point:
    leg = track[index := len(track) - 1]
    while leg.start > time:  # not through `leg_at`: this is a crowded fight's hottest function
        if not index:
            return leg.x0, leg.y0
        leg = track[index := index - 1]
    if time >= leg.end:
        return leg.x1, leg.y1
    share = (time - leg.start) / (leg.end - leg.start)
    return leg.x0 + (leg.x1 - leg.x0) * share, leg.y0 + (leg.y1 - leg.y0) * share


def position_and_velocity(track: Track, time: float) -> tuple[Point, float, float]:
    """The velocity is in units a second."""
    leg = leg_at(track, time)
    if not leg.start <= time < leg.end:
        return ((leg.x0, leg.y0) if time < leg.start else (leg.x1, leg.y1)), 0.0, 0.0
    dx, dy, duration = leg.x1 - leg.x0, leg.y1 - leg.y0, leg.end - leg.start
    share, pace = (time - leg.start) / duration, 1000 / duration
    return (leg.x0 + dx * share, leg.y0 + dy * share), dx * pace, dy * pace


def rounded_position(leg: Leg, at: int) -> Point:
    """To wire precision, and always toward the leg's origin: new orders must never gain ground."""
    start, end = leg.start, leg.end
    if at >= end:
        return leg.x1, leg.y1
    x, y = leg.x0, leg.y0
    if at <= start:
        return x, y
    share = (at - start) / (end - start) * STEPS
    return x + math.trunc((leg.x1 - x) * share) / STEPS, y + math.trunc((leg.y1 - y) * share) / STEPS


def free_from(track: Track, at: int) -> tuple[int, float, float]:
    """When and where a walk ordered at `at` begins: a dash or knock-back runs to its end first."""
    leg = track[index := len(track) - 1]
    while leg.end > at:
        if leg.gait:
            return leg.end, leg.x1, leg.y1
        if leg.start <= at or not index:
            x, y = rounded_position(leg, at)
            return at, x, y
        leg = track[index := index - 1]
    return at, leg.x1, leg.y1


def waypoints_left(track: Track, at: int) -> list[Point]:
    ahead = legs_from(track, at)
    return [(leg.x1, leg.y1) for leg in ahead if leg.end > at and leg.at_waypoint and not leg.gait]


def burst_length(track: Track, since: float) -> float:
    """The whole length of the dashes, knock-backs and the like that are not over by then."""
    length, index = 0.0, len(track)
    while index:
        leg = track[index := index - 1]
        if leg.gait and leg.end > since:
            length += math.hypot(leg.x1 - leg.x0, leg.y1 - leg.y0)
        if leg.start <= since:
            break
    return length


def time_to_circle(x: float, y: float, vx: float, vy: float, radius: float) -> float:
    """When a point at (x, y) with that velocity comes within `radius` of (0, 0); infinity if never."""
    if (outside := x * x + y * y - radius * radius) <= 0:
        return 0
    closing, speed_squared = -(x * vx + y * vy), vx * vx + vy * vy
    room = closing * closing - speed_squared * outside
    return (closing - math.sqrt(room)) / speed_squared if closing > 0 and room >= 0 else math.inf


def first_within(track: Track, centre: Point, radius: float, since: int) -> int | None:
    """The first instant from `since` on at which the track is inside a circle, if it ever is."""
    left_of, right_of = centre[0] - radius - SLACK, centre[0] + radius + SLACK
    above, below = centre[1] - radius - SLACK, centre[1] + radius + SLACK
    track = legs_from(track, since)
    for index, leg in enumerate(track):
        # Most legs pass far from the circle, which is quickly seen.
        if leg.x0 < left_of > leg.x1 or leg.x0 > right_of < leg.x1:
            continue
        if leg.y0 < above > leg.y1 or leg.y0 > below < leg.y1:
            continue
        start, following = max(leg.start, since), track[index + 1] if index + 1 < len(track) else None
        if following and following.start <= start:
            continue
        x, y = position(track, start)
        left = max(leg.end - start, 1)
        wait = time_to_circle(x - centre[0], y - centre[1], (leg.x1 - x) / left, (leg.y1 - y) / left, radius)
        if wait <= max((min(leg.end, following.start) if following else leg.end) - start, 0):
            return start + math.ceil(wait)
    return None


def walk(track: Track, at: int, waypoints: Iterable[Point], speed: float, paces: Sequence[Pace]) -> None:
    """Replace the plan from `at` on; no waypoints means stop."""
    start, x, y = free_from(track, at)
    _forget(track, start)
    for x1, y1 in waypoints:
        while x != x1 or y != y1:
            pace, change = speed, _NEVER
            for begin, end, factor in paces:
                if start < begin:
                    change = begin if begin < change else change
                elif start < end:
                    pace, change = pace * factor, end if end < change else change
            # sqrt, unlike hypot, gives the same bits on every machine.
            dx, dy = x1 - x, y1 - y
            end = start + math.ceil(math.sqrt(dx * dx + dy * dy) * 1000.0 / pace) if pace else _NEVER
            leg = Leg(start, end, x, y, x1, y1)
            if end <= change:
                track.append(leg)
                start, x, y = end, x1, y1
                break
            cut_x, cut_y = rounded_position(leg, change)
            track.append(Leg(start, change, x, y, cut_x, cut_y, _WALK, cut_x == x1 and cut_y == y1))
            start, x, y = change, cut_x, cut_y
    if not track or track[-1].end != start:
        track.append(standing(start, x, y))


def burst(track: Track, at: int, duration: int, to: Point, gait: Gait) -> None:
    """Start a dash, a knock-back or the like, which cuts any other movement short."""
    x, y = rounded_position(leg_at(track, at), at)
    _forget(track, at)
    track.append(Leg(at, at + duration, x, y, *to, gait))


def halt(track: Track, at: int) -> None:
    x, y = rounded_position(leg_at(track, at), at)
    _forget(track, at)
    track.append(standing(at, x, y))


def _forget(track: Track, at: int) -> None:
    """Drop the plan from `at` on, and the past that no rewind can reach."""
    count = len(track)
    while count and track[count - 1].start >= at:
        del track[count := count - 1]
    while count > 1 and (track[1].start < at - HISTORY or count > _MOST_PAST_LEGS):
        del track[0]
        count -= 1
