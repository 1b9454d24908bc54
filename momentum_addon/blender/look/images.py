"""Converts between images and arrays of colors."""

import bpy
import numpy as np

from ...common.arrays import Floats


def to_srgb(linear: Floats, brightest: float = 1.0) -> Floats:
    linear = np.clip(linear, 0, brightest)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def pixels_of(image: bpy.types.Image) -> np.ndarray:
    """A copy of an image's pixels, with a row for each pixel and a column for each channel."""
    pixels = np.empty(len(image.pixels), dtype=np.float32)
    image.pixels.foreach_get(pixels)
    return pixels.reshape(-1, image.channels)


def packed_image(name: str, linear: Floats) -> bpy.types.Image:
    """Makes a packed, opaque image from rows of linear colors, bottom row first."""
    return packed_srgb_image(name, to_srgb(linear))


def packed_srgb_image(name: str, srgb: np.ndarray) -> bpy.types.Image:
    """Makes a packed, opaque image from rows of sRGB colors, bottom row first."""
    height, width, _ = srgb.shape
    pixels = np.ones((height, width, 4), dtype=np.float32)
    pixels[..., :3] = srgb
    image = bpy.data.images.new(name, width, height)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
