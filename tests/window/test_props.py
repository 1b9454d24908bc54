STATE = """
objects = [[o.name, list(o.matrix_world), o.select_get(), o.hide_get()] for o in bpy.data.objects]
[scene.census(), objects]
"""


def test_props_move_in_a_drive_and_are_put_back_even_after_an_error(window):
    window("""
        curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 600, 0)]))
        for kind, x, y in [
            ('BALL', 0.3, 62), ('BOX', -4, 66), ('DUMMY', 2.5, 58), ('BANNER', 0, 74),
            ('WRECKING_BALL', 0, 84), ('POOL', -4, 56), ('SLOW', 4, 68), ('BOX', 5, 60),
        ]:
            bpy.context.scene.cursor.location = (x, y, 0)
            bpy.ops.momentum.add_prop(kind=kind)
        Session = addon('blender.drive.session').Session
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push()
    """)
    before = window(STATE)
    window("""
        bpy.ops.momentum.drive('INVOKE_DEFAULT', True, distance=52)
        session = Session.current
        session.race.racers[0].vehicle.body.velocity = (0.0, 0.0, 0.0)
        None
    """)
    window.screenshot("props")
    window.xdotool("keydown", "w")
    window.wait_for("bpy.data.objects['Ball.001'].location.y > 66")
    window.xdotool("keyup", "w")
    window.point_at_viewport()
    window.keys("F1", "F1", "F1")
    window.xdotool("click", 1)
    window.wait_for("bpy.data.objects['Thrown Ball'].scale.x > 0")
    window.screenshot("props-thrown")

    window.expected_tracebacks = 1
    window("session.race.world.waters = None\nNone")
    window.wait_for("Session.current is None")
    assert window(STATE) == before


def test_a_walk_ends_when_a_script_closes_its_viewport(window):
    window("""
        bpy.ops.momentum.add_circuit()
        Session = addon('blender.drive.session').Session
        before = scene.census()
        bpy.ops.screen.area_split(factor=0.2)
    """)
    window.settle()
    window("bpy.ops.momentum.drive('INVOKE_DEFAULT', True, mode='WALK')")
    window.screenshot("walk")
    window("""
        with bpy.context.temp_override(area=Session.current._viewport.area):
            bpy.ops.screen.area_close()
        None
    """)
    window.wait_for("Session.current is None")
    assert window("scene.census() == before")
