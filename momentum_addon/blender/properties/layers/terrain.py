"""A terrain's settings."""

import bpy
from bpy.props import BoolProperty, FloatProperty, PointerProperty, StringProperty

from ....track.terrain.settings import FitSettings
from ..fields import length, link, switch


def _choose_object(terrain: "MomentumTerrain", context: bpy.types.Context) -> None:
    terrain.has_modifier = False
    terrain.id_data.update_tag()


class MomentumTerrain(bpy.types.PropertyGroup):
    object: PointerProperty(
        name="Object",
        description="Use this mesh as the ground",
        type=bpy.types.Object,
        poll=lambda _, obj: obj.type == "MESH",
        update=_choose_object,
    )
    is_fitted: switch("Fit", "Lower and raise the terrain to meet the road", True)
    margin: length(
        "Margin", "Level the ground this far beside the road", FitSettings.margin, 0, 200
    )
    falloff: length(
        "Falloff",
        "Return to the ground's own shape over this distance beyond the margin",
        FitSettings.falloff,
        0,
        500,
    )
    depth: length(
        "Depth", "Keep the ground this far below the deck", FitSettings.depth, 0.2, 100, step=1
    )
    max_fill: length(
        "Bridge Above",
        "Leave the road as a bridge where it is more than this far above the ground",
        FitSettings.max_fill,
        0,
        1e4,
    )
    max_cut: length(
        "Tunnel Below",
        "Bore a tunnel for a road that is deeper under the ground than this",
        FitSettings.max_cut,
        0,
        1e4,
    )
    clears_anchors: switch(
        "Clear Anchors", "Cut away the ground that hides an anchor from the road", True
    )
    lining: link(
        "Lining",
        "Line tunnels with this material. Leave empty to use the terrain's material",
        bpy.types.Material,
    )
    dressed_as: StringProperty()  # if Dress made it, a key of how it was then

    has_modifier: BoolProperty()  # at the last rebuild; if it is gone now, the user removed it
    error: StringProperty()  # why it could not be fitted
    bridged: FloatProperty()  # m of road
    tunneled: FloatProperty()  # m of road
