"""A scene in centimetres, against its twin in metres."""

import numpy as np

LENGTH = "round(bpy.data.objects['Track'].momentum.stats.length)"
CIRCUIT = """
    bpy.data.batch_remove(bpy.data.objects)
    bpy.context.scene.unit_settings.scale_length = {unit}
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.active_object
    bpy.context.scene.cursor.location = np.divide((105, 14, 8), {unit})
    bpy.ops.momentum.add_anchor()
    bpy.context.scene.cursor.location = (0, 0, 0)
    scene.activate(curve)
    bpy.ops.momentum.check_track()
    bpy.ops.momentum.show_place(position=(105, 0, 0))
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    space.overlay.show_text = False
"""
DRIVE = """
    bpy.context.scene.momentum.race.two_players = {two_players}
    bpy.ops.momentum.drive('INVOKE_DEFAULT')
    session = addon('blender.drive.session').Session.current
    session.paused = True
    None
"""


def test_the_road_follows_the_unit_scale_its_undo_and_the_scene(window):
    window("""
        scene.make_track(scene.point_curve([(0, 0, 0), (0, 500, 0)]))
        other = bpy.context.scene.copy()
        other.name, other.unit_settings.scale_length = 'Other', 3
        bpy.ops.ed.undo_push()
    """)
    window.settle()

    def gives(length, change="None"):
        window(f"{change}\nNone")
        window.wait_for(f"{LENGTH} == {length}")

    gives(250, "bpy.context.scene.unit_settings.scale_length = 0.5\nbpy.ops.ed.undo_push()")
    gives(500, "bpy.context.scene.unit_settings.system = 'NONE'\nbpy.ops.ed.undo_push()")
    window.keys("ctrl+z", "ctrl+z")  # the road needed more chunks, which was a step of its own
    gives(250)
    assert window("scene.road_is_current(bpy.data.objects['Track'])")
    gives(1500, "bpy.context.window.scene = bpy.data.scenes['Other']")
    gives(250, "bpy.context.window.scene = bpy.data.scenes['Scene']")


def test_overlays_and_drives_look_as_they_do_in_metres(window):
    pictures = {}
    for unit in (1, 0.01):
        window(CIRCUIT.format(unit=unit) + "    None")
        pictures[unit] = [window.screenshot(f"unit-{unit}-overlays")]
        for two_players in (False, True):
            window(DRIVE.format(two_players=two_players))
            pictures[unit].append(window.screenshot(f"unit-{unit}-players-{1 + two_players}"))
            window.keys("Escape")
    for metres, centimetres in zip(*pictures.values(), strict=True):
        different = np.abs(metres - centimetres)[90:620, 60:1000].sum(axis=2) > 60
        assert different.mean() < 0.002
