"""Makes the extension's zip."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from . import packages
from .blender import Blender
from .places import BUILD, DevError, copy_extension, run

NO_WHEELS = "wheels = []"


def build_zip(blender: Blender, with_gamepads: bool) -> Path:
    """Builds and validates the zip. It is built from a copy, since a clone's own manifest must not
    list wheels that it lacks."""
    target = BUILD / "momentum.zip"
    BUILD.mkdir(exist_ok=True)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        source = Path(folder, "momentum")
        copy_extension(source)
        if with_gamepads:
            _add_wheels(source)
        env = {"BLENDER_USER_RESOURCES": str(Path(folder, "profile"))}
        command = (blender.executable, "--factory-startup", "--command", "extension")
        run(*command, "build", "--source-dir", source, "--output-filepath", target, env=env)
        run(*command, "validate", target, env=env)
    return target


def _add_wheels(source: Path) -> None:
    """Copies SDL's wheels into the source, and lists them in its manifest. The manifest names no
    platforms, so the zip also installs where no wheel fits."""
    try:
        wheels = packages.gamepad_wheels()
    except DevError as error:
        advice = "To build without gamepads, add --no-gamepads"
        raise DevError(f"pip could not download SDL's wheels. {advice}") from error
    (source / "wheels").mkdir()
    for wheel in wheels:
        shutil.copy(wheel, source / "wheels")
    listed = json.dumps([f"./wheels/{wheel.name}" for wheel in wheels], indent=2)
    manifest = source / "blender_manifest.toml"
    text = manifest.read_text(encoding="utf-8").replace(NO_WHEELS, f"wheels = {listed}")
    manifest.write_text(text, encoding="utf-8")
