"""Spares a Blender without a GPU the pixels of frames that no test looks at.

Those pixels are over nine tenths of a window test's work. Blender and Momentum still do all their
drawing, but OpenGL is told to render only if an empty query saw something. Picking by the GPU
happens outside a viewport's drawing, so it still works.
"""

import ctypes

import bpy

SAMPLES_PASSED, QUERY_WAIT = 0x8914, 0x8E13
gl = ctypes.CDLL("libGL.so.1")
gl.glXGetCurrentContext.restype = ctypes.c_void_p
_queries = {}  # of the contexts that are skipping
_is_watched = True


def _skip(is_wanted):
    """Each window has a context, and the viewports have another. Without GLX, all is drawn."""
    context = gl.glXGetCurrentContext()
    if context and is_wanted and context not in _queries:
        query = _queries[context] = ctypes.c_uint()
        gl.glGenQueries(1, ctypes.byref(query))
        gl.glBeginQuery(SAMPLES_PASSED, query)
        gl.glEndQuery(SAMPLES_PASSED)
        gl.glBeginConditionalRender(query, QUERY_WAIT)
    elif not is_wanted and context in _queries:
        gl.glEndConditionalRender()
        gl.glDeleteQueries(1, ctypes.byref(_queries.pop(context)))


def _follow():
    _skip(not _is_watched)


def watch(is_watched):
    """When watching begins, the whole window is drawn again."""
    global _is_watched
    _is_watched = is_watched
    _follow()
    if is_watched:
        view = bpy.context.preferences.view
        view.show_object_info = view.show_object_info  # which tags every region


bpy.types.SpaceView3D.draw_handler_add(_follow, (), "WINDOW", "PRE_VIEW")
bpy.types.SpaceView3D.draw_handler_add(_skip, (False,), "WINDOW", "POST_PIXEL")
