"""Blender only prints what goes wrong in a handler, a timer or a panel."""

import re


def assert_quiet(output):
    assert not re.search(r"Traceback|ERROR|Dependency cycle", output), output
