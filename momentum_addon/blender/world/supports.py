"""Adds and removes a track's supports, and models a pillar for those who have none."""

import bpy
from mathutils import Matrix

from ...common.findings import MomentumError
from ..base import units
from ..edit.modules import Chosen
from ..look import materials, solids
from ..sync import ownership
from ..sync.track_memory import Around
from ..sync.world.bulks import read_bulk
from .repeats import add_carried, remove_carried

PILLAR = "momentum_pillar"  # on the built-in pillar: its fingerprint when it was made
LEAST_HEIGHT = 0.001  # m
HEIGHT = 16.0  # m; the quarter at each end is not stretched


def add_supports(curve: bpy.types.Object, source: Chosen | None) -> bpy.types.PropertyGroup:
    stored = curve.momentum
    active, item = stored.active_support, add_carried(stored, "support", source or _pillar(curve))
    low, high = read_bulk(item, False, None, Around(), is_hurried=False).whole
    if source and high[2] - low[2] < LEAST_HEIGHT:
        stored.supports.remove(len(stored.supports) - 1)
        stored.active_support = active
        raise MomentumError(
            f"{source.name} has no height to stretch; choose a mesh that stands along Z, "
            "or select nothing for Momentum's own pillar"
        )
    return item


def remove_supports(curve: bpy.types.Object, index: int) -> None:
    """Removes a set of supports, and its built-in pillar unless the user has changed that or uses
    it elsewhere."""
    pillar = curve.momentum.supports[index].object
    remove_carried(curve, "support", index)
    is_ours = pillar and pillar.type == "MESH" and pillar.get(PILLAR) == _fingerprint(pillar)
    if is_ours and pillar.users == len(pillar.users_collection):
        ownership.remove([pillar])
        ownership.remove_empty_collections()


def _fingerprint(pillar: bpy.types.Object) -> str:
    shape = sum(sum(map(abs, vertex.co)) for vertex in pillar.data.vertices)
    worn = [slot.material and slot.material.get(materials.ROLE) for slot in pillar.material_slots]
    return f"{shape:.2f} {worn} {len(pillar.modifiers)}"


def _pillar(curve: bpy.types.Object) -> bpy.types.Object:
    """Makes the built-in pillar, in a hidden collection: a shaft that spreads to a head, with a
    line of light down each side."""
    half = min(max(curve.momentum.width / 16, 0.25), 2.5)

    def ring(z: float, x: float, y: float) -> solids.Face:
        x, y, cut = x * half, y * half, 0.3 * half
        quarter = [(x, y - cut), (x - cut, y), (cut - x, y), (-x, y - cut)]
        return [(way * a, way * b, z) for way in (1, -1) for a, b in quarter]

    sizes = (0, 1.9, 1.5), (0.8, 1.9, 1.5), (1.6, 1.2, 0.9), (12.2, 1.2, 0.9), (15.2, 4.5, 1.1)
    body = solids.loft(*(ring(*size) for size in (*sizes, (HEIGHT, 4.5, 1.1))))
    lights = solids.box((-1.26 * half, -0.12, 1.6), (1.26 * half, 0.12, 12.2))
    lights += solids.box((-0.12, -0.96 * half, 1.6), (0.12, 0.96 * half, 12.2))
    frame, light = map(materials.shared_material, ("FRAME", "PILLAR"))
    mesh = solids.new_mesh("Pillar", {frame: body, light: lights})
    mesh.transform(units.to_scene(Matrix()))
    pillar = bpy.data.objects.new("Pillar", mesh)
    pillar[PILLAR] = _fingerprint(pillar)
    home = ownership.new_collection(ownership.name_for(curve, "Pillar"), curve.users_collection[0])
    home.objects.link(pillar)
    home.hide_viewport = home.hide_render = True
    return pillar
