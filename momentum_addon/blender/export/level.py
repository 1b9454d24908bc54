"""A level: all that is exported of one track, in a form that no longer needs its scene."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import bpy
from mathutils import Matrix

from ...common.arrays import Floats
from ...common.json_values import Json
from ...course.track_course import TrackCourse
from ...course.writing.notes import Notes
from ...replay.recording import Setup
from ...sim.laps.conditions import Conditions
from ...track.layers.layer import Layer
from ...track.layers.mesher.mesh import RoadMesh
from ...track.layers.mesher.meshing import Detail
from ...track.ribbon.chunks import Chunk
from ..stage.backdrop import Backdrop
from .lamps import Lamp

LOD_DISTANCES = (250.0, 700.0)  # m from a chunk's middle at which LOD1 and LOD2 take over
MIRRORED = "momentum_mirrored"  # on a mesh that was mirrored along X, in place of its object


class LevelChunk(NamedTuple):
    name: str
    chunk: Chunk
    mesh: bpy.types.Mesh  # LOD0, with the materials that go out
    materials: list[bpy.types.Material | None]  # of the coarser LODs, which ignore modifiers


class LevelModule(NamedTuple):
    """One stretch of a module."""

    name: str
    module: str  # the user's name for it
    meshes: dict[Detail, bpy.types.Mesh]

    @property
    def mesh(self) -> bpy.types.Mesh:
        return self.meshes[Detail.LOD0]

    @property
    def materials(self) -> list[bpy.types.Material | None]:
        return [material for mesh in self.meshes.values() for material in mesh.materials]


class Owner(NamedTuple):
    """An object of the scene that shows meshes or lamps, or only marks a place."""

    kind: str
    name: str  # the user's
    properties: Json
    matrix: Matrix


class PlacedMesh(NamedTuple):
    name: str
    mesh: bpy.types.Mesh | None  # an Empty has none
    matrix: Matrix
    owner: Owner
    is_copy: bool  # one of many, which an engine may draw together


class LevelLook(NamedTuple):
    """What only the `game` target shows: the backdrop, the shaders and the user's car."""

    backdrop: Backdrop
    originals: dict[bpy.types.Material, bpy.types.Material]  # as in `Surfaces`
    car_body: list[tuple[bpy.types.Mesh, Matrix]]  # the user's own, in meters about its origin

    def car_materials(self) -> set[bpy.types.Material]:
        return {own for mesh, _ in self.car_body for own in mesh.materials if own}


class LevelProp(NamedTuple):
    """An object that is a prop. The course has its physics, under the same name."""

    name: str
    kind: str  # as stored, in lower case
    properties: Json
    meshes: list[PlacedMesh]  # its own and its children's, which are among the placed meshes
    lamps: list[Lamp]  # among its children
    parts: tuple[int, ...] = ()  # for a cut banner or dummy: the body that carries each mesh


@dataclass(frozen=True, eq=False)
class Level:
    """A track as it is exported. No name of a node comes from the user, because engines read
    hints in them."""

    name: str
    course: TrackCourse
    origin: Floats  # of track space, in the world
    pieces: list[LevelChunk]  # of the road
    layers: dict[Layer, list[LevelChunk]]  # without instanced layers, which are in `placed`
    modules: list[LevelModule]
    placed: list[PlacedMesh]
    objects: dict[str, Owner]  # terrain and scenery, by their nodes' names
    props: list[LevelProp]
    lamps: list[Lamp]
    scenery: Floats  # the triangles that cars hit, in track space, without those of modules
    stats: dict[str, float]
    warnings: list[str]
    left_behind: dict[str, list[str]]  # the names of objects, by the reason
    notes: Notes
    look: LevelLook
    race: Setup  # as the Race panel has it
    conditions: Conditions
    use_lightmap: bool = False

    def pieces_with(self, detail: Detail) -> list[LevelChunk | LevelModule]:
        """The pieces of every layer that has this level of detail."""
        found = (pieces for layer, pieces in self.layers.items() if detail in layer.details)
        return [*(piece for pieces in found for piece in pieces), *self.modules_with(detail)]

    def finest_meshes(self) -> set[bpy.types.Mesh]:
        placed = {own.mesh for own in self.placed if own.mesh}
        return placed | {piece.mesh for piece in self.pieces_with(Detail.LOD0)}

    def materials(self) -> set[bpy.types.Material]:
        """The materials of every mesh, at every level of detail."""
        wearers = *self.finest_meshes(), *self.pieces_with(Detail.LOD0)
        return {material for own in wearers for material in own.materials if material}

    def modules_with(self, detail: Detail) -> list[LevelModule]:
        return [piece for piece in self.modules if detail in piece.meshes]

    def meshes(self, detail: Detail) -> Iterator[tuple[LevelChunk, RoadMesh]]:
        """Builds one level of detail of every layer that has it, except modules."""
        for layer, pieces in self.layers.items():
            if detail in layer.details:
                built = layer.build([piece.chunk for piece in pieces], detail)
                for piece, mesh in zip(pieces, built, strict=True):
                    assert isinstance(mesh, RoadMesh)
                    yield piece, mesh
