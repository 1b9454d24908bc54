"""Telling the meshes that an edit reached from those that it did not, with no keys to go by."""

from dataclasses import replace

import numpy as np

from momentum_addon.track.layers.mesher.meshing import build_meshes
from momentum_addon.track.layers.recognition import SavedMesh, recognize
from support.shapes import named, track_of


def meshes_of(spline):
    return list(build_meshes(track_of(spline).chunks()))


def test_a_slight_edit_of_any_point_is_found_in_just_the_meshes_that_it_reaches():
    spline = named("circuit-5km")
    saved = [
        SavedMesh(
            m.vertices, m.triangles.ravel(), m.uvs, (m.rings, len(m.triangles), m.error), m.surfaces
        )
        for m in meshes_of(spline)
    ]
    for widened in np.eye(len(spline.points)) * 0.015:
        fresh = meshes_of(replace(spline, radius=spline.radius + widened))
        kept = recognize(saved, fresh, is_edited=False)
        assert len(saved) - 8 <= len(kept) < len(saved)
        for index, number in kept.items():
            assert np.abs(saved[index].vertices - fresh[number].vertices).max() < 2e-3
