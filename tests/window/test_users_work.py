"""Painting the road, and editing its curve with keys."""

import pytest

PAINTED = """
    found = (obj for obj in bpy.data.objects if obj.type == 'MESH' and obj.data.color_attributes)
    {obj.name: handiwork.of(obj)['paint'] for obj in found}
"""
ASIDE = "[obj.name for obj in artist.aside()]"


@pytest.fixture
def circuit(window):
    window("""
        from support import artist, drawn, handiwork
        from bpy_extras.view3d_utils import location_3d_to_region_2d
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.ops.momentum.add_circuit('EXEC_DEFAULT', True)
        curve = lambda: bpy.data.objects['Circuit']
        point = curve().data.splines[0].bezier_points[3].co.copy()
        space.region_3d.view_location, space.region_3d.view_distance = point, 250
        None
    """)
    window.open_sidebar()
    window.point_at_viewport()
    return window


def on_screen(window, place):
    return window(f"""
        space.region_3d.update()
        x, y = location_3d_to_region_2d(region, space.region_3d, {place})
        [x + region.x, y + region.y]
    """)


def one_road(window):
    window.settle()
    window("drawn.assert_one_road()")


def edit_point(window):
    window("scene.activate(curve())\nNone")
    window.point_at_viewport()
    window.keys("Tab")
    window("scene.select_points(curve(), 3)")


def test_paint_outlives_a_cancelled_grab_an_edit_and_undo(circuit):
    window = circuit
    x, y = on_screen(
        window, "point.lerp(curve().data.splines[0].bezier_points[3].handle_left, 0.3)"
    )
    window.click(x + 4, y + 4)
    name = window("bpy.context.object.name")
    assert name.startswith("Circuit Road")
    window("bpy.ops.paint.vertex_paint_toggle('EXEC_DEFAULT', True)\nNone")
    blank = window(PAINTED)
    window("bpy.ops.paint.vertex_color_dirt('EXEC_DEFAULT', True)\nNone")  # Debian has no brushes
    window("bpy.ops.paint.vertex_paint_toggle('EXEC_DEFAULT', True)\nNone")
    before = window(PAINTED)
    assert list(before) == [name] and before != blank

    edit_point(window)
    window.keys("g", "z", "3", "0")
    one_road(window)
    window.keys("Escape", "Tab")
    one_road(window)
    assert (window(PAINTED), window(ASIDE)) == (before, [])

    window.keys("Tab", "g", "z", "3", "0", "Return")
    window.screenshot("set-aside-waiting")
    window.keys("Tab")
    assert window.wait_for(ASIDE) == [name] and window(PAINTED) == before
    one_road(window)
    window.screenshot("set-aside")
    window.keys(*["ctrl+z"] * 3)  # the fresh road, leaving Edit Mode, and the move
    one_road(window)
    assert (window(PAINTED), window(ASIDE)) == (before, [])
    window.keys(*["ctrl+shift+z"] * 3)
    assert window.wait_for(ASIDE) == [name]

    left, top = window("[sidebar.x, sidebar.y + sidebar.height]")
    window.click(left + 70, top - 118)
    assert window("[obj.name for obj in bpy.context.selected_objects]") == [name]
    window.screenshot("set-aside-shown")


def test_a_road_that_is_painted_all_over_follows_once_the_grab_ends(circuit):
    window = circuit
    window("[artist.paint(obj) for obj in scene.chunks(curve())]\nbpy.ops.ed.undo_push()\nNone")
    before = window(PAINTED)
    edit_point(window)
    window.keys("g", "z", "3", "0", "Escape")
    assert (window(PAINTED), window(ASIDE)) == (before, [])
    window.keys("g", "z", "3", "0", "Return")
    assert 0 < len(window.wait_for(ASIDE)) < 5
    window("space.show_region_ui = False\nNone")
    window.screenshot("set-aside-status")
    window.keys("g", "x", "2", "0")
    one_road(window)
    window.keys("Return", *["ctrl+z"] * 3)
    one_road(window)
    assert (window(PAINTED), window(ASIDE)) == (before, [])
    window.keys(*["ctrl+shift+z"] * 3, "Tab")
    one_road(window)
    assert window(PAINTED) == before


def test_blenders_keys_copy_join_and_move_it(circuit):
    window = circuit
    count = window("len(bpy.context.scene.objects)")
    window.keys("a", "shift+d", "z", "9", "0")
    one_road(window)
    window.keys("Return")
    one_road(window)
    window.keys("r", "z", "2", "0", "Return")
    one_road(window)
    window.keys("Delete")
    window.wait_for(f"len(bpy.context.scene.objects) == {count}")
    window("artist.select(*scene.chunks(curve())[2:5])")
    window.keys("ctrl+j")
    assert len(window.wait_for(ASIDE)) == 1
    one_road(window)
    window("artist.select(scene.chunks(curve())[0])")
    window.keys("ctrl+c", "ctrl+v")
    window.wait_for(f"len(bpy.context.scene.objects) == {count + 2}")


def test_one_undo_brings_back_a_deleted_track_and_none_leaves_a_copy_bare(circuit):
    window, names = circuit, "sorted(bpy.data.objects.keys())"
    before = window(names)
    window.keys("Delete")
    window.wait_for("not drawn.road_objects()")
    window.keys("ctrl+z")
    assert window(names) == before
    window.screenshot("deletion-undone")
    window.keys("ctrl+shift+z")
    assert not window("len(drawn.road_objects())")
    window.keys("ctrl+z", "shift+d z 9 0 Return Tab", "a", "g z 5 Return", "Tab")
    for _ in range(7):
        if window(names) != before:
            window.keys("ctrl+z")
            one_road(window)
    assert window(names) == before
