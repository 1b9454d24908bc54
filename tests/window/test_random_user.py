"""Here timers, modal operators, panels and overlays are real."""

import os

import pytest

from support.output import assert_quiet

ACTIONS = int(os.environ.get("MOMENTUM_ACTIONS", "6"))
SEEDS = os.environ.get("MOMENTUM_SEEDS", "0").split()
STEP = """
key = next(pauses, 'over')
space.shading.type = 'SOLID'  # without a GPU, the Neon Stage's shaders take minutes
key
"""


@pytest.mark.parametrize("seed", [int(seed) for seed in SEEDS])
def test_nothing_crashes_leaks_or_is_lost_and_the_road_stays_right(window, seed, tmp_path):
    window(f"""
        from support.random_user import WindowUser
        bpy.data.orphans_purge()
        user = WindowUser({seed}, {str(tmp_path / "work.blend")!r})
        pauses = user.operations({ACTIONS})
        None
    """)
    window.open_sidebar()
    while (key := window(STEP)) != "over":
        window.keys(*filter(None, [key]))
        window("None")
        assert_quiet(window.log)
    print(window("dict(user.done)"))
