"""Finds a track's handles in a real window, and drags them with the mouse."""

from contextlib import contextmanager

import numpy as np

from support.window import HEIGHT


def shown_handles(window):
    """Each is (kind, name, is_first, x, y): "end", "ramp", "width", "radius" or "bank"; the name of
    its section or strip, if it has one; and its place in the window."""
    window.settle()
    return window("""
        view = addon('blender.edit.handles.layout').HandlesInView.of(bpy.context)
        def described(handle):
            name = handle.extent and handle.extent.stored(view.curve).name
            return handle.kind.value, name, handle.is_first, *(handle.pixel + (region.x, region.y))
        [described(handle) for handle in view.handles] if view else []
    """)


def handle_pixel(window, kind, name=None, is_first=True):
    handles = shown_handles(window)
    found = [(x, y) for *about, x, y in handles if about == [kind, name, is_first]]
    assert len(found) == 1, handles
    return np.array(found[0])


def pixel_of(window, point):
    """Where a point of the scene is in the window."""
    return np.array(window.on_screen([list(map(float, point))])[0])


def move_through(window, *pixels):
    for x, y in pixels:
        window.xdotool("mousemove", round(x), HEIGHT - round(y))
        window("None")
    window.settle()


@contextmanager
def holding(window, pixel):
    """Holds the left button down, from a pixel."""
    window.point_at(*pixel)
    window.xdotool("mousedown", 1)
    window.settle()
    yield
    window.xdotool("mouseup", 1)
    window.settle()


def drag(window, pixel, *through, key=None):
    """Drags from one pixel through others, perhaps with a key such as "ctrl" held."""
    with holding(window, pixel):
        if key:
            window.xdotool("keydown", key)
        move_through(window, *through)
    if key:
        window.xdotool("keyup", key)


def width_slider(window):
    """Puts the active track's Width at the start of the viewport's header, and returns its pixel.
    There its place does not depend on the sidebar's layout."""
    pixel = window("""
        def draw_width(header, context):
            if context.active_object:
                header.layout.prop(context.active_object.momentum, 'width')
        bpy.context.preferences.inputs.use_mouse_continuous = False  # which would move the mouse
        bpy.types.VIEW3D_HT_header.prepend(draw_width)
        header = next(region for region in area.regions if region.type == 'HEADER')
        header.tag_redraw()
        [header.x + 60, header.y + header.height / 2]
    """)
    window.settle()
    return pixel
