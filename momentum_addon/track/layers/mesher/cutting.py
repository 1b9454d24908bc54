"""Cuts a road's mesh where another road shares its deck, at a fork, a merge or a crossing.

The two roads' walls are mitered. Each point of a wall is cut as far outside the other road's deck
as it is outside its own, so the inner faces meet in one corner and the outer faces in another.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....common.arrays import Bools, Floats, cross, norm, unit
from ...meetings.decks import BOTH_SIDES, beside_parent, beyond_edges, onto_parent
from ...profile.outline import STRIP_WIDTH, WALL_THICKNESS, Surface
from ...profile.shells import CHAMFER
from ...ribbon.chunks import Part
from ...ribbon.rows import Rows
from ...ribbon.stretches import Stretch
from .mesh import SLIVER, RoadMesh, clipped, join, only, tidied

GROOVE = 0.012  # m between two decks that meet; the parent's chamfer lies just beneath
COLLISION_OVERLAP = 0.05  # m; a collider needs no groove, and must have no crack
PAST_END = 0.5  # m beyond the end of a branch, from which a wall no longer stands on it
FAR = 1000.0  # m from the cut, of a vertex that no other road is near

# While a mesh is cut, each vertex has these columns, which a cut interpolates with its position.
_POSITION, _UP = slice(0, 3), slice(3, 6)
_HEIGHT = 6  # m above its deck
_BEYOND = 7  # m outside its own road's edge
_EDGE = 8  # -1 or 1 on the left or the right wall, and less on the rest
_OUTSIDE = 9  # m from the cut, and positive where it is kept


@dataclass(frozen=True, eq=False)
class SweptPart:
    """What each vertex of a part's mesh was made from."""

    part: Part
    rows: Rows
    stations: Floats  # in its block
    section: Floats  # m to the right and up
    across: Floats  # from -1 at the left edge to 1 at the right
    solid: bool  # a collider is not


def cut(mesh: RoadMesh, swept: SweptPart) -> RoadMesh:
    """Opens the walls for the roads that give way to this one, and cuts it along its parent."""
    x, y = swept.section.T
    columns = np.zeros((len(x), _OUTSIDE + 1))
    columns[:, _POSITION], columns[:, _UP] = mesh.vertices, swept.rows.up
    columns[:, _HEIGHT], columns[:, _EDGE] = y, swept.across
    left, right = swept.rows.reach.T
    columns[:, _BEYOND] = np.maximum(np.maximum(-x - left, x - right), 0)
    mesh = replace(mesh, vertices=columns)
    if swept.part.openers:
        mesh = _opened(mesh, swept)
    if swept.part.parent:
        mesh = _cut_to_parent(mesh, swept, *swept.part.parent)
    return tidied(replace(mesh, vertices=mesh.vertices[:, _POSITION]))


def _opened(mesh: RoadMesh, swept: SweptPart) -> RoadMesh:
    """Cuts the walls away where other roads join, and leaves a chamfer under their decks."""
    columns, openers = mesh.vertices, swept.part.openers
    apart, outside = _outside_of(openers, swept), columns[:, _OUTSIDE]
    outside[:] = apart + GROOVE - columns[:, _BEYOND]
    is_opened = _is_wall(mesh) & (outside[mesh.triangles] < SLIVER).any(axis=1)
    if not is_opened.any():
        return mesh
    rest, walls = only(mesh, ~is_opened), clipped(only(mesh, is_opened), outside)
    if not swept.solid:
        return join([rest, walls])
    lowered = _lowered(columns, -CHAMFER * columns[:, _BEYOND] / WALL_THICKNESS)
    is_outer = (columns[mesh.triangles, _BEYOND] > SLIVER).any(axis=1)
    chamfer = clipped(only(replace(mesh, vertices=lowered), is_opened & is_outer), -outside)
    if crossing := [opener for opener in openers if opener.value[1] == BOTH_SIDES]:
        apart = apart if len(crossing) == len(openers) else _outside_of(crossing, swept)
        rest = _without_edges(rest, apart + STRIP_WIDTH)
        chamfer = _as_deck(chamfer)
    return join([rest, walls, chamfer, _wall_ends(walls)])


def _outside_of(openers: Sequence[Stretch], swept: SweptPart) -> Floats:
    """Meters from each vertex to the nearest of these roads' decks, and negative over one. A road
    counts only on the side that it opens, and in the outer half of that."""
    feet = swept.rows.position + swept.section[:, :1] * swept.rows.binormal
    outside = np.full(len(feet), FAR)
    for _, start, stop, (road, side) in openers:
        is_near = (swept.stations >= start) & (swept.stations <= stop + 1)
        outward = np.abs(swept.across) if side == BOTH_SIDES else side * swept.across
        chosen = is_near & (outward > 0.5)
        if chosen.any():
            _, rows, local = road.project(feet[chosen])
            aside, ahead = beyond_edges(rows, local[:, 0], BOTH_SIDES).max(axis=1), abs(local[:, 2])
            apart = np.where(ahead > PAST_END, np.maximum(aside, ahead), aside)
            outside[chosen] = np.minimum(outside[chosen], apart)
    return outside


def _without_edges(mesh: RoadMesh, outside: Floats) -> RoadMesh:
    """Turns the lit edge into plain deck where `outside` is negative. Across a crossing, that edge
    would lead drivers onto the wrong road."""
    is_crossed = (mesh.surfaces == Surface.EDGE) & (outside[mesh.triangles] < SLIVER).any(axis=1)
    edge = only(mesh, is_crossed)
    outside = np.where(np.abs(outside) < SLIVER, -2 * SLIVER, outside)  # so both cuts are the same
    pieces = only(mesh, ~is_crossed), clipped(edge, outside), _as_deck(clipped(edge, -outside))
    return join(pieces)


def _as_deck(mesh: RoadMesh) -> RoadMesh:
    return replace(mesh, surfaces=np.full_like(mesh.surfaces, Surface.DECK))


def _cut_to_parent(mesh: RoadMesh, swept: SweptPart, parent: Rows, side: int) -> RoadMesh:
    """Lays the deck exactly onto the parent's where the two are close, and cuts along its edge."""
    columns, is_mitered = mesh.vertices.copy(), not swept.part.chunk.block.is_first_built
    height = columns[:, _HEIGHT]
    feet = columns[:, _POSITION] - height[:, None] * columns[:, _UP]
    outside, above = beside_parent(parent, side, feet)
    columns[:, _POSITION] += onto_parent(outside, above)[:, None] * columns[:, _UP]
    if swept.solid:  # the parent's underside reaches out beneath its wall
        margin = np.where(height < 0, WALL_THICKNESS, GROOVE + is_mitered * columns[:, _BEYOND])
    else:
        margin = np.where(height > 0, 0.0, -COLLISION_OVERLAP)
    outside = outside - margin[:, None]
    pieces = []
    for own in outside.T:
        columns[:, _OUTSIDE] = own
        pieces.append(clipped(replace(mesh, vertices=columns), own))
    if swept.solid and is_mitered:
        pieces += [_wall_ends(only(piece, _is_wall(piece))) for piece in pieces]
    return join(pieces)


def _lowered(columns: Floats, height: Floats | float) -> Floats:
    """A copy of the vertices, with those that are not under the deck moved to this height."""
    lowered = columns.copy()
    lowered[:, _HEIGHT] = np.where(columns[:, _HEIGHT] < 0, columns[:, _HEIGHT], height)
    lowered[:, _POSITION] += (lowered - columns)[:, _HEIGHT, None] * columns[:, _UP]
    return lowered


def _is_wall(mesh: RoadMesh) -> Bools:
    return np.abs(mesh.vertices[mesh.triangles, _EDGE].sum(axis=1)) == 3


def _wall_ends(walls: RoadMesh) -> RoadMesh:
    """Faces that close the cut end of a wall, which shows where the one that it meets is lower."""
    columns, corners = walls.vertices, np.arange(walls.triangles.size).reshape(-1, 3)
    lowered = _lowered(columns, 0.0)
    vertex, vertices = walls.triangles.ravel(), np.vstack([columns, lowered])
    first, second = corners.ravel(), np.roll(corners, -1, axis=1).ravel()
    is_cut = columns[vertex, _OUTSIDE] < SLIVER
    is_on_top = np.abs(columns[vertex[first], _BEYOND] - columns[vertex[second], _BEYOND]) > SLIVER
    edges = np.array([first, second]).T[is_cut[first] & is_cut[second] & is_on_top]
    # Two triangles hang from each edge. They have no area where a wall has no height.
    ends = edges[:, [1, 0, 0, 1, 0, 1]].reshape(-1, 3)
    is_low = np.tile([(0, 0, 1), (0, 1, 1)], (len(edges), 1))
    triangles = vertex[ends] + is_low * len(columns)
    a, b, c = vertices[triangles, _POSITION].swapaxes(0, 1)
    normals = cross(b - a, c - a)
    faces = RoadMesh(
        vertices,
        triangles,
        unit(normals).repeat(3, axis=0),
        walls.uvs[ends.ravel()],
        np.full(len(triangles), Surface.WALL),
    )
    return only(faces, norm(normals) > SLIVER / 10)
