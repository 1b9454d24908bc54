"""Insert Piece's redo panel, which undoes the last run and runs it again with what it shows."""

import pytest

STATE = """
    op, curve = bpy.context.window_manager.operators[-1], bpy.data.objects['Circuit']
    main = addon('blender.sync.tracks').read(curve).main
    found = {name: getattr(op, name) for name in ('radius', 'gap', 'height', 'offset', 'length')}
    found['sections'], found['top'] = curve.momentum.sections.keys(), main.position[:, 2].max()
    found | {'is_current': scene.road_is_current(curve)}
"""


def redo(window, **changes):
    window(f"""
        for name, value in {changes}.items():
            setattr(bpy.context.window_manager.operators[-1], name, value)
        list(bpy.ops.ed.undo_redo('EXEC_DEFAULT', True))
    """)
    return window(STATE)


def test_each_kind_has_fresh_defaults_and_a_changed_size_is_kept(window):
    window("""
        bpy.ops.momentum.add_circuit('EXEC_DEFAULT', True)
        bpy.ops.object.editmode_toggle('EXEC_DEFAULT', True)
        scene.select_points(bpy.context.object, 4, 5)
        bpy.ops.ed.undo_push()
        addon('blender.edit.views').look_at(space, np.array([270, 230, 50]), 400)
        list(bpy.ops.momentum.insert_piece('EXEC_DEFAULT', True, kind='LOOP'))
    """)
    loop = window(STATE)
    assert (loop["sections"], loop["gap"]) == (["Loop"], 0)
    assert 2 * loop["radius"] < loop["top"] - 25 < 2.6 * loop["radius"]
    window.keys("F9")
    window.screenshot("insert-piece")
    window.keys("Escape")

    smaller = redo(window, radius=40)
    assert (smaller["radius"], smaller["sections"], smaller["is_current"]) == (40, ["Loop"], True)
    assert smaller["length"] < loop["length"]
    assert redo(window, side="LEFT")["radius"] == 40
    helix = redo(window, kind="HELIX", side="AUTO")
    assert (helix["sections"], helix["height"]) == (["Helix"], 16)
    assert helix["radius"] > 50
    assert redo(window, kind="JUMP")["height"] < 5
    assert redo(window, kind="LOOP") == loop | {"top": pytest.approx(loop["top"])}

    window.keys("ctrl+z")
    assert window("len(bpy.context.object.data.splines[0].bezier_points)") == 14
    assert window("len(bpy.context.object.momentum.sections)") == 0
    window.wait_for("scene.road_is_current(bpy.context.object)")
