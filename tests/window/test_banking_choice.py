TRACKS = "[o.momentum.orientation for o in bpy.data.objects if o.momentum.data_version]"


def test_the_redo_panels_choose_the_banking(window):
    def redo(setting):
        window(f"""
            bpy.context.window_manager.operators[-1].{setting}
            bpy.ops.ed.undo_redo()
        """)
        window.settle()

    window("""
        from support.scene import point_curve
        point_curve([(0, 0, 0), (0, 100, 0), (30, 200, 0)], "BEZIER").rotation_euler.y = 1.0
        bpy.ops.ed.undo_push()
        bpy.ops.momentum.make_track("EXEC_DEFAULT", True)
    """)
    redo("as_the_curve = True")
    assert window(TRACKS) == ["CURVE"]
    window("""
        from support.scene import point_curve
        first = bpy.context.object
        point_curve([(0, -170, 0), (0, 30, 0)])
        first.select_set(True)
        bpy.ops.ed.undo_push()
        bpy.ops.momentum.join_pieces("EXEC_DEFAULT", True)
    """)
    assert window(TRACKS) == ["CURVE", "CURVE"]
    redo("banking = 'LEVEL'")
    assert window(TRACKS) == ["CURVE", "AUTO"]
