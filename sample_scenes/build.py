"""Builds the sample scenes. Run it with `python3 tools/dev.py samples`."""

from pathlib import Path

import bpy

FOLDER = Path(__file__).parent


def first_circuit() -> None:
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.active_object
    for place in ((310, 130, 30), (-70, 365, 26), (-255, 85, 16)):
        bpy.context.scene.cursor.location = place
        bpy.ops.momentum.add_anchor()
        bpy.context.active_object.select_set(False)
    bpy.context.scene.cursor.location = (0, 0, 0)
    curve.select_set(True)
    bpy.context.view_layer.objects.active = curve


def main() -> None:
    from bl_ext.user_default.momentum.momentum_addon.blender import scenes, tracks

    scenes.new_file()
    first_circuit()
    scenes.frame_in_every_viewport(tracks.evaluate(bpy.context.active_object).main.position)
    bpy.context.preferences.filepaths.save_version = 0
    bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / "circuit.blend"), compress=True)


if __name__ == "__main__":
    main()
