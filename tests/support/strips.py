"""Strips for the core's tests."""

from momentum_addon.sim.road.strips import Strip
from momentum_addon.track.layers.strips import with_strips
from momentum_addon.track.ribbon.settings import Section

ICE, DIRT, SPEED = {"grip": 0.35}, {"grip": 0.75, "drag": 0.3}, {"boost": 18.0}


def strip(start, end, left=-1.0, right=1.0, spline=0, **figures):
    """Between two parameters of a spline."""
    return Section(spline, start, end), Strip("Strip", "ice", 0, 0, 0, left, right, **figures)


def stripped(track, *strips):
    return with_strips(track, strips)
