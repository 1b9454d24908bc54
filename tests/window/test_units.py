"""A scene in centimeters, against its twin in meters."""

import numpy as np

LENGTH = "round(bpy.data.objects['Track'].momentum.stats.length)"
CIRCUIT = """
    bpy.data.batch_remove(bpy.data.objects)
    bpy.context.scene.unit_settings.scale_length = {unit}
    bpy.ops.momentum.add_circuit()
    curve = bpy.context.active_object
    start_line = curve.data.splines[0].bezier_points[0].co
    bpy.context.scene.cursor.location = np.divide((105, 14, 8), {unit}) + start_line
    bpy.ops.momentum.add_anchor()
    bpy.context.scene.cursor.location = (0, 0, 0)
    scene.activate(curve)
    bpy.ops.momentum.check_track()
    bpy.ops.momentum.show_place(position=np.multiply(start_line, {unit}) + (105, 0, 0))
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
# The unit of each number field that the sidebar's panels draw, open or closed.
FIELDS = """
    import re
    from types import SimpleNamespace
    from bl_ext.user_default.momentum.panels import classes
    drawn = []
    def draw(menu, context):
        for panel in classes:
            if '_PT_' in panel.__name__ and 'presets' not in panel.__name__:
                known = {name: getattr(panel, name, None) for name in ('settings', 'extras')}
                panel.draw(SimpleNamespace(layout=menu.layout.column(), **known), context)
        drawn.append(str(menu.layout.introspect()))
    bpy.context.window_manager.popup_menu(draw)
    from bl_ext.user_default.momentum.momentum_addon.blender.properties import classes
    groups = {group.__name__: group.bl_rna.properties for group in classes}
    fields = re.findall(r"'rna': '(Momentum[A-Za-z]+)[.]([a-z_]+)", drawn[0])
    {name: groups[group][name].unit for group, name in fields}
"""


def test_the_road_and_the_sidebar_follow_the_unit_scale_and_the_scene(window):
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

    window("""
        bpy.ops.momentum.add_repeat()
        addon('blender.edit.sections').add_section(bpy.context.active_object, 0, 0, 1)
        bpy.ops.momentum.add_prop(kind='BALL')
    """)
    fields = window(FIELDS)
    assert {"width_si", "blend_si", "spacing_si", "top_speed_si", "mass_si"} < fields.keys()
    assert set(fields.values()) <= {"NONE", "ROTATION"}


def test_overlays_and_drives_look_as_they_do_in_meters(window):
    pictures = {}
    for unit in (1, 0.01):
        window(CIRCUIT.format(unit=unit) + "    None")
        pictures[unit] = [window.screenshot(f"unit-{unit}-overlays")]
        for two_players in (False, True):
            window(DRIVE.format(two_players=two_players))
            pictures[unit].append(window.screenshot(f"unit-{unit}-players-{1 + two_players}"))
            window.keys("Escape")
    for meters, centimeters in zip(*pictures.values(), strict=True):
        different = np.abs(meters - centimeters)[90:620, 60:1000].sum(axis=2) > 60
        assert different.mean() < 0.002
