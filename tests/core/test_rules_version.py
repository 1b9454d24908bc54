"""Saved laps know the rules that they were driven under."""

import json
from hashlib import sha256

from momentum_addon.sim.race.race import RULES_VERSION
from support import recorded

TRACES_BY_VERSION = {1: "caa646addbcf521c", 2: "6768f3745968f6a1"}


def test_the_recorded_drives_change_only_with_the_version_of_the_rules():
    traces = json.loads((recorded.FOLDER / "traces.json").read_text())
    digest = sha256(json.dumps(traces, sort_keys=True).encode()).hexdigest()[:16]
    assert list(TRACES_BY_VERSION.items())[-1] == (RULES_VERSION, digest), (
        "The recorded drives have changed. If physics or rules did, raise RULES_VERSION and add it "
        "here, so that users' laps are kept apart. If only the cases did, replace the last digest."
    )
