import os

import pytest

from support.game import Game
from support.reference import ROOT


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    """The samples as one imported game, which tests must leave as it is.

    MOMENTUM_SAMPLES="oval showcase" exports only those, for a quick run of a few tests.
    """
    names = os.environ.get("MOMENTUM_SAMPLES", "*").split()
    files = sorted(file for name in names for file in ROOT.glob(f"sample_scenes/{name}.blend"))
    return Game.exported(tmp_path_factory.mktemp("game") / "project", *files)
