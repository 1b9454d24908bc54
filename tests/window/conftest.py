import pytest

from support.window import Window


@pytest.fixture
def default_window(tmp_path):
    """On the scene that Blender starts with."""
    window = Window(tmp_path, is_watched=False)
    try:
        window.point_at_viewport()
        yield window
        window("None")
    finally:
        window.close()
    assert window.log.count("Traceback") == window.expected_tracebacks, window.log


@pytest.fixture
def window(default_window):
    default_window(
        "bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials])"
    )
    return default_window
