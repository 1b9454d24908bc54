"""The scenes that are timed. Each function opens a new file, and returns the track to work on."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from support import scene
from support.scene import addon

Road = Callable[[int], bpy.types.Object]  # given a size: 1 for the usual, or 10

SAMPLES = sorted((Path(__file__).parents[1] / "sample_scenes").glob("*.blend"))
PROFILES = ("WALLED", "OPEN", "HALF_PIPE", "TUBE", "CAGE", "OUTER_PIPE", "TUNNEL", "CUSTOM")
BRANCH_LENGTH, ASIDE = 400.0, 60.0  # m


def fresh(name: str) -> bpy.types.Object:
    """One of the tests' curves, which is not yet a track."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return scene.reference_curve(name)


def circuit(size: int) -> bpy.types.Object:
    return scene.make_track(fresh(f"circuit-{5 * size}km"))


def sample(path: Path) -> bpy.types.Object:
    bpy.ops.wm.open_mainfile(filepath=str(path))
    return scene.activate(addon("blender.sync.tracks").scene_tracks(bpy.context.scene)[0])


def generated(profile: str, size: int) -> bpy.types.Object:
    """A random track of 4 km for each size, all of it in one profile."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.momentum.generate(seed=3, length=4000 * size)
    curve = bpy.context.active_object
    if profile == "CUSTOM":
        gutter = [(-9, 2, 0), (-7, 0.5, 0), (-3, 0, 0), (3, 0, 0), (7, 0.5, 0), (9, 2, 0)]
        curve.momentum.profile_curve = scene.point_curve(gutter)
    curve.momentum.sections.clear()
    curve.momentum.profile = profile
    bpy.ops.momentum.rebuild()
    return scene.activate(curve)


def with_pads(size: int) -> bpy.types.Object:
    curve = circuit(size)
    main = scene.main_ribbon(curve)
    places = main.at(main.stations(np.linspace(0, main.length, 200 * size, endpoint=False)))
    bpy.ops.momentum.place(kind="PAD", location=places.position[0])
    first = bpy.context.active_object
    for position in places.position[1:]:  # as Shift+D makes them
        pad = first.copy()
        pad.location = position
        bpy.context.collection.objects.link(pad)
    bpy.context.view_layer.update()
    bpy.ops.momentum.rebuild()
    return scene.activate(curve)


def with_sections(size: int) -> bpy.types.Object:
    """20 for each size, in turn a tube, a half-pipe and a tunnel."""
    curve, count = circuit(size), 20 * size
    points = len(curve.data.splines[0].bezier_points)
    for number in range(count):
        section = curve.momentum.sections.add()
        section.profile = ("TUBE", "HALF_PIPE", "TUNNEL")[number % 3]
        for end, share in ((section.start, 0.3), (section.end, 0.6)):
            point, end.share = divmod((number + share) * points / count, 1)
            end.point = int(point)
    bpy.ops.momentum.rebuild()
    return curve


def with_branches(size: int) -> bpy.types.Object:
    """3 for each size, evenly spaced, on alternate sides."""
    curve, count = fresh(f"circuit-{5 * size}km"), 3 * size
    tracks = addon("blender.sync.tracks")
    main = tracks.read(curve).main
    for number in range(count):
        start = (number + 0.2) * main.length / count
        rows = main.at(main.stations(start + BRANCH_LENGTH * np.linspace(0, 1, 5)))
        out = ASIDE * (-1) ** number * np.array([0, 0.5, 1, 0.5, 0])[:, None]
        points = rows.position + out * rows.binormal
        reach = np.gradient(points, axis=0) / 3
        reach[[0, -1]] = rows.forward[[0, -1]] * BRANCH_LENGTH / 12
        handles = {"handle_left": points - reach, "handle_right": points + reach}
        scene.add_spline(curve, {"cyclic": False, "co": points, "radius": np.ones(5), **handles})
    if (joined := len(tracks.read(scene.make_track(curve)).branches)) != count:
        raise RuntimeError(f"Only {joined} of {count} branches joined")
    return curve


def with_tracks(size: int) -> bpy.types.Object:
    """10 circuits of 5 km for each size, one above another."""
    curve = circuit(1)
    for number in range(1, 10 * size):
        other = scene.reference_curve("circuit-5km")
        other.location.z = 200 * number
        scene.make_track(other)
    return scene.activate(curve)


BARE: dict[str, Road] = {
    "circuit": circuit,
    **{profile.lower(): partial(generated, profile) for profile in PROFILES},
}
CROWDED: dict[str, Road] = {
    "pads": with_pads,
    "sections": with_sections,
    "branches": with_branches,
    "tracks": with_tracks,
}
