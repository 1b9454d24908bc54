"""The datablocks of a dressing: its models, their materials and the collections that hold them."""

from collections.abc import Iterable

import bpy

from ....common.arrays import Floats
from ...base import units
from ...look import graph, shader_units
from ...look.themes.meshing import model_mesh
from ...look.themes.paints import PAINTS, paint_material
from ...sync import ownership
from . import fingerprints
from .catalog import THEMES
from .fingerprints import MADE_AS
from .plot import ThemePart

HOME = "momentum_dressing"  # on a collection: what it holds, and the identity of its track


class ModelMaker:
    """Makes one theme's models for one track."""

    def __init__(self, scene: bpy.types.Scene, curve: bpy.types.Object, theme: str) -> None:
        self._scene, self._curve, self._theme = scene, curve, theme

    def source(self, part: ThemePart) -> bpy.types.Object | bpy.types.Collection:
        """Makes a part's object, or its collection of variants, among the track's hidden models."""
        models = self._home("Models", self._world())
        if len(part.models) == 1:
            return self._add(f"{part.name} Model", part, 0, models)
        variants = bpy.data.collections.new(part.name)
        models.children.link(variants)
        x = 0.0
        for number in range(len(part.models)):  # in a row, for whoever shows them to work on one
            obj = self._add(f"{part.name} {number + 1:02}", part, number, variants)
            reach = max(abs(vertex.co.x) for vertex in obj.data.vertices)
            obj.location.x, x = x + reach, x + 2.2 * reach
            fingerprints.mark(obj)
        fingerprints.mark(variants)
        return variants

    def terrain(self, part: ThemePart, origin: Floats) -> bpy.types.Object:
        obj = self._add(part.name, part, 0, self._world())
        units.set_position(obj, origin + part.position)
        obj.rotation_euler, obj.scale = part.tilt, [part.scale] * 3
        obj.hide_select = not part.settings.get("is_fitted", True)  # or it would take every click
        fingerprints.mark(obj)
        return obj

    def _add(
        self, name: str, part: ThemePart, number: int, home: bpy.types.Collection
    ) -> bpy.types.Object:
        obj = bpy.data.objects.new(name, model_mesh(name, part.models[number], self._material))
        home.objects.link(obj)
        fingerprints.mark(obj)
        return obj

    def _material(self, paint: str) -> bpy.types.Material:
        material = paint_material(self._theme, THEMES[self._theme].air, paint)
        if MADE_AS not in material:
            for image in _images_of(material):
                fingerprints.mark(image)
            fingerprints.mark(material)
        return material

    def _world(self) -> bpy.types.Collection:
        """The track's World collection. It is never in the Scenery collection, or cars would hit
        it."""
        return self._home("World", self._scene.collection)

    def _home(self, label: str, parent: bpy.types.Collection) -> bpy.types.Collection:
        """Finds or makes one of the dressing's collections."""
        tag = f"{label} {self._curve.momentum.identity}"
        home = graph.find_own(self._scene.collection.children_recursive, HOME, tag)
        if home is None:
            home = bpy.data.collections.new(ownership.name_for(self._curve, label))
            home[HOME] = tag
            home.hide_viewport = home.hide_render = label == "Models"
            parent.children.link(home)
        return home


def _images_of(material: bpy.types.Material) -> list[bpy.types.Image]:
    return [node.image for node in material.node_tree.nodes if node.type == "TEX_IMAGE"]


def remove_spare_models() -> None:
    """Removes the themes' models that nothing uses and that the user has not changed."""
    homes = {home for home in bpy.data.collections if HOME in home and home.is_editable}
    in_scenes = {child for scene in bpy.data.scenes for child in scene.collection.children}
    bpy.data.batch_remove(set(_spare(bpy.data.collections, homes)) - in_scenes)
    ownership.remove(
        [obj for obj in _spare(bpy.data.objects, homes) if homes.issuperset(obj.users_collection)]
    )
    for home in sorted(homes, key=lambda home: len(home.children)):
        if not home.objects and not home.children:
            bpy.data.collections.remove(home)


def _spare(blocks: Iterable[bpy.types.ID], homes: set[bpy.types.Collection]) -> list[bpy.types.ID]:
    """The datablocks that Dress made and that are unused and unchanged. It does not rely on
    `users`, which in Blender 5.2 still counts modifiers that are gone."""
    ours = [block for block in blocks if MADE_AS in block and block.is_editable]
    users = bpy.data.user_map(subset=ours) if ours else {}
    holders = {*homes, *bpy.data.scenes}
    return [own for own in ours if users[own] <= holders and fingerprints.is_as_made(own)]


def abandoned_homes(
    scene: bpy.types.Scene, tracks: list[bpy.types.Object]
) -> list[bpy.types.Collection]:
    """The collections of dressings that belong to none of the given tracks."""
    owners = {curve.momentum.identity for curve in tracks}
    homes = (own for own in scene.collection.children_recursive if HOME in own and own.is_editable)
    return [home for home in homes if home[HOME].partition(" ")[2] not in owners]


def mark_shaders(scene: bpy.types.Scene) -> None:
    """Converts the themes' new node groups to the scene's unit, and records their fingerprints."""
    shader_units.follow(scene)
    shaders = [own.shader for own in PAINTS.values()] + [own.sky for own in THEMES.values()]
    names = {shader.__name__ for shader in shaders}
    for tree in bpy.data.node_groups:
        if tree.get(graph.KEY) in names and MADE_AS not in tree and tree.is_editable:
            fingerprints.mark(tree)


def remove_spare_paints() -> None:
    """Removes the themes' unused materials, skies, images and shaders. One that the user has
    changed gets a fake user, and is kept for its theme's next use."""
    for blocks in (bpy.data.materials, bpy.data.worlds, bpy.data.images, bpy.data.node_groups):
        for block in [b for b in blocks if MADE_AS in b and not b.users and b.is_editable]:
            if fingerprints.is_as_made(block):
                blocks.remove(block)
            else:
                block.use_fake_user = True
