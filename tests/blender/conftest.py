"""These tests run inside Blender, whose profile has a copy of this checkout.

The pytest that starts Blender reads this file too, so bpy is imported only in the fixtures.
"""

import gc

import pytest


@pytest.fixture(scope="session", autouse=True)
def extension():
    import bpy

    assert bpy.ops.preferences.addon_enable(module="bl_ext.user_default.momentum") == {"FINISHED"}
    gc.freeze()  # or every full collection would walk the modules and all the collected tests
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def empty_scene():
    import bpy

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
