from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import build_meshes
from momentum_addon.track.profile.outline import Surface
from momentum_addon.track.ribbon.borders import PAST_POINT
from momentum_addon.track.ribbon.settings import TILE
from support.reference import degrees_between
from support.shapes import assert_same_mesh, circle, named, poly, straight, track_of


def meshes_of(track):
    return list(build_meshes(track.chunks()))


def face_normals(mesh):
    a, b, c = np.moveaxis(mesh.vertices[mesh.triangles], 1, 0)
    return np.cross(b - a, c - a)


def test_circuit_5km_needs_few_rings():
    track = track_of(named("circuit-5km"), uv_tolerance=0.0)  # `test_uvs` bounds what those add
    assert sum(mesh.rings for mesh in meshes_of(track)) <= 830


def test_a_straight_has_rings_only_at_its_ends():
    assert join(meshes_of(track_of(straight(200), max_span=0.0))).rings == 2


@pytest.mark.parametrize("tolerance", [0.005, 0.02, 0.2])
def test_rings_on_a_circle_are_near_what_the_sagitta_demands(tolerance):
    mesh = join(meshes_of(track_of(circle(150, count=8), tolerance=tolerance)))
    fewest = np.pi / np.arccos(1 - tolerance / 158.4)
    assert fewest <= mesh.rings <= 1.2 * fewest + 8


def test_a_gentle_bend_is_not_culled_away():
    mesh = join(meshes_of(track_of(circle(20_000, count=64), width=4.0, max_span=0.0)))
    assert mesh.rings >= np.pi / np.arccos(1 - 0.02 / 20_000)


def test_max_span_and_max_angle_are_extra_limits():
    along = np.unique(
        join(meshes_of(track_of(straight(200), max_span=7.0))).vertices[:, 1].round(6)
    )
    assert 5 < np.diff(along).max() <= 7
    track = track_of(circle(100), tolerance=1.0, max_angle=np.radians(1))
    assert 360 <= join(meshes_of(track)).rings < 420


@pytest.mark.parametrize("name", ["circuit-5km", "trefoil", "loop-offset"])
def test_chunk_borders_match_exactly_in_position_normal_and_texture(name):
    track = track_of(named(name))
    meshes = meshes_of(track)
    assert len(meshes) > 3

    def corners(mesh, v):
        at_border = (mesh.uvs[:, 1] == v) & (np.repeat(mesh.surfaces, 3) != Surface.WALL)
        values = np.hstack([mesh.vertices[mesh.triangles.ravel()], mesh.normals, mesh.uvs[:, :1]])
        return set(map(tuple, values[at_border]))

    for before, after in pairwise(meshes + meshes[:1] * track.main.closed):
        end = before.uvs[:, 1].max()
        assert end == round(end)
        assert corners(before, end) == corners(after, 0) != set()


@pytest.mark.parametrize("name", ["trefoil", "loop", "corkscrew"])
def test_the_road_is_watertight_and_faces_outward(name):
    mesh = join(meshes_of(track_of(named(name))))
    _, welded = np.unique(mesh.vertices, axis=0, return_inverse=True)
    triangles = welded.ravel()[mesh.triangles].tolist()
    edges = Counter(edge for a, b, c in triangles for edge in ((a, b), (b, c), (c, a)))
    assert all(count == 1 and edges[b, a] == 1 for (a, b), count in edges.items())
    assert degrees_between(np.repeat(face_normals(mesh), 3, axis=0), mesh.normals).max() < 12


def test_the_solid_has_the_volume_of_its_section():
    mesh = join(meshes_of(track_of(straight(100))))
    volume = (mesh.vertices[mesh.triangles[:, 0]] * face_normals(mesh)).sum() / 6
    assert volume == pytest.approx(100 * (16.8 * 0.5 + 2 * 0.4 * 1.5))


def test_texture_density_is_even_whatever_the_spacing_of_points():
    mesh = join(
        meshes_of(track_of(poly([(0, y, 0) for y in (0, 100, 101, 201)], radius=[1, 2, 2, 1])))
    )
    deck = mesh.surfaces == Surface.DECK
    a, b, c = np.moveaxis(mesh.uvs.reshape(-1, 3, 2)[deck], 1, 0)
    uv_area = np.abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0])
    density = uv_area * TILE**2 / np.linalg.norm(face_normals(mesh)[deck], axis=1)
    assert np.abs(density - 1).max() < 0.04


def test_dense_points_do_not_make_tiny_chunks():
    lengths = [block.length for block in track_of(circle(500, count=1500)).main.blocks]
    assert min(lengths) >= 64 - PAST_POINT
    assert max(lengths) <= 258


@pytest.mark.parametrize("spline", [named("circuit-5km"), circle(800, count=400)])
def test_moving_one_point_leaves_distant_chunks_bit_for_bit(spline):
    shift = np.zeros_like(spline.points)
    shift[7] = (1.0, 0.5, 0.3)
    before, after = track_of(spline), track_of(spline.moved(shift))
    old = dict(zip((chunk.key for chunk in before.chunks()), meshes_of(before), strict=True))
    changed = 0
    for chunk, mesh in zip(after.chunks(), meshes_of(after), strict=True):
        if chunk.key in old:
            assert_same_mesh(mesh, old[chunk.key])
        else:
            changed += 1
            assert np.linalg.norm(chunk.block.rows.position - spline.points[7], axis=1).min() < 400
    assert 1 <= changed <= 8
