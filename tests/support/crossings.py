"""Tracks whose roads cross on one level."""

from dataclasses import replace
from functools import cache
from math import cos, radians, sin

import numpy as np

from momentum_addon.sim.base.tuning import VehicleKind
from momentum_addon.track.meetings.marking import marks_for
from support.driving import course_of
from support.shapes import circle, poly, smooth, track_of

NORTH = poly([(0, -400, 0), (0, 400, 0)])


def across(degrees, height=0.0, slope=0.0, reach=(-400, 400), east=0.0, **changes):
    """A straight through the origin, so many degrees east of north."""
    way = np.array([sin(radians(degrees)), cos(radians(degrees)), slope])
    return poly([way * meters + (0, east, height) for meters in reach], **changes)


def eight(height=0.0, first=0.0, size=(300, 120), **changes):
    """Its crossing is at the origin, at points 0 and 8 unless it starts `first` points later."""
    angle = (np.arange(16) + first) * np.pi / 8
    x, y = size[0] * np.sin(angle), size[1] * np.sin(2 * angle)
    return smooth(np.column_stack([x, y, height / 2 * np.cos(angle)]), True, **changes)


def marked(*splines, **settings):
    sections = marks_for(track_of(*splines, **settings).paths).sections
    return track_of(*splines, sections=sections, **settings)


def with_branch():
    """It leaves to the right, crosses the main line, and comes back from the left."""
    points = [(0, -390), (60, -250), (70, -110), (0, 0), (-70, 110), (-60, 250), (0, 390)]
    return marked(poly([(0, -500, 0), (0, 500, 0)]), smooth([(x, y, 0.4) for x, y in points[::-1]]))


TRACKS = {
    "square": lambda: marked(NORTH, across(90)),
    "shallow": lambda: marked(NORTH, across(20, 0.5, radius=[0.6, 0.6], tilt=[0.05, 0.05])),
    "wide": lambda: marked(replace(NORTH, radius=np.full(2, 0.4)), across(-35, radius=[2, 2])),
    "sloping": lambda: marked(NORTH, across(70, -0.3, slope=0.04)),
    "eight": lambda: marked(eight(0.6, tilt=[0.06] * 16)),
    "bends": lambda: marked(circle(150).moved((150, 0, 0)), circle(120).moved((85, 85, 0.3))),
    "branch": with_branch,
}


@cache
def built(name):
    return TRACKS[name]()


@cache
def raced(name, handling=VehicleKind.HOVER):
    return course_of(built(name), handling=handling)
