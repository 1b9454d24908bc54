import bpy
import pytest

from support.scene import addon
from support.tunings import LIMITS


def test_the_random_drives_use_the_hard_limits_of_every_setting():
    settings = bpy.context.scene.momentum.car.bl_rna.properties
    names = set(addon("blender.properties.car").TUNING_FIELDS) - {"handling"}
    numbers = {name: (settings[name].hard_min, settings[name].hard_max) for name in names}
    assert numbers == {name: pytest.approx(limits) for name, limits in LIMITS.items()}
