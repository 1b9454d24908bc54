"""Cuts the mesh of each banner and dummy into a piece for each of its bodies, since a scene
without scripts can move a mesh but not bend it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from .....common.arrays import Floats, Ints, norm
from .....props.assemblies import BONES, COLUMNS, ROWS
from .....props.model import Prop
from ....base.meshes import loose_parts
from ...level import MIRRORED, Level, PlacedMesh

LOOSE = 0.5  # of a dummy's height; a smaller loose part of its mesh stays whole

# Given a mesh and its matrix into track space, it gives the body of each face, and may add faces.
Cut = Callable[[bmesh.types.BMesh, Matrix], Ints]


def cut_assemblies(level: Level) -> Level:
    """A level with its banners and dummies cut into pieces. An Empty takes the name of each mesh
    that is cut, so that the track JSON stays true."""
    bodies: dict[str, list[Prop]] = defaultdict(list)
    for body in level.course.props.bodies:
        bodies[body.name].append(body)
    to_track = Matrix.Translation(-level.origin)
    props, pieces, whole = [], [], set()
    for prop in level.props:
        if cut := {"banner": _cut_banner, "dummy": _cut_dummy}.get(prop.kind):
            own = partial(cut, bodies[prop.name])
            found = [each for mesh in prop.meshes for each in _pieces(mesh, own, to_track)]
            whole |= {mesh.name for mesh in prop.meshes}
            props.append(
                prop._replace(meshes=[mesh for _, mesh in found], parts=tuple(n for n, _ in found))
            )
            pieces += props[-1].meshes
        else:
            props.append(prop)
    placed = [own._replace(mesh=None) if own.name in whole else own for own in level.placed]
    return replace(level, props=props, placed=placed + pieces)


def _pieces(placed: PlacedMesh, cut: Cut, to_track: Matrix) -> Iterator[tuple[int, PlacedMesh]]:
    """Yields each piece of a mesh, after the number of its body. A piece keeps the whole mesh's
    coordinates, so that it is shaded the same."""
    assert placed.mesh
    whole = bmesh.new()
    whole.from_mesh(placed.mesh)
    parts = cut(whole, to_track @ placed.matrix)
    for part in np.unique(parts).tolist():
        draft, name = whole.copy(), f"{placed.name}_{part + 1:02}"
        others = [face for face, own in zip(draft.faces, parts, strict=True) if own != part]
        bmesh.ops.delete(draft, geom=others, context="FACES")
        mesh = bpy.data.meshes.new(name)
        mesh[MIRRORED] = placed.mesh.get(MIRRORED, False)
        for material in placed.mesh.materials:
            mesh.materials.append(material)
        draft.to_mesh(mesh)
        draft.free()
        colors = placed.mesh.color_attributes
        if colors:
            mesh.color_attributes.render_color_index = colors.render_color_index
        yield part, placed._replace(name=name, mesh=mesh)
    whole.free()


def _cut_banner(bodies: Sequence[Prop], mesh: bmesh.types.BMesh, matrix: Matrix) -> Ints:
    """Cuts a banner halfway between its bodies, which stand in a grid. Returns each face's body."""
    points = np.array([body.pose.position for body in bodies])
    inverse, transposed = matrix.inverted_safe(), matrix.to_3x3().transposed()
    for line in (points[:COLUMNS], points[: ROWS * COLUMNS : COLUMNS]):
        for middle in (line[1:] + line[:-1]) / 2:
            bmesh.ops.bisect_plane(
                mesh,
                geom=[*mesh.verts, *mesh.edges, *mesh.faces],
                plane_co=inverse @ Vector(middle),
                plane_no=(transposed @ Vector(line[1] - line[0])).normalized(),
            )
    return norm(_face_centers(mesh, matrix)[:, None] - points).argmin(axis=1)


def _cut_dummy(bodies: Sequence[Prop], mesh: bmesh.types.BMesh, matrix: Matrix) -> Ints:
    """Returns each face's body: the one at the outer end of the nearest bone."""
    points, middles = np.array([body.pose.position for body in bodies]), _face_centers(mesh, matrix)
    height = norm(points - points[0]).max()
    mesh.faces.index_update()
    for part in loose_parts(mesh):
        faces = sorted({face.index for vertex in part for face in vertex.link_faces})
        if faces and np.ptp(middles[faces], axis=0).max() < LOOSE * height:
            middles[faces] = middles[faces].mean(axis=0)
    inner, outer = np.array(limbs()).T
    along, offset = points[outer] - points[inner], middles[:, None] - points[inner]
    share = ((offset * along).sum(axis=-1) / (along * along).sum(axis=-1)).clip(0, 1)
    return outer[norm(offset - share[..., None] * along).argmin(axis=1)]


def limbs() -> list[tuple[int, int]]:
    """A dummy's bones, each from its end that is nearer the chest."""
    (head, chest), *others = BONES
    return [(chest, head), *others]


def _face_centers(mesh: bmesh.types.BMesh, matrix: Matrix) -> Floats:
    return np.array([matrix @ face.calc_center_median() for face in mesh.faces])
