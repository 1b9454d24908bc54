import pytest

CURVE = "bpy.data.objects['trefoil']"
SUMMARY = f"[len({CURVE}.data.splines[0].bezier_points), len({CURVE}.momentum.sections)]"


@pytest.fixture
def track(window):
    window("""
        curve = scene.make_track(scene.reference_curve('trefoil'))
        curve.momentum.lod_count = 2
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position)
        bpy.ops.momentum.rebuild()
        bpy.ops.ed.undo_push()
    """)
    window.open_sidebar()
    return window


def follows(window):
    window.wait_for(f"scene.road_is_current({CURVE})")
    return window(f"{CURVE}.momentum.stats.length")


def test_the_road_follows_edits_undo_and_redo(track):
    window = track
    original = follows(window)
    window.keys("Tab")
    window(f"scene.select_points({CURVE}, 5)")
    window.keys("g", "z", "2", "0", "0")
    assert follows(window) > original + 50, "during the grab"
    window.screenshot("grab")
    window.keys("Escape")
    assert follows(window) == original

    window.keys("e", "z", "4", "0", "0", "Return")
    extruded = follows(window)
    window(f"scene.select_points({CURVE}, 12, 13)\nbpy.ops.curve.subdivide('EXEC_DEFAULT', True)")
    assert follows(window) == pytest.approx(extruded, abs=0.01)
    window("bpy.ops.momentum.add_section('EXEC_DEFAULT', True, kind='TUBE')")
    follows(window)
    assert window(SUMMARY) == [27, 1]
    window.screenshot("section")

    for key, expected in [
        ("ctrl+z", [27, 0]),
        ("ctrl+z", [26, 0]),
        ("ctrl+shift+z", [27, 0]),
        ("ctrl+shift+z", [27, 1]),
    ]:
        window.keys(key)
        follows(window)
        assert window(SUMMARY) == expected

    objects = window("len(bpy.data.objects)")
    window("bpy.ops.transform.translate('EXEC_DEFAULT', True, value=(0, 0, 600))")
    assert follows(window) > extruded + 500
    assert window("len(bpy.data.objects)") == objects, "none are made in Edit Mode"
    window.keys("Tab")
    window.wait_for(f"len(bpy.data.objects) > {objects}")
    levels = window(f"[len(layer.chunks) for layer in {CURVE}.momentum.layers]")
    assert levels[0] == levels[1]
    window.keys(*["ctrl+z"] * 4)  # the new chunks, leaving Edit Mode, the move and the section
    assert (follows(window), window(SUMMARY)) == (pytest.approx(extruded, abs=0.01), [27, 0])
    window.keys(*["ctrl+shift+z"] * 4)
    assert follows(window) > extruded + 500
    assert window(f"[len(layer.chunks) for layer in {CURVE}.momentum.layers]") == levels


def test_settings_duplicates_and_deletion_are_followed(track):
    window = track
    count = window("len(bpy.data.objects)")
    window(f"{CURVE}.momentum.width = 30\nbpy.ops.ed.undo_push()")
    follows(window)
    window.keys("shift+d", "z", "3", "0", "0", "Return")
    window.wait_for(f"len(bpy.data.objects) == {2 * count}")
    window.wait_for("scene.road_is_current(bpy.context.active_object)")
    window.keys("Delete")
    window.wait_for(f"len(bpy.data.objects) == len(bpy.data.meshes) + 1 == {count}")
    window.keys("ctrl+z")
    window.wait_for(f"len(bpy.data.objects) == {2 * count}")
    window.keys("ctrl+shift+z", "ctrl+shift+z")
    window.wait_for(f"len(bpy.data.objects) == {count}")
    follows(window)


def test_a_click_places_a_pad_on_the_road(track):
    window = track
    x, y, wanted = window(f"""
        from bpy_extras.view3d_utils import location_3d_to_region_2d
        ribbon = scene.main_ribbon({CURVE})
        point = ribbon.position[ribbon.position[:, 2].argmax()].tolist()
        space.region_3d.view_location, space.region_3d.view_distance = point, 70
        space.region_3d.update()
        x, y = location_3d_to_region_2d(region, space.region_3d, point)
        bpy.ops.momentum.place('INVOKE_DEFAULT', True, kind='PAD')
        [x + region.x, y + region.y, point]
    """)
    window.point_at(x, y)
    window.xdotool("click", 1)
    window.wait_for("'Boost Pad' in bpy.data.objects")
    assert window("bpy.data.objects['Boost Pad'].location") == pytest.approx(wanted, abs=0.5)
    window.screenshot("pad")
    window.keys("ctrl+z")
    assert not window("'Boost Pad' in bpy.data.objects")


@pytest.mark.parametrize("locked", [True, False])
def test_a_keyed_track_is_rendered_where_it_is_at_each_frame(track, locked, tmp_path):
    window = track
    window(f"""
        bpy.ops.object.camera_add()
        bpy.context.scene.camera = bpy.context.object
        current, curve, seen = bpy.context.scene, {CURVE}, []
        for frame, curve.location.x in ((3, 200), (1, 0)):
            curve.keyframe_insert('location', frame=frame)
        current.frame_end, current.render.use_lock_interface = 3, {locked}
        current.render.engine, current.cycles.samples = 'CYCLES', 1
        current.cycles.use_denoising = False
        current.render.resolution_x = current.render.resolution_y = 8
        current.render.filepath = {str(tmp_path / "frame")!r}
        note = lambda *_: seen.append(scene.chunks(curve)[0].location.x)
        bpy.app.handlers.render_post.append(note)
        bpy.context.preferences.view.render_display_type = 'NONE'
        None
    """)
    window("bpy.ops.render.render('INVOKE_DEFAULT', animation=True)\nNone")
    window.wait_for("len(seen) == 3 and not bpy.app.is_job_running('RENDER')")
    assert window("seen") == pytest.approx([0, 100, 200], abs=0.01)
    follows(window)
