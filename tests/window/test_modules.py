"""Modeling a module, with the mouse and keys."""

TOP = "float(modules.triangles_of(bpy.data.objects['Track'].momentum.modules[0])[..., 2].max())"


def test_copies_follow_a_drag_of_their_source_and_its_undo(window):
    window("""
        from support import modules
        modules.ring(60)
        bpy.ops.ed.undo_push()
        bpy.ops.momentum.add_module('EXEC_DEFAULT', True, side='BOTH')
        scene.activate(bpy.data.objects['Barrier Template'])
        bpy.ops.ed.undo_push()
    """)
    assert round(window(TOP), 3) == 1.5
    window.keys("Tab", "a", "g", "z", "3")
    window.wait_for(f"round({TOP}, 3) == 4.5")
    window.keys("Return", "Tab")
    window.keys("ctrl+z", "ctrl+z")
    window.wait_for(f"round({TOP}, 3) == 1.5")
