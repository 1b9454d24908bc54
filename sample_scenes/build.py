"""Builds the sample scenes. Run it with `python3 tools/dev.py samples [-- NAME…]`."""

import runpy
import sys
from collections.abc import Callable
from math import cos, radians, sin
from pathlib import Path

import bpy
import numpy as np
from bl_ext.user_default.momentum.momentum_addon.blender.edit import scenes, sections, views
from bl_ext.user_default.momentum.momentum_addon.blender.props import adding, prop_meshes
from bl_ext.user_default.momentum.momentum_addon.blender.stage import photo, stage
from bl_ext.user_default.momentum.momentum_addon.blender.sync import tracks
from bl_ext.user_default.momentum.momentum_addon.blender.sync.markers import settling
from bl_ext.user_default.momentum.momentum_addon.blender.world.themes.catalog import VIEW_DISTANCE
from bl_ext.user_default.momentum.momentum_addon.sim.base.vec import Vec
from bl_ext.user_default.momentum.momentum_addon.track.placing import Location, frame_at
from bl_ext.user_default.momentum.sample_scenes import kit, landscape, waypoints
from bl_ext.user_default.momentum.sample_scenes.waypoints import spline
from mathutils import Vector

FOLDER = Path(__file__).parent
TOLERANCE = 0.05  # m; coarser than the default, to keep the files small
SEED = 0  # of the showcase's dressing


def section(
    curve: bpy.types.Object, name: str, where: tuple[int, float, float], palette: str = ""
) -> bpy.types.PropertyGroup:
    made = sections.add_section(curve, *where)
    made.name = name
    if palette:
        made.look.use_colors, made.look.palette = True, palette
    return made


def place(curve: bpy.types.Object, kind: str, *locations: Location) -> None:
    for location in locations:
        position = Vector(frame_at(tracks.read(curve), location).position)
        settling.add_marker(kind, position, curve, bpy.context.collection)


def anchor(curve: bpy.types.Object, *positions: tuple[float, float, float]) -> None:
    for position in positions:
        settling.add_marker("ANCHOR", Vector(position), curve, bpy.context.collection)


def oval() -> bpy.types.Object:
    curve = tracks.add_track(
        bpy.context, "First Oval", [spline(waypoints.OVAL, closed=True)], width=22
    )
    place(curve, "START", Location(0, 0))
    place(curve, "CHECKPOINT", Location(0, 2), Location(0, 4), Location(0, 6))
    place(curve, "PAD", Location(0, 0.25, 4), Location(0, 3.4, -4))
    anchor(curve, (19, 171.5, 13), (-19, -231.5, 13))
    return curve


def showcase() -> bpy.types.Object:
    splines = [
        spline(waypoints.SHOWCASE, True),
        spline(waypoints.HIGH_ROAD, radius=0.7),
        spline(waypoints.SHORTCUT, radius=0.9),
    ]
    curve = tracks.add_track(bpy.context, "Showcase", splines, width=20)
    for stunt in (
        section(curve, "Wall Ride", (0, 1, 3), "EMBER"),
        section(curve, "Loop", (0, 4, 8), "LASER"),
        corkscrew := section(curve, "Corkscrew", (0, 9, 13), "MIAMI"),
    ):
        stunt.use_tolerance, stunt.tolerance = True, 2.4 * TOLERANCE
    corkscrew.use_walls, corkscrew.wall_left, corkscrew.wall_right = True, 4, 4  # it flings outward
    section(curve, "Jump", (0, 16, 17)).is_gap = True
    section(curve, "High Road", (1, 0.8, 3.2), "LASER")
    section(curve, "Shortcut", (2, 0.7, 4.3), "ARCADE")
    section(curve, "Swing", (2, 2, 3)).is_gap = True
    place(curve, "START", Location(0, 0))
    place(curve, "CHECKPOINT", Location(0, 8.8), Location(0, 14.3))
    # A pad just before the loop or the corkscrew would be a trap.
    place(curve, "PAD", Location(0, 0.62, 5), Location(0, 20.2), Location(0, 22.4))
    place(curve, "PAD", Location(1, 1.3))
    anchor(curve, (-425, -96, 15), (324, -89.5, 12))
    return curve


def cage_run() -> bpy.types.Object:
    curve = tracks.add_track(bpy.context, "Cage Run", [spline(waypoints.CAGE_RUN)], width=22)
    curve.momentum.look.palette = "LASER"
    runpy.run_path(str(FOLDER.parent / "momentum_addon/presets/momentum/car/Flyer_Dart.py"))
    cage = section(curve, "Cage", (0, 1, 8))
    cage.profile, cage.orientation = "CAGE", "LEVEL"
    section(curve, "Dive", (0, 2, 4), "MIAMI")
    section(curve, "Plunge", (0, 6, 8), "EMBER")
    place(curve, "START", Location(0, 0.35))
    place(curve, "PAD", Location(0, 1.2), Location(0, 4.3), Location(0, 8.2))
    return curve


def playground() -> bpy.types.Object:
    """Builds an oval with props. Those that could stop a bot stand on the inside of the straights,
    clear of the racing line."""
    curve = tracks.add_track(
        bpy.context, "Playground", [spline(waypoints.PLAYGROUND, True)], width=32
    )
    curve.momentum.look.palette = "MIAMI"
    place(curve, "START", Location(0, 0.1))
    place(curve, "PAD", Location(0, 3.75, 9))
    anchor(curve, (0, 180, 8), (0, -180, 8))
    track, collection = tracks.read(curve), bpy.data.collections.new("Props")
    bpy.context.scene.collection.children.link(collection)

    def add(kind: str, x: float, y: float, z: float = 0.0) -> bpy.types.Object:
        return adding.add_prop(kind, adding.placing(Vector((x, y, z)), track, Vector()), collection)

    add("BANNER", 100, -110).scale.x = 15
    for x, y in ((97, -80), (103, -70), (109, -60)):
        add("DUMMY", x, y)
    for x, y in ((98, -30), (96, -27), (100, -27), (104, -10)):
        add("BALL", x, y)
    for step, z in ((0, 0), (2, 0), (1, 2)):
        add("BOX", 91 + 1.1 * step, 20, z)
    add("WRECKING_BALL", 94, 60)
    add("BOOST", 98, 95)

    launch = add("LAUNCH", -100, 150)
    launch.scale.x = 16
    launch.momentum.prop.launcher.location.x += 8
    add("PLANE", -92, 60, 0.4).rotation_euler.x = radians(10)
    add("POOL", -91, 10).scale.x = 6
    add("BALL", -92, 12, 3).momentum.prop.mass = 1000
    add("BOX", -89, 6, 4).momentum.prop.mass = 2000
    adding.add_spring(add("BALL", -96, -40), add("BALL", -90, -40), collection)
    add("SLOW", -91, -70)
    add("RESPAWN", -89, -100)
    diving_board(add, 90.5, -139.0)
    return curve


def diving_board(add: Callable[..., bpy.types.Object], x: float, y: float) -> None:
    """Adds steps up to a trigger at (x, y), which launches a ball that knocks a dummy off a board
    into a pool."""
    rise, tread, count, half = 0.3, 0.5, 5, 1.5
    top = rise * count

    def block(name: str, low: Vec, high: Vec) -> None:
        obj, size = add("BOX", x, y), (Vector(high) - Vector(low)) / 2
        obj.name, obj.scale, obj.location = name, size, Vector((x, y, 0)) + Vector(low) + size
        obj.data = prop_meshes.framed(name, "Shell", "Cyan", [0.04 / side for side in size])
        obj.momentum.prop.is_fixed = True

    for step in range(count):  # they face the start line, to the south and the east
        out = half + tread * (count - 1 - step)
        block(f"Step {step + 1}", (-half, -out, rise * step), (out, half, rise * (step + 1)))
    block("Diving Board", (-0.4, half, top - 0.16), (0.4, 4.8, top))
    block("Launcher Post", (-3.8, 0.1, 0.0), (-3.2, 0.7, top + 0.6))

    pool = add("POOL", x + 0.5, y + 9.5)
    pool.name, pool.scale, pool.location.z = "Diving Pool", (4.5, 6.0, 0.6), 0.6
    diver = add("DUMMY", x, y + 4.5, top)
    diver.name, diver.momentum.prop.mass = "Diver", 30  # light enough to float
    trigger = add("LAUNCH", x, y)
    trigger.name, trigger.scale, trigger.location.z = "Diving Trigger", (1.2, 1.2, 1.1), top + 1.1
    launcher, trigger.momentum.prop.speed = trigger.momentum.prop.launcher, 11.0
    launcher.name, launcher.scale = "Diving Launcher", (0.7, 0.7, 0.5)
    launcher.location = (x - 3.0, y + 1.0, top + 1.1)
    # High, since the ball drops, and to one side, so that the two part.
    aim = diver.location + Vector((0.25, -0.2, 0.9)) - launcher.location
    launcher.rotation_euler = aim.to_track_quat("Z", "Y").to_euler()


def module(curve: bpy.types.Object, source: str, side: str, where: str = "", **own: object) -> None:
    bpy.context.view_layer.objects.active = curve
    bpy.ops.momentum.add_module(source=source, side=side, section=where)
    for name, value in own.items():
        setattr(curve.momentum.modules[-1], name, value)


def mountain_pass() -> bpy.types.Object:
    splines = [spline(waypoints.MOUNTAIN_PASS, True), spline(waypoints.OLD_ROAD, radius=0.75)]
    curve = tracks.add_track(bpy.context, "Mountain Pass", splines, width=kit.ROAD_WIDTH)
    stored, pieces = curve.momentum, bpy.data.objects
    stored.wall_left = stored.wall_right = kit.WALL
    stored.tolerance, stored.show_road = 0.03, False
    turns = {"Turn 1": (1, 3), "Turn 2": (9, 11), "Turn 3": (15, 17), "Turn 4": (21, 25)}
    parts = {"Loop": (4, 8), "Tunnel": (12, 14), "Viaduct": (17, 20), "Jump": (18, 19)}
    for name, ends in (turns | parts).items():
        section(curve, name, (0, *ends)).is_gap = name == "Jump"
    section(curve, "Old Road", (1, 0, 4))

    kit.lay_out(Vector(landscape.YARD) - Vector((45, 45, 0)))
    module(curve, "Decks", "DECK", end_piece=pieces["Deck End"])
    module(curve, "Barrier", "BOTH", end_piece=pieces["Barrier End"])
    module(curve, "Guardrail", "BOTH", "Old Road", end_piece=pieces["Guardrail End"], is_alone=True)
    for name in turns:
        module(curve, "Curb", "BOTH", name, end_piece=pieces["Curb End"])
    width = kit.ROAD_WIDTH
    module(curve, "Truss", "DECK", "Loop", source_width=width)
    module(curve, "Tunnel", "DECK", "Tunnel", source_width=width, end_piece=pieces["Portal"])
    module(curve, "Viaduct", "DECK", "Viaduct", source_width=width, end_piece=pieces["Abutment"])
    stored.active_module = 0
    place(curve, "START", Location(0, 0))
    pieces["Start Line"].data = kit.gantry()

    track = tracks.read(curve)

    def along(path: int, start: float, stop: float, *offsets: float) -> np.ndarray:
        steps = np.linspace(start, stop, round(16 * (stop - start)) + 1)
        places = (Location(path, step, offset) for step in steps for offset in offsets)
        return np.array([frame_at(track, each).position for each in places])

    grounded = ((0, 0, 4.1), (0, 7.9, 12), (0, 14, 17), (0, 20, 25.99), (1, 0, 4))
    on_ground = np.vstack([along(*stretch, -kit.HALF, kit.HALF) for stretch in grounded])
    in_air = np.vstack([along(0, 4, 8, 0), along(0, 17, 20, 0)])
    landscape.add_land(on_ground, in_air, along(0, 12, 14, 0))
    return curve


def finish_in_daylight(curve: bpy.types.Object) -> None:
    scene = bpy.context.scene
    scene.name = curve.name
    tracks.rebuild(curve)
    eye, target = np.array([330.0, -520.0, 190.0]), np.array([20.0, -60.0, 0.0])
    photo.aim(photo.new_camera(scene), eye, target - eye, np.array([0.0, 0.0, 1.0]), radians(75))
    views.frame_in_every_viewport(scenes.road_points([curve]))
    for area in bpy.data.screens["Layout"].areas:
        if area.type == "VIEW_3D":
            space = area.spaces.active
            stage.show_in(space)
            space.overlay.show_relationship_lines = False
            space.region_3d.view_rotation = scene.camera.matrix_world.to_quaternion()
            space.region_3d.view_distance *= 0.8


def finish(curve: bpy.types.Object, sun: float, theme: str = "") -> None:
    scene = bpy.context.scene
    scene.name = curve.name
    curve.momentum.tolerance = TOLERANCE
    tracks.rebuild(curve)
    points = scenes.road_points([curve])
    stage.set_up(scene, points)
    if theme:
        bpy.ops.momentum.dress(theme=theme, seed=SEED)
    stage.turn_sun(scene, sun)
    photo.frame(photo.new_camera(scene), points, sun, 9 / 16)
    views.frame_in_every_viewport(points)
    for area in bpy.data.screens["Layout"].areas:
        if area.type == "VIEW_3D":
            space = area.spaces.active
            stage.show_in(space, *[VIEW_DISTANCE] * bool(theme))
            space.lens = 36.0
            space.region_3d.view_rotation = Vector((sin(sun), -cos(sun), 0.3)).to_track_quat(
                "Z", "Y"
            )
            space.region_3d.view_distance *= 0.8


def main(names: list[str]) -> None:
    builders: dict[str, Callable[[], None]] = {
        "oval": lambda: finish(oval(), radians(15)),
        "showcase": lambda: finish(showcase(), radians(30), "COAST"),
        "cage_run": lambda: finish(cage_run(), 0),
        "playground": lambda: finish(playground(), radians(10)),
        "mountain_pass": lambda: finish_in_daylight(mountain_pass()),
    }
    if unknown := set(names) - set(builders):
        sys.exit(f"No sample is called {min(unknown)}; there are {', '.join(builders)}")
    for name in names or builders:
        scenes.new_file()
        builders[name]()
        bpy.context.preferences.filepaths.save_version = 0
        bpy.ops.wm.save_as_mainfile(filepath=str(FOLDER / f"{name}.blend"), compress=True)


if __name__ == "__main__":
    main(sys.argv[sys.argv.index("--") + 1 :])
