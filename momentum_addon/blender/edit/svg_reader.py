"""The reader of drawings, under the name by which `importing` knows it."""

from ...layouts.importers.svg.reader import read_svg

__all__ = ["read_svg"]
