"""Courses and cars for the simulation's tests."""

from dataclasses import replace
from math import cos, sin

import numpy as np

from momentum_addon.common.work import to_the_end
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.planning import plan_of
from momentum_addon.course.racing_line import predict
from momentum_addon.course.strategy import Strategy, bake_plans
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.sim.base import vec
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, Tuning
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.vehicles.hover import HoverCar
from support.shapes import straight, track_of

COAST, FLAT_OUT = Inputs(), Inputs(throttle=1.0)


def course_of(track, anchors=(), pads=(), **tuning):
    tuning = replace(Tuning(), **tuning)
    markers = lay_out_markers(track, anchors=anchors, pads=pads, hook_range=tuning.hook_range)
    return TrackCourse(track, tuning, markers)


def best_plan(course):
    to_the_end(bake_plans(course))
    return course.plans.plan()


def plan_by(course, branches):
    """A whole lap by these branches. The course gets its own plans too, for a bot that strays."""
    to_the_end(bake_plans(course))
    return plan_of(Strategy(course).along(branches))


def on_straight(height=1.0, roll=0.0, heading=0.0, speed=0.0, width=16.0, tilt=0.0, **tuning):
    """100 m along a road that runs north."""
    course = course_of(track_of(straight(4000, tilt=[tilt, tilt]), width=width), **tuning)
    racer = Racer(course, "", Start(0, 100.0))
    forward = (sin(heading), cos(heading), 0.0)
    position = (height * sin(tilt), 100.0, height * cos(tilt))
    pose = Pose(position, forward, vec.rotate(vec.WORLD_UP, forward, roll + tilt))
    racer.vehicle = HoverCar(course.tuning, pose, course.road.find(position))
    racer.vehicle.body.velocity = vec.scale(forward, speed)
    return racer


def run(racer, seconds, inputs=COAST, watch=lambda car: car.pose.position):
    seen = []
    for _ in range(round(seconds / STEP)):
        racer.step(inputs)
        seen.append(watch(racer.vehicle))
    return np.array(seen)


def finished_race(course, bots=8, laps=1):
    race = RecordedRace(course, Setup(players=0, bots=bots, laps=laps))
    while not race.is_over:
        race.step()
        assert race.time < 200 * laps
    return race


def racing_line(course):
    """As it is exported: by the fastest branches, and without the hook."""
    return predict(Strategy(course, use_hook=False).fastest())
