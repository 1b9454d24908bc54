"""Writes the images that a look scene uses.

They are linear, so that the mipmaps of a distant wall's windows keep their brightness. Godot would
average an sRGB image's encoded values, which gives a darker result.
"""

from collections.abc import Sequence
from pathlib import Path

import bpy
import numpy as np

from ....look.images import pixels_of, to_linear
from ... import missing
from ...disk.files import Names
from ...writers.tscn import SceneFile
from .compiler import CannotCompile

IMPORT_SETTINGS = """[remap]

importer="texture"

[params]

mipmaps/generate={mipmaps}
detect_3d/compress_to=0
"""


def save_hdr(pixels: np.ndarray, size: Sequence[int], path: Path) -> None:
    linear = bpy.data.images.new("Linear", *size, float_buffer=True, is_data=True)
    linear.pixels.foreach_set(pixels.ravel())
    linear.file_format = "HDR"
    linear.save(filepath=str(path))
    bpy.data.images.remove(linear)


class ImageFiles:
    """Writes the images that a scene file uses, beside it."""

    def __init__(self, scene: SceneFile, folder: Path, stem: str) -> None:
        self._scene, self._folder, self._stem, self._names = scene, folder, stem, Names()
        self._written: dict[bpy.types.Image, str] = {}

    def texture(self, image: bpy.types.Image) -> str:
        if missing.fault_of(image):
            raise CannotCompile(f"the texture {image.name}, which cannot be read")
        if image not in self._written:
            pixels = pixels_of(image)
            if not (image.is_float or image.colorspace_settings.is_data):
                pixels[:, :3] = to_linear(pixels[:, :3].astype(float))
            path, self._written[image] = self.claim(image.name, has_mipmaps=True)
            save_hdr(pixels, image.size, path)
        return self._written[image]

    def claim(self, name: str, has_mipmaps: bool) -> tuple[Path, str]:
        """Returns where to write a Radiance HDR file, and the value that refers to it."""
        relative = f"textures/{self._stem}/{self._names.claim(name)}.hdr"
        path = self._folder / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        settings = IMPORT_SETTINGS.format(mipmaps=str(has_mipmaps).lower())
        path.with_name(f"{path.name}.import").write_text(settings, "utf-8", newline="\n")
        return path, self._scene.external("Texture2D", relative)
