"""The drives and laps that are recorded, as plain data. Nothing here imports Momentum."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

VEHICLES = ("HOVER", "ARCADE", "FLYER", "MONOWHEEL", "ON_FOOT")


@dataclass(frozen=True, eq=False)
class Layout:
    curves: list  # the main line first
    settings: dict = field(default_factory=dict)
    sections: tuple = ()  # of the main line, between its control points
    pads: tuple = ()  # a control point's index with a share of the next segment, and m to the right
    anchors: tuple = ()
    bodies: tuple = ()  # shape, position, half sizes and kg
    triggers: tuple = ()  # effect, position and half sizes
    pools: tuple = ()  # position and half sizes
    strips: tuple = ()  # between control points, with a grip, a drag and a boost


@dataclass(frozen=True, eq=False)
class Trace:
    """`script`, `route` and `pace` are read only to record. A test plays the stored inputs."""

    vehicle: str
    layout: Layout
    meets: Callable  # whether a run did what the trace is named for
    start: tuple | None = (10.0, 0.0, 0.0)  # m along, m to the right and m/s; None is the grid
    pace: float = 45.0  # m/s that the driver keeps to
    route: dict | None = None  # the curve that the driver follows, if not the main line
    scripts: tuple = ((),)  # for each player: from, until (s), and inputs that overrule the driver


def curve(*nodes, closed=False, scale=1.0, tilt=None, radius=None):
    """A Bezier through nodes of x, y, z, degrees left of north and, if it is not level, a slope.
    Between two nodes that lie on a circle, it is that circle."""
    nodes = np.array([(*node, 0.0)[:5] for node in nodes], dtype=float)
    points, heading = nodes[:, :3] * scale, np.radians(nodes[:, 3])
    way = np.column_stack([-np.sin(heading), np.cos(heading), nodes[:, 4]])
    turn = (np.roll(heading, -1) - heading + np.pi) % (2 * np.pi) - np.pi
    reach = np.linalg.norm(np.roll(points, -1, axis=0) - points, axis=1) / 3 / np.cos(turn / 4) ** 2
    return {
        "co": points,
        "handle_left": points - way * np.roll(reach, 1)[:, None],
        "handle_right": points + way * reach[:, None],
        "tilt": np.radians(tilt or [0.0] * len(points)),
        "radius": np.array(radius or [1.0] * len(points)),
        "cyclic": closed,
    }


def north(*distances):
    return [(0, y, 0, 0) for y in distances]


def column(run, name, axis=None):
    """Of the first player, at every step."""
    values = np.array([getattr(racers[0], name) for racers in run.racers])
    return values if axis is None else values[:, axis]


def between(run, low, high):
    y = column(run, "position", 1)
    return (low < y) & (y < high)


def _traces_of(vehicle):
    """Someone on foot covers a tenth of the distance, and so gets small courses."""
    walks, flies = vehicle == "ON_FOOT", vehicle == "FLYER"
    k = 0.1 if walks else 1.0
    settings = {"width": 4.0} if walks else {}
    # Off the center line, where two facets of a pipe meet and rounding would choose between them.
    usual = (2.03, 0.17, 0.0) if walks else (10.3, 0.7, 30.0)

    def trace(layout, meets, script=(), start=usual, **more):
        return Trace(vehicle, layout, meets, start, scripts=(script,), **more)

    def stays_on(run):
        return not column(run, "respawns").any()

    # A bend that climbs, banks and narrows, between straights.
    bend = curve(
        *north(0, 130),
        (-30, 240, 6, 25, 0.05),
        (-60, 350, 10, 0),
        (-60, 900, 0, 0),
        scale=k,
        tilt=[0, 0, -15, 10, 0],
        radius=[1, 1, 0.8, 1.2, 1],
    )
    road = Layout([bend], settings)

    def hits_walls(run):
        if walks:  # whose touches are not counted: it is held a shoulder's width from the wall
            return (np.abs(column(run, "position", 0)[between(run, 0, 13)] - 1.7) < 0.01).sum() > 30
        return column(run, "wall_hits")[-1] >= 2

    swerves = [(0.3, 0.6, {"steer": 1.0}), (0.6, 1.6, {"steer": 0.0}), (5, 6.5, {"steer": -0.7})]
    if not walks:
        swerves[0] = (0.3, 1.5, {"steer": 0.6})
    yield "walls", trace(road, hits_walls, swerves)

    pedals = [
        (2, 2.4, {"left_air_brake": True}),
        (3, 3.4, {"right_air_brake": True}),
        (4, 5, {"throttle": 0.0}),
        (5, 5.7, {"throttle": 0.0, "brake": 1.0}),
    ]

    def slows(run):
        speed = column(run, "speed")
        return np.ptp(speed[600:684]) > 0.4 * speed[600] and stays_on(run)

    # Neither passes through a standstill, where rounding decides the step at which it sets off.
    yield "brakes", trace(road, slows, pedals, start=(*usual[:2], 0.0))

    def reverses(run):
        return column(run, "position", 1)[-1] < 150 * k and column(run, "forward", 1).min() > 0

    script = [(0, 10, {"throttle": 0.0, "brake": 1.0, "steer": -0.02, "pitch": 0.0})]
    yield "reverse", trace(road, reverses, script, start=(200.3 * k, 0.17, 0.0))

    for name, profile in {"tube": "TUBE", "half-pipe": "HALF_PIPE", "cage": "CAGE"}.items():
        pipe = Layout(
            [curve(*north(0, 120), (-15, 300, 5, 8), (-30, 480, 5, 0), (-30, 900, 0, 0), scale=k)],
            settings,
            ({"start": 1, "end": 2, "profile": profile, "blend": 60.0 * k},),
        )

        def rides_the_side(run):
            inside = between(run, 120 * k, 300 * k)
            if flies:
                touches = np.ptp(column(run, "wall_hits")[inside]) > 0
            else:
                touches = column(run, "up", 2)[inside].min() < 0.8
            ends = column(run, "position", 1)[[0, -1]] / k
            return touches and ends[0] < 60 and ends[1] > 360 and stays_on(run)

        swerve = (3.0, 3.3, {"steer": 1.0}) if walks else (3.0, 4.0, {"steer": 0.8})
        if vehicle == "MONOWHEEL":  # whose rider the rim would throw
            swerve = (3.0, 3.75, {"steer": 0.8})
        script = [swerve, (3.3, 3.9, {"steer": 0.0})] if walks else [swerve]
        yield name, trace(pipe, rides_the_side, script)

    if walks:
        ramp, lip, landing = curve(*north(0, 20, 22.5, 90)), 20, 22.5
    else:
        ramp = curve(*north(0, 120), (0, 180, 4, 0, 0.14), (0, 220, 2, 0, -0.05), *north(320, 900))
        lip, landing = 180, 220
    first = 1 if walks else 2
    gap = Layout([ramp], settings, ({"start": first, "end": first + 1, "gap": True},))

    def clears_the_gap(run):
        airborne = column(run, "airborne")
        flew = airborne[between(run, lip + 1, landing - 1)]
        return len(flew) and flew.all() and not airborne[-1] and stays_on(run)

    yield "jump", trace(gap, clears_the_gap, [(3.55, 3.7, {"hook": True})] * walks, pace=55.0)

    if not flies:  # which cannot fall
        slow = (14.0, 0.0, 0.0) if walks else (165.0, 0.0, 8.0)

        def falls(run):
            """It is put back before the gap, and may have time to fall again."""
            return column(run, "position", 2).min() < -10 and column(run, "respawns")[-1] >= 1

        yield "fall", trace(gap, falls, start=slow, pace=8.0)

    if walks:
        side = curve((0, 4, 0, -50), (11, 21, 0.3, 0), (0, 38, 0, 50))
    else:
        side = curve((0, 70, 0, -10), (35, 210, 3, 0), (0, 350, 0, 10))
    route = curve(*north(0, 1, 2, 3, 900), scale=k)
    for key in ("co", "handle_left", "handle_right"):
        route[key][1:4] = side[key]
    route["handle_right"][0], route["handle_left"][1] = route["co"][0], route["co"][1]
    route["handle_right"][3], route["handle_left"][4] = route["co"][3], route["co"][4]

    def forks_and_merges(run):
        paths = column(run, "path")
        return (paths[0], paths.max(), paths[-1]) == (0, 1, 0) and stays_on(run)

    forked = Layout([curve(*north(0, 900), scale=k), side], settings)
    yield "branch", trace(forked, forks_and_merges, route=route)

    def is_boosted(run):
        boosting = column(run, "boosting")
        return boosting.any() and not boosting[0] and not boosting[-1]

    padded = replace(road, pads=((0.6, 0.5),))
    if walks:  # whom a pad leaves alone, and a trigger makes run

        def is_boosted_later(run):
            return is_boosted(run) and not column(run, "boosting")[between(run, 0, 12)].any()

        padded = replace(padded, triggers=(("BOOST", (0.0, 15.0, 1.0), (2.0, 0.2, 1.0)),))
        yield "pad", trace(padded, is_boosted_later, [(0, 10, {"left_air_brake": False})])
    else:
        yield "pad", trace(padded, is_boosted)

    def is_put_back(run):
        return column(run, "respawns")[-1] == 1 and column(run, "speed")[-1] > 1

    yield "respawn", trace(road, is_put_back, [(5, 5.3, {"respawn": True})])


def _hairpin(run_up):
    nodes = [*north(0, run_up), (-40, run_up + 40, 0, 90), (-80, run_up, 0, 180)]
    return curve(*nodes, (-80, -400, 0, 180))


def _other_traces():
    def swings(run):
        heading = column(run, "forward", 1)[column(run, "rope_out")]
        return heading[0] > 0.9 and heading[-1] < -0.9 and not column(run, "wall_hits").any()

    swing = Layout([_hairpin(200)], anchors=((-40.0, 200.0, 8.0),))
    script = [(2.6, 4.4, {"hook": True, "throttle": 1.0, "brake": 0.0, "steer": 0.0})]
    yield "HOVER swing", Trace("HOVER", swing, swings, (40.0, 2.0, 55.0), 55.0, None, (script,))

    def loses_sight(run):
        """The key is held throughout, and pressed again with the anchor ahead and in range."""
        rope = column(run, "rope_out")
        return rope[between(run, 30, 90)].all() and not rope[between(run, 100, 900)].any()

    hidden = Layout(
        [curve(*north(0, 100, 300, 900))],
        sections=({"start": 1, "end": 2, "walls": (20.0, 20.0), "blend": 1.0},),
        anchors=((30.0, 110.0, 5.0), (30.0, 260.0, 5.0)),
    )
    script = [(0, 4, {"hook": True}), (4.5, 10, {"hook": True})]
    yield (
        "HOVER hidden anchor",
        Trace("HOVER", hidden, loses_sight, (20.0, 0.0, 30.0), 30.0, None, (script,)),
    )

    def with_profile(profile):
        line = curve(*north(0, 100), (-15, 380, 5, 6), (-30, 660, 0, 0), (-30, 1500, 0, 0))
        return Layout([line], sections=({"start": 1, "end": 2, "profile": profile},))

    def goes_underneath(run):
        """And is back on the road beyond the pipe."""
        up, height = column(run, "up", 2), column(run, "position", 2)
        is_back = between(run, 430, 900)[-1] and up[-1] > 0.99 and height[-1] > 0
        return up.min() < -0.99 and is_back and not column(run, "respawns").any()

    script = [(2.4, 3.0, {"steer": 0.7}), (3.0, 7.5, {"steer": 0.0})]
    for vehicle in ("HOVER", "ARCADE"):
        yield (
            f"{vehicle} outer pipe",
            Trace(
                vehicle,
                with_profile("OUTER_PIPE"),
                goes_underneath,
                (10.3, 0.7, 45.0),
                scripts=(script,),
            ),
        )

    def meets_the_roof(run):
        inside = between(run, 100, 380)
        height, hits = column(run, "position", 2)[inside], column(run, "wall_hits")[inside]
        return np.ptp(hits) > 0 and 8 < height.max() < 14

    script = [(2.4, 3.4, {"pitch": 0.6})]
    yield (
        "FLYER tunnel",
        Trace(
            "FLYER", with_profile("TUNNEL"), meets_the_roof, (10.3, 0.7, 45.0), scripts=(script,)
        ),
    )

    def hops(run):
        return np.ptp(column(run, "position", 2)) > 1.5

    level = Layout([curve(*north(0, 900))])
    yield "MONOWHEEL hop", Trace("MONOWHEEL", level, hops, scripts=([(3, 3.2, {"hook": True})],))

    def bumps(run):
        """The second player never steers, so only the first can move it sideways."""
        return np.ptp([racers[1].position[0] for racers in run.racers]) > 0.5

    scripts = [(0, 0.1, {"throttle": 0.0}), (0, 1, {"steer": 0.0}), (1, 2, {"steer": 0.3})]
    scripts = scripts, [(0, 10, {"steer": 0.0})]
    yield "HOVER bump", Trace("HOVER", level, bumps, None, scripts=scripts)

    def meets_props(run):
        moved = np.linalg.norm(np.subtract(run.props[-1], run.props[0]), axis=1)
        slowed = np.diff(column(run, "speed"))[between(run, 140, 160)[1:]].min() < -5
        return (moved[:2] > 3).all() and slowed and column(run, "boosting").any()

    props = replace(
        level,
        bodies=(
            ("BALL", (0.6, 50.0, 1.0), (1.0, 1.0, 1.0), 40.0),
            ("BOX", (-1.3, 262.0, 0.7), (0.8, 0.6, 0.7), 60.0),
        ),
        triggers=(
            ("SLOW", (0.0, 150.0, 2.0), (8.0, 2.0, 2.0)),
            ("BOOST", (0.0, 180.0, 2.0), (8.0, 2.0, 2.0)),
        ),
        pools=(((0.0, 230.0, 0.0), (8.0, 10.0, 1.0)),),
    )
    yield "HOVER props", Trace("HOVER", props, meets_props, (10.3, 0.7, 0.0), 30.0)


TRACES = {
    f"{vehicle} {name}": trace for vehicle in VEHICLES for name, trace in _traces_of(vehicle)
} | dict(_other_traces())


@dataclass(frozen=True, eq=False)
class Lap:
    layout: Layout
    paths: tuple = (0,)  # that the bot drives on
    swings: bool = False  # if it has the hook
    flies: bool = False  # over a gap


def _laps():
    # Counterclockwise, with a dent in the far side that a branch can cut off.
    ring = curve(
        *north(0, 120, 300),
        (-70, 370, 4, 90),
        (-140, 300, 8, 180),
        (-140, 240, 8, 180),
        (-90, 150, 4, 180),
        (-140, 60, 0, 180),
        (-140, 0, 0, 180),
        (-70, -70, 0, 270),
        closed=True,
        tilt=[0, 0, 0, -15, 0, 0, 0, 0, 0, 0],
    )
    shortcut = curve((-140, 270, 8, 180), (-143, 150, 4, 180), (-140, 30, 0, 180))
    detour = curve((0, 40, 0, -20), (50, 150, 0, 0), (0, 260, 0, 20))
    outside = curve((-140, 15, 0, 170), (-70, -120, 0, 270), (0, 15, 0, 370))
    tube = {"start": 1, "end": 4, "profile": "TUBE"}
    yield "circuit", Lap(Layout([ring], pads=((0.7, 3.0),)))
    yield "tube", Lap(Layout([ring], sections=(tube,)))
    yield "faster branch", Lap(Layout([ring, shortcut]), (0, 1))
    yield "slower branch", Lap(Layout([ring, detour]))
    yield "three branches", Lap(Layout([ring, detour, shortcut, outside]), (0, 2))
    dents = [(60, 160, 0, 0), *north(260, 380), (-60, 480, 0, 0), *north(580, 660)]
    cuts = curve(*north(35, 160, 285)), curve(*north(355, 480, 605))
    winding = curve(*north(-60, 60), *dents)
    yield "two faster branches", Lap(Layout([winding, *cuts]), (0, 1, 2))
    ramp = curve(*north(0, 300), (0, 360, 4, 0, 0.14), (0, 410, 3, 0, -0.05), *north(510, 800))
    yield "jump", Lap(Layout([ramp], sections=({"start": 2, "end": 3, "gap": True},)), flies=True)
    ends = [(-40, 340, 0, 90), (-80, 300, 0, 180), (-80, 0, 0, 180), (-40, -40, 0, 270)]
    anchors = ((-40.0, 300.0, 8.0), (-40.0, 0.0, 8.0))
    oval = curve(*north(150, 300), *ends, *north(0), closed=True)
    yield "anchors", Lap(Layout([oval], anchors=anchors), swings=True)
    yield "sprint", Lap(Layout([_hairpin(300)]))


# A walker's bot would take a quarter of an hour over each.
LAPS = {
    f"{vehicle} {name} {skill}": (vehicle, lap, skill)
    for name, lap in _laps()
    for vehicle in VEHICLES
    if vehicle != "ON_FOOT"
    for skill in (1.0, 0.8)
}
