"""The script that a background Blender is started with.

That Blender has an empty profile, so that no other add-on slows it or changes what it writes.
Momentum is therefore loaded from where this file lies, wherever that was installed.
"""

import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if __name__ == "__main__":
    spec = spec_from_file_location("momentum", Path(__file__).parents[3] / "__init__.py")
    assert spec and spec.loader
    sys.modules[spec.name] = extension = module_from_spec(spec)
    spec.loader.exec_module(extension)
    extension.register()
    import_module("momentum.momentum_addon.blender.export.worker").serve()
