"""Saves files that between them use every stored setting, each with a list of its values.

Run it once for each data version, in the oldest Blender at hand and with the extension enabled.
It never makes a file again.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1]))

from support import artist, modules, scene, stored  # noqa: E402
from support.bots import driven, enter_lap, keys_of  # noqa: E402
from support.scene import addon  # noqa: E402

NAME = f"version-{addon('blender.properties.track').DATA_VERSION}"


def vary(group):
    """Moves each setting a little way from its default. A setting has a tooltip."""
    for field in group.bl_rna.properties:
        name = field.identifier
        if field.type == "POINTER" and isinstance(getattr(group, name), bpy.types.PropertyGroup):
            if name not in stored.REBUILT:
                vary(getattr(group, name))
        elif field.is_runtime and field.description and name not in ("data_version", "kind"):
            value = getattr(group, name)
            if field.type == "BOOLEAN":
                setattr(group, name, not field.default)
            elif field.type == "ENUM":
                item = field.enum_items[1].identifier
                setattr(group, name, {item} if field.is_enum_flag else item)
            elif field.type == "INT":
                setattr(group, name, value + 1)
            elif field.type == "FLOAT":
                setattr(
                    group,
                    name,
                    np.multiply(value, 0.875) + 0.125 if field.is_array else value * 1.125 or 0.25,
                )
            elif field.type == "STRING":
                setattr(group, name, "//levels")


def store_a_lap(curve):
    _, (lap,) = driven(curve)
    addon("blender.drive.laps.records").enter(curve, lap, keys_of(curve))


def work_on(curve):
    """One painted chunk, and one with a material of its own, which an edit has made a hold."""
    scene.chunks(curve)[1].data.materials[0] = bpy.data.materials.new("Mine")
    curve.momentum.width += 1
    bpy.ops.momentum.rebuild()
    artist.paint(scene.chunks(curve)[-1])


def plain():
    addon("blender.edit.scenes").new_file()
    current = bpy.context.scene
    profile = scene.point_curve([(-4, 1, 0), (-2, 0, 0), (2, 0, 0), (4, 1, 0)])
    bpy.ops.mesh.primitive_cube_add(location=(0, 0, 20))
    cube = bpy.context.active_object
    posts = bpy.data.collections.new("Posts")
    posts.objects.link(cube)

    angle = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    curve = scene.point_curve(
        [(200 * np.cos(a), 150 * np.sin(a), 0) for a in angle], "BEZIER", True
    )
    curve.name = "Stored"
    settings = scene.make_track(curve).momentum
    for kind, location in (("START", 0), ("PAD", 1), ("CHECKPOINT", 2), ("ANCHOR", 3)):
        bpy.ops.momentum.place(
            kind=kind, location=(200 * np.cos(location), 150 * np.sin(location), 3)
        )
    store_a_lap(curve)

    for kind in ("BALL", "LAUNCH", "POOL", "WRECKING_BALL"):
        bpy.ops.momentum.add_prop(kind=kind)
        vary(bpy.context.active_object.momentum.prop)
    scene.activate(curve)

    sections = addon("blender.edit.sections")
    for start in (2, 5, 8):
        sections.add_section(curve, 0, start, start + 1.25)
    sections.set_splits(curve, [(0, 7)], True)
    bpy.ops.momentum.add_repeat()
    for group in (settings, *settings.sections, *settings.repeats, current.momentum):
        vary(group)
    settings.tolerance = settings.sections[1].tolerance = 0.25  # keeps the file small
    settings.sections[1].is_gap, settings.sections[1].profile = False, "CUSTOM"
    settings.sections[1].orientation = "TOWARD"
    for style in (settings, *settings.sections):
        style.profile_curve, style.target = profile, cube
    settings.repeats[0].object, settings.repeats[0].collection = cube, posts
    current.momentum.scenery, current.momentum.car.body = posts, cube
    bpy.ops.momentum.rebuild()
    work_on(curve)


def staged():
    """What the plain file leaves at its default: the stage, a branch and another Unit Scale."""
    bpy.ops.wm.open_mainfile(filepath=str(HERE / f"{NAME}.blend"))
    current, curve = bpy.context.scene, scene.activate(bpy.data.objects["Stored"])
    bpy.ops.momentum.rebuild()
    current.unit_settings.scale_length = 0.5
    current.world, current.eevee.use_raytracing = bpy.data.worlds.new("Own"), True
    addon("blender.base.compat").start_compositing(current)
    bpy.ops.momentum.neon_stage()
    scene.point_curve([(0, 400, 0), (200, 500, 0), (400, 400, 0)], "BEZIER", obj=curve)
    bpy.ops.momentum.rebuild()
    addon("blender.edit.sections").add_section(curve, 1, 0, 1)
    bpy.ops.momentum.add_repeat()
    curve.momentum.check.reading = "NONE"
    curve.momentum.record.scenery_key = addon("blender.course.scenery").scenery_key(
        current, curve.location
    )
    bpy.ops.momentum.rebuild()


def art():
    """Modules, strips, material fields and a pad of the user's own kind."""
    bpy.ops.wm.open_mainfile(filepath=str(HERE / f"{NAME}.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    settings, material = curve.momentum, bpy.data.materials["Mine"]
    wall, kit = modules.barrier(), bpy.data.collections.new("Kit")
    kit.objects.link(modules.sheet())
    for source in (wall, kit):
        module = modules.add(curve, source)
        addon("blender.edit.strips").add_strip(curve, "DIRT", 0, 0.5, 1.5)
    vary(module)
    module.object, module.end_piece, module.section = wall, wall, settings.sections[0].name
    strip = settings.strips[1]
    strip.left, strip.boost, strip.material = -0.5, 2.0, material
    for slot in ("deck", "edge", "wall", "rail"):
        setattr(settings.sections[0].look.materials, slot, material)
    settings.look.mapping, settings.look.tile_length, settings.show_road = "FIT", 6.0, False
    bpy.context.scene.momentum.export.use_lightmap = True
    pad = next(obj.momentum.thing for obj in bpy.data.objects if obj.momentum.thing.kind == "PAD")
    pad.pad_kind, pad.boosts = "weapon", False
    bpy.ops.momentum.rebuild()


def world():
    """A dressing, with repeats, supports and terrains that have every setting changed."""
    bpy.ops.wm.open_mainfile(filepath=str(HERE / f"{NAME}.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    settings = curve.momentum
    bpy.ops.momentum.dress(theme="COAST")
    bpy.ops.momentum.add_terrain(resolution=48)
    vary(settings.terrains[0])
    spare = settings.terrains.add()
    spare.object = modules.sheet()
    spare.object.location.x = 9000  # out of reach, so that it has an error
    for item in (settings.repeats[-1], settings.supports[-1]):
        vary(item)
        item.section = settings.sections[0].name
    settings.repeats[-1].size, settings.supports[-1].collection = 2, bpy.data.collections["Palms"]
    section = addon("blender.edit.sections").add_section(curve, 0, 0, 1)
    addon("blender.world.themes.fingerprints").mark_section(section)
    modules.add(curve, modules.barrier()).dressed_as = "COAST Barrier 0"
    bpy.ops.momentum.rebuild()


def stunts():
    """Rolls, a crossing, and reversed and flipped parts, in the newer profiles."""
    bpy.ops.wm.open_mainfile(filepath=str(HERE / f"{NAME}.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    settings = curve.momentum
    first, _, third = settings.sections
    first.is_gap, first.profile, first.rolls, first.twist = False, "OUTER_PIPE", -1, 0.25
    third.is_gap, third.profile, third.orientation = False, "TUNNEL", "CURVE"
    third.is_crossing = True
    for style in (settings, third):
        style.is_reversed = style.is_profile_flipped = True
    module = modules.add(curve, modules.sheet())
    module.is_flipped, module.is_shown = True, False
    first.tolerance = third.tolerance = 0.25  # keeps the file small
    bpy.context.scene.momentum.export.variants = {"REVERSE", "MIRROR"}
    bpy.ops.momentum.rebuild()


def friends():
    """A friend's lap, which came from a file and is raced, and a named lap of release 0.1.0."""
    bpy.ops.wm.open_mainfile(filepath=str(HERE / "version-1.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    bpy.ops.momentum.rebuild()
    record, path = curve.momentum.record, str(HERE / "friend.mlap")
    record.driver, record.is_raced = "First", True
    enter_lap(curve, 2.5, "Friend")
    bpy.ops.momentum.save_lap(filepath=path, lap=1)
    bpy.ops.momentum.clear_record(lap=1)
    bpy.ops.momentum.load_lap(filepath=path)
    record.active_lap = 0


for make in (plain, staged, art, world, stunts, friends):
    suffix = "" if make is plain else f"-{make.__name__}"
    path = HERE / f"{NAME}{suffix}.blend"
    if not path.exists():
        make()
        path.with_suffix(".json").write_text(json.dumps(stored.values(), indent=0) + "\n")
        bpy.ops.wm.save_as_mainfile(filepath=str(path), compress=True)
