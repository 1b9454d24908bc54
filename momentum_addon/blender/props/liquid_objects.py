"""The objects that show one pool in motion: its surface and its spray."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ...common.arrays import Floats
from ...props import spray
from ...props.model import Pool
from ...props.shallow_water import grid_shape
from ...props.water import Heights
from ...sim.base.tuning import GRAVITY
from ..base.curve_data import indices
from ..base.meshes import set_attribute
from ..base.modifier_nodes import Nodes
from ..base.poses import pose_matrix
from ..look import graph
from ..look.palettes import Color
from . import liquid_look, prop_meshes

SIDE_TONES = (0.35, 0.32)  # at the surface and at the bottom
DROP = np.vstack([np.eye(3), -np.eye(3)])  # an octahedron
DROP_FACES = [
    (x, y, z) if (x + y + z) % 2 else (z, y, x) for x, y, z in product((0, 3), (1, 4), (2, 5))
]
# Attributes of a baked drop: its velocity at the start; the frame of that, the seconds in a frame
# and the seconds that it flies; and its radius three times.
VELOCITY, TIMING, SIZE = "momentum_velocity", "momentum_timing", "momentum_size"
UNSEEN = 1e-3  # of a hidden drop's size; at zero, motion blur could not tell how it is turned


class PoolState(NamedTuple):
    heights: Heights
    drops: Floats
    time: float  # s


class LiquidObjects:
    """A pool's surface and spray. Both have the pool's axes, at the middle of its still surface."""

    def __init__(
        self,
        collection: bpy.types.Collection,
        original: bpy.types.Object,
        pool: Pool,
        origin: Vector,
    ) -> None:
        self._shape = shape = grid_shape(pool.half)
        self._still = prop_meshes.pool_points(shape) * pool.half - (0.0, 0.0, pool.half[2])
        self._cells = prop_meshes.pool_cells(shape)
        self._last: tuple[Heights | None, Floats] = (None, self._still)
        self._no_spray = np.zeros((spray.MAX_DROPS * len(DROP), 3))
        self.surface = bpy.data.objects.new(original.name, self._surface_mesh(original.name))
        self._give_material(
            original.material_slots[0].material if original.material_slots else None
        )
        self.spray = bpy.data.objects.new(f"{original.name} Spray", self._spray_mesh())
        for obj in (self.surface, self.spray):
            obj.matrix_basis = pose_matrix(pool.pose, origin + Vector((0.0, 0.0, pool.half[2])))
            collection.objects.link(obj)

    def surface_points(self, state: PoolState) -> Floats:
        if state.heights is not self._last[0]:
            points = self._still.copy()
            points[: len(self._cells), 2] = state.heights.ravel()[self._cells]
            self._last = state.heights, points
        return self._last[1]

    def spray_points(self, state: PoolState) -> Floats:
        if not len(state.drops):
            return self._no_spray
        places, radii = spray.flying(state.drops, state.time)
        points = self._no_spray.copy()
        drops = places[:, None] + radii[:, None, None] * DROP
        points[: drops.size // 3] = drops.reshape(-1, 3)
        return points

    def bake_spray(self, states: Sequence[PoolState], first: int, fps: float) -> None:
        """Replaces the spray with a point for each drop of a run, which nodes move along a
        parabola.

        Shape keys would blend a drop that has landed into the next one to start, as a streak.
        `states` has one for each frame from `first` on.
        """
        batches, latest = [spray.NO_DROPS], -np.inf
        for state in states:
            if len(state.drops):
                batches.append(state.drops[state.drops[:, spray.BORN] > latest])
                latest = max(latest, state.drops[-1, spray.BORN])
        drops, mesh = np.vstack(batches), self.spray.data
        if not len(drops):
            bpy.data.batch_remove([self.spray, mesh])
            return
        # The props' clock stands still in a countdown, so frames are counted back from the end.
        born = drops[:, spray.BORN]
        frames = first + len(states) - 1 - (states[-1].time - born) * fps
        timing = np.column_stack(
            [frames, np.full(len(born), 1 / fps), drops[:, spray.LANDS] - born]
        )
        mesh.clear_geometry()
        mesh.from_pydata(drops[:, spray.PLACE].tolist(), [], [])
        sizes = spray.radii_of(drops)[:, None].repeat(3, axis=1)
        for name, values in ((VELOCITY, drops[:, spray.VELOCITY]), (TIMING, timing), (SIZE, sizes)):
            set_attribute(mesh.attributes.new(name, "FLOAT_VECTOR", "POINT"), values)
        self.spray.modifiers.new("Spray", "NODES").node_group = graph.own_group(flying_drops)

    def _surface_mesh(self, name: str) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata(self._still.tolist(), [], prop_meshes.pool_faces(self._shape))
        mesh.polygons.foreach_set("use_smooth", np.ones(len(mesh.polygons), dtype=bool))
        return mesh

    def _set_uvs(self, by_vertex: Floats) -> None:
        mesh = self.surface.data
        corners = indices(mesh.loops, "vertex_index")
        mesh.uv_layers.new(name=liquid_look.UV_MAP)
        set_attribute(mesh.attributes[liquid_look.UV_MAP], by_vertex[corners])

    def _give_material(self, worn: bpy.types.Material | None) -> None:
        """Gives the surface the user's material, or else the liquid shader in the pool's color."""
        color: Color = prop_meshes.PAINTS["Liquid"][1]
        if worn and not (prop_meshes.TAG in worn and graph.whole_shader(worn)):
            self.surface.data.materials.append(worn)
            self._set_uvs(self._still[:, :2] / np.ptp(self._still[:, :2], axis=0) + 0.5)
            return
        tones = np.where(np.arange(len(self._still)) < len(self._cells), *SIDE_TONES)
        self._set_uvs(np.column_stack([tones, np.full(len(tones), 0.5)]))
        if worn and (socket := graph.inputs_of(worn).get("Color")):
            color = socket.default_value[:3]
        self.surface.data.materials.append(liquid_look.liquid_material(color))
        modifier = self.surface.modifiers.new("Wave Tones", "NODES")
        modifier.node_group = graph.own_group(liquid_look.wave_tones)

    def _spray_mesh(self) -> bpy.types.Mesh:
        mesh = bpy.data.meshes.new("Spray")
        faces = np.arange(spray.MAX_DROPS)[:, None, None] * len(DROP) + DROP_FACES
        mesh.from_pydata(self._no_spray.tolist(), [], faces.reshape(-1, 3).tolist())
        mesh.materials.append(prop_meshes.paint("Spray"))
        return mesh


def flying_drops(nodes: Nodes) -> None:
    """Puts a ball at each drop that is in the air, as `spray.flying` does."""
    born, frame_time, flight = nodes.add("ShaderNodeSeparateXYZ", nodes.named(TIMING))
    frames = nodes.math("SUBTRACT", nodes.add("InputSceneTime")["Frame"], born)
    age = nodes.math("MULTIPLY", frames, frame_time)
    margin = nodes.math("MINIMUM", age, nodes.math("SUBTRACT", flight, age))
    swell = nodes.add("ShaderNodeClamp", nodes.math("DIVIDE", margin, spray.SWELL), UNSEEN, 1.0)[0]
    rise = nodes.vector("MULTIPLY_ADD", (0, 0, -GRAVITY / 2), age, nodes.named(VELOCITY))
    offset = nodes.vector("MULTIPLY", rise, age)
    # Motion blur follows a drop by its ID, and needs it for a frame before and after it is seen.
    numbered = nodes.add("SetID", nodes.geometry, None, nodes.add("InputIndex")[0])[0]
    is_near = nodes.math("GREATER_THAN", nodes.math("ADD", margin, frame_time), 0.0)
    moved = nodes.add("SetPosition", numbered, is_near, None, offset)[0]
    round_ball = nodes.add("SetShadeSmooth", nodes.add("MeshIcoSphere", 1.0, 1)[0])[0]
    ball = nodes.add("SetMaterial", round_ball, None, prop_meshes.paint("Spray"))[0]
    size = nodes.vector("MULTIPLY", nodes.named(SIZE), swell)
    nodes.geometry = nodes.add("InstanceOnPoints", moved, is_near, ball, None, None, None, size)[0]
