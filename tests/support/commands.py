"""Blender's own commands, as the random user applies them to whatever is selected.

Each takes a source of chance, and gives up quietly where Blender refuses.
"""

import bpy

from support import artist, audit, drawn
from support.scene import addon

ops = bpy.ops
MOST_TRACKS = 3


def _meshes():
    return [obj for obj in bpy.context.selected_objects if obj.type == "MESH" and obj.data.polygons]


def _run(operator, **options):
    try:
        return "FINISHED" in operator(**options)
    except RuntimeError as refusal:
        assert "Traceback" not in str(refusal), refusal
        return False


def paint(chance):
    for obj in _meshes():
        if "Paint" not in obj.data.attributes:
            artist.paint(obj)


def sculpt(chance):
    height = chance.choice([0.1, 0.1, 0.1, 4])
    for obj in _meshes()[:3]:
        first = chance.randrange(len(obj.data.vertices))
        for vertex in obj.data.vertices[first : first + 30]:
            vertex.co.z += height
        obj.data.update()
        audit.note_sculpted(obj)


def modify(chance):
    for obj in _meshes()[:3]:
        obj.modifiers.new("Triangulate", "TRIANGULATE")


def parent(chance):
    if chance.random() < 0.5:
        chosen = bpy.context.selected_objects
        ops.object.empty_add(location=(chance.uniform(-99, 99), 0, 0))
        artist.select(bpy.context.object, *chosen)
    if _run(ops.object.parent_set):
        artist.select(bpy.context.object)
        _run(ops.transform.rotate, value=chance.uniform(-1, 1), orient_axis="Z")


def clear_parent(chance):
    _run(ops.object.parent_clear, type=chance.choice(["CLEAR", "CLEAR_KEEP_TRANSFORM"]))


def join(chance):
    if len(meshes := _meshes()) > 1:
        artist.select(target := chance.choice(meshes), *meshes)
        audit.excuse(meshes)
        if not all(map(audit.is_generated, meshes)):
            target[drawn.DECORATED] = True
        _keeping_sculpts(ops.object.join)
        if "momentum_figures" not in target.data:
            audit.note_sculpted(target)


def apply(chance):
    _keeping_sculpts(ops.object.transform_apply, isolate_users=chance.random() < 0.5)


def set_origin(chance):
    _keeping_sculpts(
        ops.object.origin_set, type=chance.choice(["ORIGIN_GEOMETRY", "ORIGIN_CURSOR"])
    )


def _keeping_sculpts(operator, **options):
    """These commands rewrite vertices, and what is sculpted is known by those."""
    sculpted = {obj.name for obj in bpy.data.objects if audit.is_sculpted(obj)}
    is_joined = operator.idname_py() == "object.join" and sculpted & {o.name for o in _meshes()}
    _run(operator, **options)
    for obj in bpy.data.objects:
        if obj.name in sculpted or (is_joined and obj == bpy.context.object):
            audit.note_sculpted(obj)


def copy_and_paste(chance):
    """Blender takes along whatever the selection points to, which may be a track."""
    if len(audit.tracks()) >= MOST_TRACKS:
        return
    before = set(bpy.data.objects)
    if _run(ops.view3d.copybuffer):
        _run(ops.view3d.pastebuffer)
    audit.note_copies(set(bpy.data.objects) - before)


def key(chance):
    """Keys the selection here, and further on at another frame, and then goes to some frame."""
    current = bpy.context.scene
    for obj in bpy.context.selected_objects[:3]:
        obj.keyframe_insert("location", frame=current.frame_current)
        if chance.random() < 0.5:
            obj.location.x += 20
            obj.keyframe_insert("location", frame=current.frame_current + 10)
            obj.location.x -= 20
        obj.animation_data.action[audit.LEFT] = True
    current.frame_set(current.frame_current + chance.choice([0, 3, 10]))


def answer_the_news(chance):
    if addon("blender.sync.objects.set_aside").news():
        chance.choice([ops.momentum.show_set_aside, ops.momentum.dismiss_set_aside])()


COMMANDS = (paint, paint, sculpt, sculpt, modify, parent, clear_parent, join, apply, set_origin)
COMMANDS += (copy_and_paste, key, answer_the_news)
