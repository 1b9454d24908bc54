"""Roads have the surface, the chunks and the repeats that were recorded.

Only operators, settings and the objects that a user sees are used here. If the surface is meant
to change, `tools/dev.py record -- surface` records it afresh.
"""

from collections import defaultdict

import bpy
import numpy as np
import pytest

from support import recorded, reference, scene
from support.trace_cases import curve as bezier

SAMPLES = ("oval", "showcase", "cage_run", "playground")
LEVELS = ("Road", "LOD1", "LOD2", "Collision")  # as in the objects' names
UNIT = 1e-4  # m in one stored step
NEAR = 1e-3  # m


def at_points(curve, indices, operator, spline=0, **arguments):
    scene.select_points(curve, *indices, spline=spline)
    bpy.ops.object.mode_set(mode="EDIT")
    assert operator(**arguments) == {"FINISHED"}
    bpy.ops.object.mode_set(mode="OBJECT")


def add_section(curve, first, last, kind="INHERIT", spline=0, **settings):
    at_points(curve, range(first, last + 1), bpy.ops.momentum.add_section, spline, kind=kind)
    for name, value in settings.items():
        setattr(curve.momentum.sections[-1], name, value)


def kitchen_sink():
    profile = scene.point_curve([(-4, 2, 0), (-2.5, 0.3, 0), (0, 0, 0), (2, 0, 0), (4, 1, 0)])
    target = bpy.data.objects.new("Target", None)
    target.location = (-290, 1000, 120)
    bpy.context.collection.objects.link(target)
    nodes = [
        *((0, y, 0, 0) for y in (0, 200, 420)),  # the branch is beside these
        (10, 520, 4, -10),  # 3: a half-pipe
        (20, 620, 8, 0),
        (10, 720, 14, 10),  # 5: which becomes a tube
        (-20, 820, 10, 25),
        (-70, 900, 10, 40),  # 7: a cage
        (-150, 970, 20, 60),
        (-250, 1000, 20, 90),  # 9: facing the target
        (-350, 980, 24, 110),
        (-430, 900, 20, 160),  # 11: a custom profile
        (-440, 800, 16, 180),
        (-440, 700, 16, 180),  # 13: a gap
        (-440, 660, 14, 180),
        (-440, 560, 10, 180),  # 15: parallel transport
        (-400, 480, 40, 230, 0.3),
        (-330, 400, 30, 190),
        (-330, 300, 20, 180),  # 18: open, and facing away from an axis
        (-330, 200, 10, 180),
        (-330, 100, 10, 180),  # 20: a corner tighter than the road is wide
        (-325, 95, 10, 270),
        (-200, 95, 10, 270),
    ]
    tilt, radius = [0.0] * len(nodes), [1.0] * len(nodes)
    tilt[4], tilt[8], radius[6], radius[12] = 12.0, -20.0, 1.3, 0.8
    curve = scene.empty_curve("Everything")
    scene.add_spline(curve, bezier(*nodes, tilt=tilt, radius=radius))
    scene.add_spline(
        curve, bezier((0, 40, 0, -15), (50, 200, 6, 0), (0, 360, 0, 15), radius=[0.8] * 3)
    )
    curve.location = (30, -20, 5)
    scene.make_track(curve)
    add_section(curve, 3, 5, "HALF_PIPE")
    add_section(curve, 5, 6, "TUBE", blend=25)
    add_section(curve, 7, 8, "CAGE", blend=30)
    add_section(curve, 9, 10, orientation="TOWARD", target=target)
    add_section(curve, 11, 12, "CUSTOM", profile_curve=profile)
    add_section(curve, 13, 14, "GAP")
    add_section(curve, 15, 17, orientation="TRANSPORT", use_tolerance=True, tolerance=0.1)
    add_section(curve, 18, 19, "OPEN", orientation="AWAY", target=target, target_axis="Y")
    add_section(curve, 0, 1, spline=1, use_walls=True, wall_left=0.5, wall_right=4)
    at_points(curve, (1, 4, 16), bpy.ops.momentum.split)
    return curve


def build(name):
    """From nothing, with every level of detail and two repeats."""
    if name in SAMPLES:
        bpy.ops.wm.open_mainfile(filepath=str(reference.ROOT / "sample_scenes" / f"{name}.blend"))
        (curve,) = (obj for obj in bpy.data.objects if obj.type == "CURVE")
    else:
        curve = kitchen_sink() if name == "everything" else scene.reference_curve(name)
        scene.make_track(curve)
    scene.activate(curve)
    post = bpy.data.objects.new("Post", bpy.data.meshes.new("Post"))
    post.data.from_pydata([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [], [(0, 1, 2)])
    for side, spacing, height in (("BOTH", 35, 0), ("CENTER", 90, 6)):
        bpy.ops.momentum.add_repeat()
        repeat = curve.momentum.repeats[-1]
        repeat.object, repeat.side, repeat.spacing, repeat.height = post, side, spacing, height
    curve.momentum.lod_count, curve.momentum.use_collision = 3, True
    assert bpy.ops.momentum.remove_track() == {"FINISHED"}
    assert not chunks(curve, "Road")
    return scene.make_track(curve)


def chunks(curve, level):
    """The corners of each one's triangles."""
    objects = (obj for obj in bpy.data.objects if obj.name.startswith(f"{curve.name} {level}."))
    return [scene.triangles([obj]) for obj in objects if obj.data.polygons]


def posts():
    """For each copy: its origin, and the points a meter along its Y and its Z."""
    matrices = [
        np.array(instance.matrix_world, dtype=np.float64)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances
        if instance.is_instance and instance.object.data.name == "Post"
    ]
    return np.array([m[:3, 3] + [np.zeros(3), m[:3, 1], m[:3, 2]] for m in matrices])


def vertices_of(corners):
    return np.unique(corners.reshape(-1, 3), axis=0)


def bounds_of(pieces):
    return np.array([[corners.min(axis=(0, 1)), corners.max(axis=(0, 1))] for corners in pieces])


def spread(rows, count):
    return rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:count])]


def packed(points):
    return np.round(np.ravel(points) / UNIT).astype(int).tolist()


def unpacked(numbers, *shape):
    return np.reshape(numbers, (-1, *shape, 3)) * UNIT


def seams(pieces):
    """One vertex for each two chunks that have some in common."""
    owners = defaultdict(list)
    for number, corners in enumerate(pieces):
        for vertex in vertices_of(corners).tolist():
            owners[tuple(vertex)].append(number)
    return list({tuple(pair): vertex for vertex, pair in owners.items() if len(pair) > 1}.values())


def record(curve, count):
    found = {}
    for level in LEVELS:
        pieces = chunks(curve, level)
        # As many from each chunk, or a tube's many vertices would crowd out a plain road's.
        share = -(-count // len(pieces))
        found[level] = {
            "chunks": len(pieces),
            "triangles": sum(map(len, pieces)),
            "vertices": packed(np.vstack([spread(vertices_of(each), share) for each in pieces])),
            "seams": packed(seams(pieces)),
        }
    copies = posts()
    bounds = packed(bounds_of(chunks(curve, "Road")))
    return found | {"bounds": bounds, "copies": len(copies), "posts": packed(spread(copies, 40))}


def distances(points, pieces):
    """From each point to each chunk. Exact only where it is more than NEAR, and up to 0.5 m."""
    found = np.full((len(points), len(pieces)), np.inf)
    for number, (corners, (low, high)) in enumerate(zip(pieces, bounds_of(pieces), strict=True)):
        flat = corners.reshape(-1, 3)
        for index in np.flatnonzero(((low - 0.5 < points) & (points < high + 0.5)).all(axis=1)):
            point = points[index]
            beside = flat[np.abs(flat[:, 0] - point[0]) < NEAR]
            apart = np.linalg.norm(beside - point, axis=1).min(initial=np.inf)
            if apart > NEAR:
                (apart,) = reference.distance_to_triangles(point[None], corners)
            found[index, number] = apart
    return found


def assert_near(apart, points, what):
    worst = apart.argmax()
    assert apart[worst] <= NEAR, f"{what}: {apart[worst]:.4f} m off at {points[worst].round(2)}"


def assert_among(wanted, found, what):
    """Each group of points is one of the groups that were found."""
    apart = [np.linalg.norm(found - group, axis=2).max(axis=1).min() for group in wanted]
    assert_near(np.array(apart), wanted[:, 0], what)


@pytest.mark.parametrize("name", [*reference.NAMES, *SAMPLES, "everything"])
def test_a_road_has_the_recorded_surface(name):
    curve = build(name)
    count = {"everything": 1200, "showcase": 500}.get(name, 150)
    stored = recorded.entry("surface", name, lambda: record(curve, count))
    for level in LEVELS:
        pieces, wanted = chunks(curve, level), stored[level]
        assert len(pieces) == wanted["chunks"], level
        assert sum(map(len, pieces)) == pytest.approx(wanted["triangles"], rel=0.01), level
        points = unpacked(wanted["vertices"])
        assert_near(distances(points, pieces).min(axis=1), points, f"{level}'s surface")
        if len(points := unpacked(wanted["seams"])):
            second_nearest = np.sort(distances(points, pieces), axis=1)[:, 1]
            assert_near(second_nearest, points, f"{level}'s seam")
    assert_among(unpacked(stored["bounds"], 2), bounds_of(chunks(curve, "Road")), "A chunk")
    copies = posts()
    assert len(copies) == stored["copies"]
    assert_among(unpacked(stored["posts"], 3), copies, "A repeat")
