"""What all of the props' nodes share: their frames, their shapes and the meshes that they carry."""

import json
from collections.abc import Iterable, Sequence
from posixpath import relpath

import numpy as np

from .....common.arrays import Floats
from .....common.json_values import y_up
from .....sim.base.body import Pose
from .....sim.base.vec import Vec
from ...lamps import Lamp
from ...level import Level, PlacedMesh
from ..tscn import Properties, SceneFile, text, value

# Physics layers. A racer's simulation hits the second, and only props meet the third.
DEFAULT_LAYER, SCENERY_LAYER, POOL_FLOOR_LAYER = 0b001, 0b010, 0b100
SCENERY_LAYERS = DEFAULT_LAYER | SCENERY_LAYER  # the road is on the first alone
Y_UP = np.eye(4)[[0, 2, 1, 3]] * np.array([[1], [1], [-1], [1]])  # Blender's axes to Godot's
DYNAMIC_GI = "2"  # a mesh that moves must not be baked into a lightmap
SLEEP_TIMES = (0.0, 0.01, 0.03, 0.05)  # s; in each of the first ticks
DISCRETE, IN_PHYSICS = "1", "0"  # modes of an animation's track and of its player


class PropNodes:
    """Adds nodes under `Props`. A frame is a 4 by 4 matrix in the world, in Godot's axes."""

    def __init__(self, scene: SceneFile, level: Level) -> None:
        self.scene, self._origin, self._lamps = scene, level.origin, level.lamps
        self._frames: dict[str, Floats] = {"Props": np.eye(4)}
        self._shifts: dict[str, Floats] = {}  # of nodes that stand apart from their objects
        scene.node("Props", "Node3D")

    def frame_at(self, pose: Pose) -> Floats:
        """The frame of a node at a pose in track space, facing along -Z."""
        position, forward, up = y_up(np.array(pose))
        frame = np.eye(4)
        frame[:3] = np.column_stack(
            [np.cross(forward, up), up, -forward, position + y_up(self._origin)]
        )
        return frame

    def frame_of(self, path: str) -> Floats:
        return self._frames[path]

    def add(self, path: str, kind: str, frame: Floats, properties: Properties) -> None:
        self._frames[path] = frame
        local = np.linalg.solve(self._frames[path.rpartition("/")[0]], frame)
        transform = value("Transform3D", (*local[:3, :3], local[:3, 3]), digits=6)
        self.scene.node(path, kind, {"transform": transform} | properties)

    def add_shifted(
        self, path: str, kind: str, pose: Pose, shift: Vec, properties: Properties
    ) -> None:
        """Adds a node at a pose plus a shift. The meshes and lamps that it carries are shifted
        too."""
        self._shifts[path] = np.zeros((4, 4))
        self._shifts[path][:3, 3] = y_up(shift)
        self.add(path, kind, self.frame_at(pose) + self._shifts[path], properties)

    def add_box(self, path: str, low: Floats, high: Floats, is_disabled: bool = False) -> None:
        shape = self.scene.resource("BoxShape3D", {"size": value("Vector3", high - low)})
        properties = {"position": value("Vector3", (low + high) / 2), "shape": shape}
        if is_disabled:
            properties["disabled"] = "true"
        self.scene.node(path, "CollisionShape3D", properties)

    def add_ball(self, path: str, radius: float) -> None:
        shape = self.scene.resource("SphereShape3D", {"radius": number(radius)})
        self.scene.node(path, "CollisionShape3D", {"shape": shape})

    def carry(self, path: str, meshes: Iterable[PlacedMesh], moves: bool) -> None:
        """Makes these meshes of the model follow a node. They cannot be its children, since a
        text scene cannot move a node out of an instance."""
        for count, placed in enumerate(meshes, 1):
            frame, target = Y_UP @ np.array(placed.matrix) @ Y_UP.T, f"Model/{placed.name}"
            self.lead(f"{path}/Mesh{count}", target, frame + self._shifts.get(path, 0))
            if moves:
                self.scene.node(target, "", {"gi_mode": DYNAMIC_GI})

    def carry_lamps(self, path: str, lamps: Iterable[Lamp]) -> None:
        for lamp in lamps:
            name = f"Light{self._lamps.index(lamp) + 1}"
            frame = Y_UP @ np.array(lamp.matrix) + self._shifts.get(path, 0)
            self.lead(f"{path}/{name}", f"Lights/{name}", frame)

    def lead(self, path: str, target: str, frame: Floats) -> None:
        self.add(path, "RemoteTransform3D", frame, {"remote_path": link(path, target)})

    def put_to_sleep(self, bodies: Sequence[str]) -> None:
        """Adds an animation that puts these bodies to sleep, since Godot wakes each as it enters
        the scene."""
        if not bodies:
            return
        count = len(SLEEP_TIMES)
        keys = (
            f'{{"times": {value("PackedFloat32Array", SLEEP_TIMES)}, '
            f'"transitions": {value("PackedFloat32Array", [1] * count)}, '
            f'"update": {DISCRETE}, "values": {json.dumps([True] * count)}}}'
        )
        tracks = {"length": number(SLEEP_TIMES[-1])}
        for index, body in enumerate(bodies):
            track = {
                "type": text("value"),
                "imported": "false",
                "enabled": "true",
                "path": link("Props", f"{body}:sleeping"),
                "interp": "0",
                "loop_wrap": "true",
                "keys": keys,
            }
            tracks |= {f"tracks/{index}/{key}": own for key, own in track.items()}
        animation = self.scene.resource("Animation", tracks)
        library = self.scene.resource("AnimationLibrary", {"_data": f'{{&"sleep": {animation}}}'})
        properties = {
            "callback_mode_process": IN_PHYSICS,
            "libraries": f'{{&"": {library}}}',
            "autoplay": '&"sleep"',
        }
        self.scene.node("Props/Sleep", "AnimationPlayer", properties)


def link(start: str, target: str) -> str:
    """The NodePath value from one node to another."""
    return f"NodePath({text(relpath(target, start))})"


def half_sides(half: Vec) -> Floats:
    """A box's half sides in Godot's order: across, up and along."""
    return np.abs(y_up(half))


def number(amount: float) -> str:
    """A number as text with a decimal point, so that Godot reads a float."""
    return repr(float(f"{amount:.7g}"))
