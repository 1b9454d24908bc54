"""For a longer run, set MOMENTUM_ACTIONS, and MOMENTUM_SEEDS to a list such as "3 4 5"."""

import os

import pytest

from support.output import assert_quiet
from support.random_user import BackgroundUser

ACTIONS = int(os.environ.get("MOMENTUM_ACTIONS", "50"))
SEEDS = os.environ.get("MOMENTUM_SEEDS", "0 1").split()


@pytest.mark.parametrize("seed", [int(seed) for seed in SEEDS])
def test_nothing_crashes_leaks_or_is_lost_and_the_road_stays_right(seed, tmp_path, capfd):
    user = BackgroundUser(seed, str(tmp_path / "work.blend"))
    try:
        for _ in user.operations(ACTIONS):
            user.let_timers_run()
            assert_quiet("".join(capfd.readouterr()))
    except BaseException:
        print(*user.diary[-25:], sep="\n")
        raise
    print(dict(user.done))
