"""The development script, where it lacks a right that Windows gives only to some users."""

import os
from pathlib import Path

from support.reference import ROOT


def test_a_profile_gets_the_extension_without_a_link(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.syspath_prepend(ROOT / "tools")
    from devkit import blender

    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(blender, "PROFILES", tmp_path)
    monkeypatch.setattr(blender.Blender, "version", (4, 2))
    env = blender.Blender("blender").profile("test", with_checkout=True)
    installed = Path(env["BLENDER_USER_RESOURCES"], "extensions/user_default/momentum")
    for name in ("blender_manifest.toml", "operators/export.py", "sample_scenes/oval.blend"):
        assert (installed / name).read_bytes() == (ROOT / name).read_bytes()
