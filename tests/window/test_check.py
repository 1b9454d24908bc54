import numpy as np
import pytest

STATE = "addon('blender.check.checks').state_of(bpy.data.objects['Track'])"
POINTS = "len(bpy.data.objects['Track'].data.splines[0].bezier_points)"


@pytest.fixture
def checked(window):
    window("""
        points = [(0, 0, 0), (0, 250, 0), (0, 310, 4), (0, 350, 3), (0, 640, 0), (-3, 648, 0),
                  (-10, 645, 0), (-250, 480, 15), (-300, 150, 5), (-150, -120, 0)]
        curve = scene.make_track(scene.point_curve(points, 'BEZIER', closed=True))
        addon('blender.edit.sections').add_section(curve, 0, 2, 3).is_gap = True
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position)
        bpy.ops.momentum.rebuild()
        bpy.ops.ed.undo_push()
    """)
    window.open_sidebar()
    window("bpy.ops.momentum.check_track('INVOKE_DEFAULT')\nNone")
    window.wait_for(f"bool({STATE}.result) and not {STATE}.work")
    return window


def test_a_track_is_checked_painted_driven_fixed_and_undone(checked):
    window, pictures = checked, []
    with window.watched():
        for reading in ("NONE", "SIDEWAYS", "VERTICAL", "CURVATURE", "BANK", "RINGS", "SPEED"):
            window(f"curve.momentum.check.reading = '{reading}'\nNone")
            pictures.append(window.screenshot(f"check-{reading.lower()}")[100:600, 100:750])
    for picture in pictures[1:]:
        assert (np.abs(picture - pictures[0]).sum(axis=2) > 60).sum() > 1500

    window("bpy.ops.momentum.drive('INVOKE_DEFAULT', path=0, distance=500)\nNone")
    window.wait_for("addon('blender.drive.session').Session.current.race.racers[0].wall_hits")
    window.keys("Escape")
    window("curve.momentum.check.lap = 'OWN'\nNone")
    window.wait_for(f"bool({STATE}.result.own_run)")
    assert window(f"{STATE}.result.own_run[1]['distance_m'][0]") == pytest.approx(500, abs=10)
    window(f"bpy.ops.momentum.show_place(position={STATE}.result.own_run[1].wall_points[0])\nNone")
    window.screenshot("check-own")
    window("space.region_3d.view_location = (0, 340, 4)\nNone")
    window.screenshot("check-arcs")

    assert "fold" in window(f"[f.code for f in {STATE}.result.checked.report.findings]")
    window.keys("Tab")
    window("scene.select_points(curve, 5)\nbpy.ops.ed.undo_push()\nNone")
    window("bpy.ops.momentum.smooth_corner('EXEC_DEFAULT', True)\nNone")
    window.wait_for(f"bool({STATE}.result.before)")
    assert "fold" not in window(f"[f.code for f in {STATE}.result.checked.report.findings]")
    assert window(POINTS) > 10
    window.keys("ctrl+z")
    assert window(POINTS) == 10
    window.wait_for(f"'fold' in [f.code for f in {STATE}.result.checked.report.findings]")


def test_the_novices_hits_are_painted_and_it_can_be_watched(checked):
    window, pink = checked, []
    with window.watched():
        for lap in ("OWN", "NOVICE"):
            window(
                f"curve.momentum.check.reading, curve.momentum.check.lap = 'NONE', '{lap}'\nNone"
            )
            picture = window.screenshot(f"check-marks-{lap.lower()}")[100:600, 100:750, :3]
            pink.append((np.abs(picture - (255, 51, 166)).sum(axis=2) < 60).sum())
    assert pink[1] > pink[0] + 20
    window("bpy.ops.momentum.drive('INVOKE_DEFAULT', mode='WATCH_NOVICE')\nNone")
    racer = "addon('blender.drive.session').Session.current.race.racers[0]"
    window.wait_for(f"{racer}.time > 1")
    assert window(f"{racer}.name") == "Novice"
    window.keys("Escape")


def test_a_check_can_be_cancelled(window):
    window("scene.make_track(scene.reference_curve('circuit-50km')).name = 'Track'\nNone")
    window("bpy.ops.momentum.check_track('INVOKE_DEFAULT')\nNone")
    window.wait_for(f"{STATE}.progress > 0")
    window.keys("Escape")
    assert window(f"[bool({STATE}.work), bool({STATE}.result)]") == [False, False]
