"""The signs on the deck, which exist only during a drive."""

import bpy
import numpy as np
from mathutils import Vector

from ...common.arrays import Floats
from ...course.signs.hazards import SignKind
from ...course.signs.placing import lay_out_signs
from ...course.signs.shapes import sign_quads
from ...course.track_course import TrackCourse
from ..base.meshes import set_attribute
from ..look.materials import FINISHES, new_material

_ICE = (0.55, 0.9, 1.0)
COLORS = {
    SignKind.LEFT: _ICE,
    SignKind.RIGHT: _ICE,
    SignKind.GAP: (1.0, 0.03, 0.02),
    SignKind.HOOK_GAP: FINISHES["ANCHOR"].color,
}

SignQuads = dict[SignKind, Floats]


def quads_of(course: TrackCourse) -> SignQuads:
    signs = lay_out_signs(course)
    return {kind: sign_quads(course.track, signs, kind) for kind in {sign.kind for sign in signs}}


def add_signs(collection: bpy.types.Collection, signs: SignQuads, origin: Vector) -> None:
    for kind, quads in signs.items():
        name, corners = f"Signs {kind.name.title()}", np.arange(4 * len(quads), dtype=np.int32)
        mesh = bpy.data.meshes.new(name)
        mesh.vertices.add(len(corners))
        mesh.loops.add(len(corners))
        mesh.polygons.add(len(quads))
        set_attribute(mesh.attributes["position"], quads)
        set_attribute(mesh.attributes[".corner_vert"], corners)
        mesh.polygons.foreach_set("loop_start", corners[::4].copy())
        mesh.update(calc_edges=True)
        mesh.materials.append(new_material("SIGN", COLORS[kind]))
        obj = bpy.data.objects.new(name, mesh)
        obj.location, obj.visible_shadow = origin, False
        collection.objects.link(obj)
