"""Blender's own exporters, each set up to write the current scene."""

from pathlib import Path
from typing import Any

import bpy


def glb(path: Path, with_shape_keys: bool = False) -> None:
    bpy.ops.export_scene.gltf(
        filepath=str(path),
        export_format="GLB",
        use_active_scene=True,
        export_animations=False,
        export_morph=with_shape_keys,
        export_current_frame=True,
        export_lights=True,
        export_import_convert_lighting_mode="RAW",  # `lamps` has converted them
    )


def obj(path: Path) -> None:
    bpy.ops.wm.obj_export(
        filepath=str(path),
        forward_axis="NEGATIVE_Z",
        up_axis="Y",
        path_mode="RELATIVE",
        export_colors=True,
    )


def fbx_for_unity(path: Path) -> None:
    """Writes with Y up, in meters."""
    _fbx(path, axis_forward="-Z", axis_up="Y", apply_scale_options="FBX_SCALE_ALL")


def fbx_for_unreal(path: Path) -> None:
    """Writes with Z up, in centimeters. Unreal warns of a mesh without smoothing groups."""
    _fbx(
        path,
        axis_forward="Y",
        axis_up="Z",
        apply_scale_options="FBX_SCALE_NONE",
        mesh_smooth_type="FACE",
    )


def _fbx(path: Path, **conventions: Any) -> None:
    bpy.ops.export_scene.fbx(
        filepath=str(path),
        bake_space_transform=True,  # so that no object is rotated or scaled
        use_mesh_modifiers=False,  # with them, copies would not share a mesh
        bake_anim=False,
        path_mode="RELATIVE",
        **conventions,
    )
