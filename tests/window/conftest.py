import pytest

from support.window import Window


@pytest.fixture
def window(tmp_path):
    window = Window(tmp_path)
    try:
        window("bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials])")
        window.point_at_viewport()
        yield window
        window("None")
    finally:
        window.close()
    assert window.log.count("Traceback") == window.expected_tracebacks, window.log
