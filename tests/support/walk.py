"""The tutorial's steps, by real clicks and keys. Its test and its pictures both take them."""

from itertools import chain

import numpy as np

from support import handles
from support.window import HEIGHT

_TURN = np.linspace(-0.5 * np.pi, 1.45 * np.pi, 90)
_REACH = 190 + 35 * np.cos(2 * _TURN) + 32 * np.sin(3 * _TURN)
LAP = np.column_stack([420 + 1.3 * _REACH * np.cos(_TURN), 370 + _REACH * np.sin(_TURN)])
# Pixels right of and below the sidebar's top left corner.
BUTTONS = {
    "Add Circuit": (75, 89),
    "Draw Track": (180, 89),
    "Make Track": (130, 76),
    "Drive": (130, 76),
    "Edit Points": (75, 128),
    "Neon Stage": (180, 128),
    "Check Track": (75, 150),
    "Export": (180, 150),
    "Play in Godot": (130, 171),
    "Scale to Full Size": (130, 259),
    "Smooth Corner": (180, 221),
    "Insert Piece": (75, 242),
    "Make Section": (180, 242),
}
TRACK = "bpy.data.objects['Track']"
POINTS = f"[{TRACK}.matrix_world @ p.co for p in {TRACK}.data.splines[0].bezier_points]"
# Where on the map each step is taken, in meters.
HILL, LOOP, JUMP, TUBE, CORNER = (350, 70), (150, -90), (-170, -110), (170, 180), (-340, 80)
CHECK = f"addon('blender.check.checks').state_of({TRACK})"
SESSION = "addon('blender.drive.session').Session.current"


def press(window, label):
    left, top = window("[sidebar.x, sidebar.y + sidebar.height]")
    right, down = BUTTONS[label]
    window.click(left + right, top - down)


def sketch(window, points):
    """Drags the mouse through points of the window, without letting go."""
    window.point_at(*points[0])
    window.xdotool("mousedown", 1)
    window.settle()
    moves = [("mousemove", round(x), HEIGHT - round(y), "sleep", 0.004) for x, y in points]
    window.xdotool(*chain.from_iterable(moves))
    window.settle()


def let_go(window):
    window.xdotool("mouseup", 1)
    window.settle()


def draw_a_lap(window):
    press(window, "Draw Track")
    sketch(window, LAP)
    let_go(window)


def click_point(window, place):
    """Clicks the control point that is nearest to a place on the map."""
    points = np.array(window(POINTS))
    index = np.linalg.norm(points[:, :2] - place, axis=1).argmin()
    window.click(*window.on_screen(f"{POINTS}[{index}:]")[0])


def click_neighbors(window, place):
    """Selects the two control points whose middle is nearest to a place on the map."""
    points = np.array(window(POINTS))[:, :2]
    following = np.roll(points, -1, axis=0)
    index = np.linalg.norm((points + following) / 2 - place, axis=1).argmin()
    click_point(window, points[index])
    window.xdotool("keydown", "shift")
    click_point(window, following[index])
    window.xdotool("keyup", "shift")


def raise_a_hill(window):
    click_point(window, HILL)
    window.keys("g", "z 1 0 Return")


def insert(window, place, key):
    """`key` is the underlined letter of the piece in the menu."""
    click_neighbors(window, place)
    press(window, "Insert Piece")
    window.keys(key)


def make_a_tube(window):
    click_neighbors(window, TUBE)
    press(window, "Make Section")
    window.keys("t")


def lengthen_the_tube(window):
    """Drags its last end 60 m further along the road."""
    name, ahead = window(f"""
        tube = {TRACK}.momentum.sections[-1]
        road = addon('blender.sync.tracks').read({TRACK}).main
        end = road.distances(road.center.stations(np.array([tube.end.point + tube.end.share])))
        ahead = road.at(road.stations(end + [20, 40, 60])).position + {TRACK}.location
        [tube.name, ahead.tolist()]
    """)
    handle = handles.handle_pixel(window, "end", name, is_first=False)
    handles.drag(window, handle, *window.on_screen(ahead))


def pinch_a_corner(window):
    click_point(window, CORNER)
    window.keys("s", "0 period 1 Return")


def check(window):
    press(window, "Check Track")
    window.wait_for(f"bool({CHECK}.result)")


def smooth_the_corner(window):
    press(window, "Smooth Corner")
    window.wait_for(f"bool({CHECK}.result.before)")


def export(window, folder):
    """The file browser is a window of its own, which only a window manager could give focus to."""
    press(window, "Export")
    window.wait_for("len(bpy.context.window_manager.windows) == 2")
    window(f"""
        browser = bpy.context.window_manager.windows[1]
        browser.screen.areas[0].spaces.active.params.directory = {bytes(folder)!r}
        with bpy.context.temp_override(window=browser, area=browser.screen.areas[0]):
            bpy.ops.file.execute()
        None
    """)
    window.wait_for("bpy.context.scene.momentum.export.folder")
