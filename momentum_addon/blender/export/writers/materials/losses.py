"""Records what each material loses in an export. The notes are kept on the material, which several
tracks may share."""

from collections import defaultdict
from collections.abc import Iterable

import bpy

LOSSES = "momentum_losses"  # lines of a reason, a tab and a detail

# Reasons, for the report.
PROCEDURAL = "procedural, with one plain value in its place"
SHADER = "shaders, with the nearest Principled BSDF in their place"
GLASS = "refraction, with plain transparency in its place"
NODES = "nodes that this format cannot hold"
PROJECTION = "an image's projection, with the UV map in its place"
UNTRANSLATED = "a shader that cannot be translated for the game"


def note(material: bpy.types.Material, reason: str, detail: str) -> None:
    material[LOSSES] = [*material.get(LOSSES, ()), f"{reason}\t{detail}"]


def forget(material: bpy.types.Material) -> None:
    material.pop(LOSSES, None)


def of(materials: Iterable[bpy.types.Material]) -> dict[str, list[str]]:
    found = defaultdict(set)
    for material in materials:
        for line in material.get(LOSSES, ()):
            reason, detail = line.split("\t", 1)
            found[reason].add(f"{material.name} ({detail})")
    return {reason: sorted(found[reason]) for reason in sorted(found)}
