"""Drafts under real grabs and a real slider."""

from support.handles import holding, move_through, width_slider

CURVE = "bpy.data.objects['circuit-5km']"
IS_CURRENT = f"not drafts and scene.road_is_current({CURVE})"


def road_pixels(window, name, empty):
    """Where the viewport differs from how it is with no road."""
    return abs(window.screenshot(name) - empty)[90:600, 60:950].max(axis=2) > 12


def test_a_draft_is_drawn_in_place_of_the_road_until_a_drag_ends_or_rests(window):
    window("""
        live, drafts = addon('blender.sync.live'), addon('blender.sync.drafts.viewport').shown
        pauses, live.REST = (live.REST, live.SHORT_PAUSE), 1000
        curve = scene.make_track(scene.reference_curve('circuit-5km'))
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position)
        space.overlay.show_overlays = space.show_gizmo = space.show_object_viewport_mesh = False
        scene.mark(scene.chunks(curve))
        bpy.ops.ed.undo_push()
    """)
    empty = window.screenshot("draft-empty")
    window("space.show_object_viewport_mesh = True\nNone")
    before = road_pixels(window, "draft-before", empty)

    window.keys("s", "0 period 8")
    window.wait_for("bool(drafts)")
    draft = road_pixels(window, "draft", empty)
    window.keys("Escape")
    window.wait_for(IS_CURRENT)
    assert window(f"all(map(scene.is_marked, scene.chunks({CURVE})))"), "No mesh is rewritten"
    assert (road_pixels(window, "draft-cancelled", empty) == before).all()

    window("live.REST = pauses[0]\nNone")
    window.keys("s", "0 period 8")
    window.wait_for(f"{CURVE}.scale.x > 0.7 and {CURVE}.scale.x < 0.9 and {IS_CURRENT}")
    assert window("addon('blender.sync.steps').is_grabbing()"), "The hand only rests"
    window.keys("Return")
    road = road_pixels(window, "draft-finished", empty)
    assert (draft & road).sum() > 0.9 * (draft | road).sum()
    assert (draft & before).sum() < 0.3 * before.sum()

    window("live.REST = live.SHORT_PAUSE = 1000\nNone")
    window.keys("Tab")
    window(f"scene.select_points({CURVE}, *range(99))")
    window.keys("s", "1 period 1")
    window.wait_for("bool(drafts)")
    window.keys("Return")
    window.wait_for(IS_CURRENT)  # with no pause, though no objects can be made
    window.keys("Tab")

    x, y = width_slider(window)
    with holding(window, (x, y)):
        move_through(window, *((x + by, y) for by in (10, 30, 60)))
        window.wait_for(f"bool(drafts) and {CURVE}.momentum.width > 16")
        window("live.SHORT_PAUSE = pauses[1]\nNone")
        move_through(window, (x + 90, y))
    window.wait_for(IS_CURRENT)
    window.point_at_viewport()
    window.keys("ctrl+z")
    window.wait_for(f"{CURVE}.momentum.width == 16 and {IS_CURRENT}")

    assert_a_script_gets_no_draft(window)
    assert_a_render_waits_for_the_road(window, x, y)
    assert_a_second_windows_scene_is_followed(window)


def assert_a_script_gets_no_draft(window):
    window(f"live.SHORT_PAUSE = 1000\n{CURVE}.momentum.width = 18\nNone")
    window.wait_for(IS_CURRENT)


def assert_a_render_waits_for_the_road(window, x, y):
    window(f"""
        current, rendered = bpy.context.scene, []
        current.camera = bpy.data.objects.new('Camera', bpy.data.cameras.new('Camera'))
        current.render.engine, current.cycles.samples = 'CYCLES', 1
        current.cycles.use_denoising = False
        current.render.resolution_x = current.render.resolution_y = 4
        bpy.context.preferences.view.render_display_type = 'NONE'
        mesh_in = lambda graph: scene.chunks({CURVE})[0].evaluated_get(graph).data
        extent = lambda graph: np.ptp(scene.array(mesh_in(graph).vertices, 'co', 3), axis=0)
        note = lambda _, graph: rendered.append(extent(graph))
        bpy.app.handlers.frame_change_post.append(note)
    """)
    with holding(window, (x, y)):
        move_through(window, *((x + by, y) for by in (10, 30, 60)))
        window.wait_for("bool(drafts)")
    window.keys("F12")
    window("live.SHORT_PAUSE = pauses[1]\nlive.schedule()")
    window.wait_for(f"rendered and not bpy.app.is_job_running('RENDER') and {IS_CURRENT}")
    assert window("rendered") == [window("extent(bpy.context.evaluated_depsgraph_get())")]
    window("bpy.app.handlers.frame_change_post.remove(note)")


def assert_a_second_windows_scene_is_followed(window):
    window("bpy.ops.wm.window_new_main()\nNone")
    window("bpy.context.window.scene = bpy.data.scenes.new('Other')\nNone")
    window.wait_for("not bpy.app.timers.is_registered(live.catch_up_fully)")
    # The pointer is still on the slider, so this is drafted first.
    window(f"{CURVE}.momentum.width = 12\nNone")
    window.wait_for(IS_CURRENT)
