"""Makes a gate a ring while it is on the outside of a pipe, and an arch again when it leaves."""

import bpy
import numpy as np

from ....track.placing import RoadFrame
from ...look.graph import find_own
from ...look.marker_meshes import RINGS, is_as_made, marker_mesh
from ...look.materials import ROLE


def fit_gate(obj: bpy.types.Object, kind: str, frame: RoadFrame, may_create: bool) -> bool:
    """Gives a gate the mesh that suits its road, unless the user has chosen or changed its mesh.
    Returns False if that must wait for a later rebuild."""
    role = obj.data.get(ROLE) if obj.type == "MESH" else None
    wanted = RINGS[kind] if _is_on_outer_pipe(frame) else kind
    if role == wanted or role not in (kind, RINGS[kind]) or not is_as_made(obj.data):
        return True
    unchanged = (mesh for mesh in bpy.data.meshes if mesh.get(ROLE) == wanted and is_as_made(mesh))
    if obj.mode == "OBJECT" and (may_create or find_own(unchanged, ROLE, wanted)):
        obj.data = marker_mesh(wanted, is_as_made)
        return True
    return False


def _is_on_outer_pipe(frame: RoadFrame) -> bool:
    path = frame.path
    if not any(blend.is_outer for blend in path.profiles):
        return False
    span = path.stations(np.array([frame.distance])).astype(np.int64).clip(0, len(path) - 2)
    (blend,) = path.profiles_at(span)
    return bool(blend and blend.is_outer)
