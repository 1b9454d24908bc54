"""A chunk whose deck is not where cars drive is refused, and one that is only dressed is not."""

import bmesh
import bpy
import pytest

from support import artist, drawn, scene
from support.artist import aside, chunk_at, select
from support.levels import save
from support.scene import addon, chunks, momentum

ops = bpy.ops


@pytest.fixture
def curve():
    return artist.circuit_off_origin()


def drive(curve):
    addon("blender.course.courses").read_course(bpy.context.scene, curve)


def refusal():
    return pytest.raises(addon("common.findings").MomentumError, match="reshaped or built on")


def widest_face(obj):
    return max((f for f in obj.data.polygons if f.material_index == 0), key=lambda f: f.area)


def raise_a_hill(obj):
    for vertex in list(obj.data.vertices)[len(obj.data.vertices) // 3 :]:
        vertex.co.z += 3


def pull_up_a_spike(obj):
    deck = [face for face in obj.data.polygons if face.material_index == 0]
    obj.data.vertices[deck[10].vertices[0]].co.z += 3


def build_on_it(obj):
    deck = [face for face in obj.data.polygons if face.material_index == 0]
    ops.mesh.primitive_cube_add(size=8, location=obj.matrix_world @ deck[len(deck) // 2].center)
    select(obj, bpy.context.object)
    ops.object.join()


def cut_away(obj):
    obj.modifiers.new("Build", "BUILD")


def array(obj):
    obj.modifiers.new("Array", "ARRAY")


def mirror(obj):
    obj.modifiers.new("Mirror", "MIRROR")


def unlock_and_move(obj):
    obj.lock_location = (False, False, False)
    obj.location.z += 3


def constrain(obj):
    obj.constraints.new("COPY_LOCATION").target = artist.other_object()


def key_it_away(obj):
    artist.key_transform(obj, "location", (0, 0, 100))
    bpy.context.scene.frame_set(21)


@pytest.mark.parametrize(
    "work",
    [
        *(raise_a_hill, pull_up_a_spike, build_on_it, cut_away, array, mirror),
        *(unlock_and_move, constrain, key_it_away),
    ],
)
def test_a_deck_that_is_far_from_the_course_is_named_and_refused(curve, work, tmp_path, capsys):
    work(chunk := chunk_at(curve, 3))
    name = chunk.name
    scene.run_timers()
    assert chunk in chunks(curve)
    with pytest.raises(RuntimeError, match=f"{name} was moved"):
        ops.momentum.check_track()
    file = save(tmp_path / "a.blend")
    for verb in (["check"], ["race"], ["export", "--out", tmp_path]):
        assert momentum(*verb, file) == 1
        assert name in "".join(capsys.readouterr())
    ops.wm.open_mainfile(filepath=str(file))
    ops.momentum.renew_road()
    assert [obj.name for obj in aside()] == [name]
    drawn.assert_one_road()
    ops.momentum.check_track()


@pytest.mark.parametrize(
    "kind", ["BEVEL", "SOLIDIFY", "SUBSURF", "DISPLACE", "WIREFRAME", "WEIGHTED_NORMAL"]
)
def test_dressing_a_chunk_is_not_refused(curve, kind):
    chunk_at(curve, 3).modifiers.new(kind, kind)
    drive(curve)


def test_a_thick_slab_under_the_deck_is_not_refused(curve):
    obj = chunk_at(curve, 3)
    deck = [face for face in obj.data.polygons if face.material_index == 0]
    obj.vertex_groups.new(name="Deck").add([n for f in deck for n in f.vertices], 1, "REPLACE")
    slab = obj.modifiers.new("Slab", "SOLIDIFY")
    slab.thickness, slab.vertex_group = 3, "Deck"
    drive(curve)


@pytest.mark.parametrize("depth", [None, 5, -5], ids=["hole", "pit", "mound"])
def test_a_flaw_in_the_middle_of_a_wide_face_is_refused(curve, depth):
    obj = chunks(curve)[0]
    middle, mesh = widest_face(obj).center.copy(), bmesh.new()
    mesh.from_mesh(obj.data)
    bmesh.ops.subdivide_edges(mesh, edges=mesh.edges[:], cuts=15, use_grid_fill=True)
    mesh.to_mesh(obj.data)
    obj.data.update()
    drive(curve)
    near = [vertex for vertex in mesh.verts if (vertex.co - middle).length < 3]
    for vertex in near:
        if depth:
            vertex.co.z -= depth
        else:
            mesh.verts.remove(vertex)
    mesh.to_mesh(obj.data)
    obj.data.update()
    with refusal():
        drive(curve)


@pytest.mark.parametrize("unit", [1, 0.01])
@pytest.mark.parametrize(
    ("size", "height", "is_in_way"),
    [(4, 2, True), (4, 12, False), (0.4, 0.2, False), (1.2, "on the edge", False)],
)
def test_an_instance_is_refused_where_it_stands_in_a_cars_way(curve, size, height, is_in_way, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    curve.scale = [1 / unit] * 3
    scene.run_timers()
    obj, tree = chunks(curve)[0], bpy.data.node_groups.new("Rocks", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    given, result = map(tree.nodes.new, ("NodeGroupInput", "NodeGroupOutput"))
    kinds = ("Points", "MeshCube", "InstanceOnPoints", "JoinGeometry")
    point, cube, placed, both = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    face = widest_face(obj)
    foot = face.center
    if height == "on the edge":
        beside = (f for f in obj.data.polygons if f.material_index == drawn.EDGE)
        edge = (obj.data.vertices[n].co for f in beside for n in f.vertices)
        foot, height = min(edge, key=lambda place: (place - face.center).length), 1.1
    point.inputs["Position"].default_value = foot + face.normal * height / unit
    placed.inputs["Scale"].default_value = [size / unit] * 3
    tree.links.new(cube.outputs[0], placed.inputs["Instance"])
    for source, target in ((point, placed), (placed, both), (given, both), (both, result)):
        tree.links.new(source.outputs[0], target.inputs[0])
    obj.modifiers.new("Rocks", "NODES").node_group = tree
    if is_in_way:
        with refusal() as error:
            drive(curve)
        assert "modifiers (Rocks)" in str(error.value)
    else:
        drive(curve)
