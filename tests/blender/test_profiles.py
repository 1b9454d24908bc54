"""What stands on the outside of a pipe and in a tunnel."""

import bpy
import numpy as np
import pytest

from support import scene, world
from support.markers import place, rebuild
from support.scene import addon

RADIUS = 8.0


def road(profile):
    """It runs north, 40 m up."""
    curve = scene.make_track(scene.point_curve([(0, 0, 40), (0, 400, 40)]))
    curve.momentum.profile = profile
    rebuild()
    return curve


def off_axis(obj):
    """For each vertex: meters from the pipe's axis, and its height over that."""
    x, _, z = np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices]).T
    return np.hypot(x, z - 40 + RADIUS), z - 40 + RADIUS


@pytest.mark.parametrize("kind", ["START", "CHECKPOINT"])
def test_a_gate_is_a_ring_while_it_is_on_an_outer_pipe(kind):
    curve = road("WALLED")
    gate = place(kind, (0, 200, 40))
    arch, meshes = gate.data, len(bpy.data.meshes)
    curve.momentum.profile = "OUTER_PIPE"
    rebuild(may_create=False)
    assert (gate.data, len(bpy.data.meshes)) == (arch, meshes)
    rebuild()
    radii, heights = off_axis(gate)
    assert not ((radii < RADIUS) | ((radii > RADIUS + 0.1) & (radii < RADIUS + 5))).any()
    assert heights.min() < -RADIUS - 5
    curve.momentum.profile = "TUNNEL"
    rebuild()
    assert gate.data == arch


def test_a_gate_that_the_user_has_reshaped_keeps_its_mesh():
    curve = road("WALLED")
    gate = place("CHECKPOINT", (0, 200, 40))
    arch = gate.data
    arch.vertices[0].co.z -= 1
    curve.momentum.profile = "OUTER_PIPE"
    rebuild()
    assert gate.data == arch


def test_a_pad_settles_on_the_underside_of_a_pipe():
    road("OUTER_PIPE")
    pad = place("PAD", (0.2, 200, 20))
    assert pad.matrix_world.translation.z == pytest.approx(40 - 2 * RADIUS, abs=0.03)
    assert pad.matrix_world.col[2].z < -0.99


def test_pillars_hold_a_tunnel_and_keep_off_a_pipes_underside():
    curve = road("TUNNEL")
    world.block("Post", (-0.7, -0.7, -2), (0.7, 0.7, 2))
    scene.activate(curve)
    bpy.ops.momentum.add_supports(source="Post")
    rebuild()
    assert len(world.pillars(curve.momentum.supports[0])[0]) >= 9
    curve.momentum.profile = "OUTER_PIPE"
    rebuild()
    carrier = curve.momentum.supports[0].carrier
    assert not (carrier and carrier.data.vertices)


def test_a_gates_area_in_godot_goes_round_a_pipe_and_touches_nothing():
    track, areas = (
        scene.fresh_track(road("OUTER_PIPE")),
        addon("blender.export.writers.godot_areas"),
    )
    course = addon("course.track_course").TrackCourse(track, addon("sim.base.tuning").Tuning())
    document = addon("course.writing.track_json").course_document(course, "", np.zeros(3))
    mesh = scene.fresh_mesh(track, 3)
    space = areas.FreeSpace(
        addon("common.json_values").y_up(mesh.vertices[mesh.triangles]), document
    )
    gate = document["checkpoints"][0]
    assert space.is_on_outer_pipe(gate)
    boxes = space.round_pipe(gate, areas.box_over(16, 17, 0.25, 5.75))
    lows, highs = np.array(boxes).swapaxes(0, 1)[..., :2]
    turn = np.linspace(0, 2 * np.pi, 50)
    for radius, is_covered in ((RADIUS + 1, True), (RADIUS + 4, True), (RADIUS, False), (4, False)):
        points = np.column_stack([radius * np.sin(turn), radius * np.cos(turn) - RADIUS])[:, None]
        inside = ((lows <= points) & (points <= highs)).all(axis=2).any(axis=1)
        assert (inside == is_covered).all(), radius


def test_a_themes_rings_go_round_an_outer_pipe_and_its_cars():
    curve = road("OUTER_PIPE")
    scene.activate(curve)
    bpy.ops.momentum.dress(theme="ORBIT")
    rebuild()
    rings = curve.momentum.repeats["Rings"]
    assert rings.carrier.data.vertices
    parts = [rings.object] if rings.object else rings.collection.all_objects
    x, _, z = np.vstack([scene.array(part.data.vertices, "co", 3) for part in parts]).T
    assert np.hypot(x, z + RADIUS).min() > RADIUS + 7
    assert z.min() < -2 * RADIUS - 7
