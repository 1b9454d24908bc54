"""How each kind of instanced layer is shown: what its meshes hold, and the nodes that read them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy

from ....track.layers.modules.layer import Module
from ....track.layers.world.repeats import Repeat
from ....track.layers.world.supports import Supports
from ...base.meshes import Attributes
from .. import instancing
from ..modules import nodes
from . import points


class Display(NamedTuple):
    write: Callable[[bpy.types.Mesh, Sequence[Any]], Attributes]  # from parts that are in meters
    add_modifier: Callable[[bpy.types.Object], None]


DISPLAYS = {  # by the layer's name
    Module.name: Display(nodes.write_table, nodes.add_bending),
    Repeat.name: Display(points.write_repeat, instancing.add_modifier),
    Supports.name: Display(points.write_pillars, instancing.add_pillar_modifier),
}
