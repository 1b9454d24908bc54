"""Describes what a user can do to a chunk by hand."""

from hashlib import sha256

import numpy as np

from support.scene import array


def _hash(values):
    return sha256(np.asarray(values, "<f4").tobytes()).hexdigest()[:16]


def of(obj):
    """The stored numbers are hashed as they are, since nothing should touch them."""
    mesh = obj.data
    weights = [(v.index, g.group, g.weight) for v in mesh.vertices for g in v.groups]
    return {
        "vertices": _hash(array(mesh.vertices, "co", 3)),
        "paint": {each.name: _hash(array(each.data, "color", 4)) for each in mesh.color_attributes},
        "uvs": {each.name: _hash(array(each.data, "uv", 2)) for each in mesh.uv_layers},
        "groups": [group.name for group in obj.vertex_groups],
        "weights": _hash(weights),
        "materials": [material.name for material in mesh.materials],
    }
