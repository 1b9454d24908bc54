"""Scales a track to a length, and takes along what stands on its road."""

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import Floats
from ....common.findings import some_of
from ....common.memo import Memo
from ....track.build import center_lines
from ....track.placing import Location, RoadFrame, frame_at
from ...base.curve_data import scale_points
from ...base.curves import origin_of, read_controls, read_splines, require_free_points, world_matrix
from ...base.transforms import parents_of
from ...props import reading as props
from ...sync import ownership, tracks
from ...sync.world.ground import in_scenery
from . import belongings, moving

SCALINGS = 3  # rounds; one is not enough, because the rounding of sharp corners does not scale
LARGEST = 4.0  # road widths; larger scenery is landscape, and does not move with the road


def set_length(scene: bpy.types.Scene, curve: bpy.types.Object, length: float) -> list[str]:
    """Scales every spline about the middle of the main line. Radii, and so widths, stay. Returns
    warnings."""
    require_free_points(curve)
    main, splines, factor = tracks.evaluate(curve).main, read_splines(curve), 1.0
    reached = main.length
    for _ in range(SCALINGS):  # on copies, so that a refusal changes nothing
        factor *= length / reached
        scaled = [spline.transformed(factor * np.eye(3)) for spline in splines]
        reached = center_lines(scaled, curve.momentum.width, Memo())[main.spline].length
    middle = read_controls(curve)[main.spline].points.mean(axis=0)
    standing, shifts = _standing(scene, curve), _shifts_of_guides(scene, curve, middle, factor)
    scale_points(curve.data, middle, factor)
    if standing:
        track = tracks.read(curve)
        for obj, (place, before) in standing.items():
            shifts[obj] = (frame_at(track, place) or before).position - before.position
    carriers = {parent for each in tracks.scene_tracks(scene) for parent in parents_of(each)}
    held = {obj for obj in shifts if obj in carriers or belongings.holder_of(obj)}
    moving.place(
        {obj: Matrix.Translation(shifts[obj]) @ world_matrix(obj) for obj in shifts.keys() - held}
    )
    names = some_of(sorted(obj.name for obj in held))
    warning = f"Left behind, as linked, animated, constrained or a track's parent: {names}"
    return [warning] if held else []


def _standing(
    scene: bpy.types.Scene, curve: bpy.types.Object
) -> dict[bpy.types.Object, tuple[Location, RoadFrame]]:
    """The place on the road that each object standing on it follows. Props that work together share
    one place, so that they stay together."""
    loose, scenery = belongings.loose_objects(scene), in_scenery(scene)
    loose |= {
        obj for obj in belongings.tied_to(curve) if props.kind_of(obj) not in ("NONE", "SPRING")
    }

    def may_stand(obj: bpy.types.Object) -> bool:
        if obj not in scenery:
            return belongings.is_in_play(obj)
        size = np.ptp(belongings.corners_of(obj)[:, :2], axis=0).max()
        return bool(size < LARGEST * curve.momentum.width)

    found = belongings.standing_on(scene, curve, filter(may_stand, loose))
    partners = belongings.partners_in(scene)
    # A trigger leads its launcher, and a pivot what hangs from it.
    leaders = sorted(found, key=lambda obj: not (belongings.launcher_of(obj) or _is_fixed(obj)))
    return {each: found[obj] for obj in reversed(leaders) for each in partners.get(obj, [obj])}


def _is_fixed(obj: bpy.types.Object) -> bool:
    return props.kind_of(obj) != "NONE" and obj.momentum.prop.is_fixed


def _shifts_of_guides(
    scene: bpy.types.Scene, curve: bpy.types.Object, middle: Floats, factor: float
) -> dict[bpy.types.Object, Floats]:
    """How far each object that shapes the road must move to keep its place in the scaled layout.
    One that another track uses stays."""
    matrix = np.array(world_matrix(curve), dtype=np.float64)
    about = matrix[:3, :3] @ middle + matrix[:3, 3]
    others = belongings.other_tracks(scene, curve)
    own = belongings.guides_of(curve).difference(others, *map(belongings.tied_to, others))
    own -= set(filter(ownership.is_generated, own))
    return {obj: (origin_of(obj) - about) * (factor - 1) for obj in own}
