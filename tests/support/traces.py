"""All that the recorded traces and lap times use of Momentum's own modules.

Courses come in as plain data, and what happened goes out as plain data. When the modules change,
this file follows, and the cases and the recordings stay as they are.
"""

from typing import NamedTuple

from momentum_addon.course.markers import lay_out_markers, pad_at
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.props import model
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Start
from momentum_addon.track.build import build_track
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section, TrackSettings
from support.strips import strip, stripped


class Seen(NamedTuple):
    """One racer after one step."""

    position: tuple
    forward: tuple
    up: tuple
    lean: float  # rad, of a monowheel's rider
    speed: float
    path: int  # the last that it was on; 0 is the main line
    airborne: bool  # no road holds it
    boosting: bool
    rope_out: bool
    wall_hits: int
    respawns: int


def course_of(layout, vehicle):
    """`layout` is a `support.trace_cases.Layout`."""

    def styled(profile=None, **rest):
        return rest | ({"profile": Profile(ProfileKind[profile])} if profile else {})

    columns = ("co", "handle_left", "handle_right", "tilt", "radius", "cyclic")
    track = build_track(
        [Spline(*(curve[name] for name in columns)) for curve in layout.curves],
        TrackSettings(**styled(**layout.settings)),
        [Section(0, **styled(**section)) for section in layout.sections],
        (),
    )
    track = stripped(track, *(strip(**each) for each in layout.strips))
    tuning = Tuning(handling=VehicleKind[vehicle])
    pads = [
        pad_at(frame_at(track, Location(0, parameter, lateral=lateral), on_surface=True))
        for parameter, lateral in layout.pads
    ]
    markers = lay_out_markers(
        track, anchors=layout.anchors, pads=pads, hook_range=tuning.hook_range
    )
    return TrackCourse(track, tuning, markers, props=_props(layout))


def _props(layout):
    def at(position):
        return Pose(position, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))

    return model.Props(
        bodies=tuple(
            model.Prop("", model.PropShape[shape], at(position), half, mass)
            for shape, position, half, mass in layout.bodies
        ),
        triggers=tuple(
            model.Trigger("", at(position), half, model.Effect[effect])
            for effect, position, half in layout.triggers
        ),
        pools=tuple(model.Pool("", at(position), half) for position, half in layout.pools),
    )


class Drive:
    """A free drive. `start` is meters along the main line, meters to its right and m/s; without
    it the players start on the grid. `nudge` moves every car by that many meters on each axis."""

    def __init__(self, course, players, start=None, nudge=0.0):
        self._race = RecordedRace(course, Setup(players=players, start=start and Start(0, *start)))
        for racer in self._race.racers if nudge else ():
            body = racer.vehicle.body
            body.position = tuple(value + nudge for value in body.position)

    def step(self, inputs):
        """For each player, a dictionary of the inputs that are not at rest."""
        self._race.step([Inputs(**each) for each in inputs])

    def racers(self):
        return [seen_of(racer) for racer in self._race.racers]

    def props(self):
        """Where each body is."""
        world = self._race.world
        return [item.body.position for item in world.items] if world else []


def seen_of(racer):
    car = racer.vehicle
    return Seen(
        *car.pose,
        lean=car.lean,
        speed=car.speed,
        path=racer.last_contact.path.number,
        airborne=not (car.contact and car.contact.solid),
        boosting=car.boost > 0,
        rope_out=racer.hook.anchor is not None,
        wall_hits=racer.wall_hits,
        respawns=racer.respawns,
    )


def bot_lap(course, skill):
    """One bot's lap from the grid: its time, and what was seen at each step."""
    race = RecordedRace(course, Setup(players=0, bots=1, laps=1, skill=skill))
    (racer,) = race.racers
    seen = [seen_of(racer) for _ in race.steps()]
    return racer.finish_time, seen
