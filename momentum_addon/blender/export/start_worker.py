"""The script that a background Blender is started with. Nothing imports it.

That Blender has an empty profile, so that no other add-on slows it or changes what it writes. It
is given the folder that Momentum is installed in as a repository, and its preferences are never
saved.
"""

from importlib import import_module
from pathlib import Path

import bpy

root = Path(__file__).parents[3]
repository = bpy.context.preferences.extensions.repos.new(
    name="Momentum", module="momentum_worker", custom_directory=str(root.parent)
)
package = f"bl_ext.{repository.module}.{root.name}"
import_module(package).register()
import_module(".momentum_addon.blender.export.worker", package).serve()
