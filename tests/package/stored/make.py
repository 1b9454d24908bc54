"""Saves preferences as two users of release 0.1.0 did. Run it in an empty profile that has a link
to that release as `extensions/user_default/momentum`, with the oldest Blender at hand.
"""

import gzip
from importlib import import_module
from pathlib import Path

import bpy

PACKAGE = "bl_ext.user_default.momentum"
bpy.ops.preferences.addon_enable(module=PACKAGE)
bind = import_module(f"{PACKAGE}.momentum_addon.blender.preferences").bind
preferences = bpy.context.preferences
for library in list(preferences.filepaths.asset_libraries):  # in the home folder
    preferences.filepaths.asset_libraries.remove(library)


def save(name):
    bpy.ops.wm.save_userpref()
    saved = Path(bpy.utils.user_resource("CONFIG"), "userpref.blend").read_bytes()
    Path(__file__).with_name(f"{name}.blend").write_bytes(gzip.compress(saved, mtime=0))


# On AZERTY, by hand, and with a key that is now the second player's.
for slot, key in (("throttle_1", "Z"), ("left_1", "Q"), ("pause_1", "K")):
    bind(slot, key)
preferences.addons[PACKAGE].preferences.use_mouse = True
save("rebound")

bpy.ops.momentum.reset_keys()
bind("respawn_1", "T")
save("reset")
