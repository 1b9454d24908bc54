"""Takes unsaved paint to a worker, since a copy of a .blend file does not hold it."""

import json
from pathlib import Path

import bpy
import numpy as np

from ..look.images import pixels_of, to_srgb

UNSAVED = "momentum_unsaved"  # marks an image whose unsaved paint could not be restored


def save(folder: Path) -> None:
    """Writes the pixels of every image with unsaved changes, without marking the image as saved."""
    entries: list[tuple[str, str | None, bool]] = []
    for image in bpy.data.images:
        if image.is_dirty and image.users and image.source != "VIEWER":
            width, height = image.size
            np.save(folder / f"{len(entries)}.npy", pixels_of(image).reshape(height, width, -1))
            library = image.library and image.library.name
            entries.append((image.name, library, image.is_float))
    (folder / "images.json").write_text(json.dumps(entries), "utf-8")


def restore(folder: Path) -> None:
    """Packs the pixels that `save` wrote into the open file's images."""
    images = {(i.name, i.library and i.library.name): i for i in bpy.data.images}
    for number, entry in enumerate(json.loads((folder / "images.json").read_bytes())):
        name, library, is_float = entry
        if (image := images.get((name, library))) is None:
            continue
        pixels = np.load(folder / f"{number}.npy")
        if library or image.source not in ("FILE", "GENERATED") or pixels.shape[2] != 4:
            image[UNSAVED] = True
            continue
        if image.packed_file:
            image.unpack(method="REMOVE")
        if is_float and not image.colorspace_settings.is_data and pixels.max() <= 1:
            # The glTF exporter would write these linear, premultiplied values as if they were sRGB.
            pixels[..., :3] = to_srgb(pixels[..., :3] / np.maximum(pixels[..., 3:], 1e-6))
            image.colorspace_settings.name, image.alpha_mode, is_float = "sRGB", "STRAIGHT", False
        image.source, image.use_generated_float = "GENERATED", is_float
        image.generated_height, image.generated_width = pixels.shape[:2]
        image.pixels.foreach_set(pixels.ravel())
        image.pack()
        image.filepath_raw = f"//painted-{number}.{'exr' if is_float else 'png'}"
