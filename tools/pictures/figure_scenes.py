"""Runs in Blender's window: builds the scenes of the manual's figures, and aims the viewport.

Each figure is a generator. It yields a view whenever the viewport shows one of its tiles.
"""

from collections.abc import Iterator, Sequence
from math import radians
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bl_ext.user_default.momentum.momentum_addon.blender.edit import sections, strips
from bl_ext.user_default.momentum.momentum_addon.blender.edit.handles.layout import HandlesInView
from bl_ext.user_default.momentum.momentum_addon.blender.stage import photo
from bl_ext.user_default.momentum.momentum_addon.blender.sync import tracks
from bpy_extras.view3d_utils import location_3d_to_region_2d
from mathutils import Euler, Vector

from support import scene

View = dict[str, Any]
Points = Any  # whatever numpy can make rows of x, y and z from

WHOLE, HALF, THIRD, QUARTER = (900, 380), (448, 300), (297, 220), (222, 190)  # px
BACKGROUND = (0.33, 0.38, 0.46)
FILL = 0.86  # of a tile
ops = bpy.ops.momentum


def clear() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.data.batch_remove(list(bpy.data.objects))
    space = bpy.context.space_data
    space.shading.background_type, space.shading.background_color = "VIEWPORT", BACKGROUND
    space.shading.color_type, space.shading.show_object_outline = "MATERIAL", False
    space.overlay.show_overlays = space.show_gizmo = False
    space.overlay.show_floor = space.overlay.show_axis_x = space.overlay.show_axis_y = False
    space.overlay.show_object_origins = space.overlay.show_cursor = space.overlay.show_text = False
    space.lens, space.clip_start, space.clip_end = 100, 2, 20_000


def new_track(points: Points, closed: bool = False) -> bpy.types.Object:
    clear()
    curve = scene.make_track(scene.point_curve(points, "BEZIER", closed))
    curve.momentum.checkpoint_spacing = 0  # the overlay would draw them
    return curve


def straight(length: float, count: int = 2) -> bpy.types.Object:
    return new_track([(0, y, 0) for y in np.linspace(0, length, count)])


def road_of(curve: bpy.types.Object) -> Points:
    return scene.triangles(scene.chunks(curve)).reshape(-1, 3)


def on_road(curve: bpy.types.Object, *distances: float) -> Points:
    main = tracks.read(curve).main
    return main.at(main.stations(np.array(distances, dtype=float))).position + curve.location


def pixel_of(point: Points) -> Points:
    view = bpy.context.space_data.region_3d
    return np.array(location_3d_to_region_2d(bpy.context.region, view, Vector(point)))


def look(
    points: Points,
    heading: float,
    pitch: float,
    size: Sequence[int],
    caption: str = "",
    notes: dict[str, Points] | None = None,
) -> View:
    """Fits the points into a tile in the middle of the viewport. Angles are in degrees."""
    ops.rebuild()
    points = np.asarray(points, dtype=float)
    points = points[:: max(len(points) // 400, 1)]
    region, view = bpy.context.region, bpy.context.space_data.region_3d
    middle = np.array([region.width, region.height]) // 2
    view.view_perspective = "PERSP"
    view.view_rotation = Euler((radians(90 - pitch), 0, radians(heading))).to_quaternion()
    view.view_location = points.mean(axis=0)
    view.view_distance = 3 * np.linalg.norm(np.ptp(points, axis=0))
    for _ in range(8):
        view.update()
        pixels = np.array([pixel_of(point) for point in points])
        aside = (pixels.min(axis=0) + pixels.max(axis=0)) / 2 - middle
        meters = 2 * view.view_distance / view.window_matrix[0][0] / region.width  # in a pixel
        view.view_location += view.view_rotation @ Vector((*aside * meters, 0))
        view.view_distance *= ((np.ptp(pixels, axis=0) / size).max() / FILL) ** 0.7
    view.update()
    corner = middle + np.array([-size[0], size[1]]) // 2  # top left
    return {
        "size": size,
        "caption": caption,
        "corner": np.add(corner, (region.x, region.y)),
        "notes": {words: (pixel_of(at) - corner) * (1, -1) for words, at in (notes or {}).items()},
        "below": [],  # the notes that go under their places
        "render": None,
    }


def paint(obj: bpy.types.Object, color: tuple[float, float, float]) -> None:
    material = bpy.data.materials.new(obj.name)
    material.diffuse_color = (*color, 1)
    obj.data.materials.clear()
    obj.data.materials.append(material)


def show_overlay() -> None:
    space = bpy.context.space_data
    space.overlay.show_overlays = space.show_gizmo = True


def points_and_road() -> Iterator[View]:
    for caption, name, value in (
        ("G moves a point", "co", (-12, 0, 7)),
        ("Ctrl+T banks it", "tilt", radians(50)),
        ("Alt+S widens it", "radius", 2.2),
    ):
        curve = new_track([(0, y, 0) for y in (-200, -45, 0, 45, 200)])
        setattr(curve.data.splines[0].bezier_points[2], name, value)
        ops.edit_points()
        scene.select_points(curve, 2)
        show_overlay()
        bpy.context.space_data.show_gizmo = False
        yield look([(-22, 0, 8), (20, 0, 0), (0, -48, 0), (0, 48, 0)], 8, 11, THIRD, caption)


def profiles() -> Iterator[View]:
    curve = straight(30)
    shape = [(-8, 3, 0), (-6, 0.6, 0), (-3, 0, 0), (2, 0, 0), (6, 2, 0), (8, 7, 0)]
    curve.momentum.profile_curve = scene.point_curve(shape)
    for item in curve.momentum.bl_rna.properties["profile"].enum_items:
        curve.momentum.profile = item.identifier
        ops.rebuild()
        low, high = road_of(curve)[:, 2].min(), road_of(curve)[:, 2].max()
        heights = (low + high) / 2 + np.array([-10, 8])
        box = [(x, y, z) for x in (-8, 8) for y in (0, 30) for z in heights]
        yield look(box, 20, 18, QUARTER, item.name)


def section() -> Iterator[View]:
    curve = straight(300, 11)
    sections.add_section(curve, 0, 3, 5).profile = "TUBE"
    sections.add_section(curve, 0, 8, 8.8).is_gap = True
    ops.rebuild()
    notes = {"Blend": (0, 68, 4), "A Tube section": (0, 120, 16), "A Gap section": (0, 252, 0)}
    yield look([(8, 20, 0), (0, 120, 30), (0, 300, 10)], 68, 24, (900, 300), notes=notes)


def orientations() -> Iterator[View]:
    turn = np.radians(np.linspace(-90, 90, 5))
    bend = [(60 * np.cos(angle), 60 * np.sin(angle), 0) for angle in turn]
    curve = new_track([(-90, -60, 0), *bend, (-90, 60, 0)])
    curve.momentum.width, whole = 22, road_of(curve)
    for point in curve.data.splines[0].bezier_points[2:5]:
        point.tilt = radians(-25)
    yield look(whole, -55, 28, HALF, "Level, with the points tilted")
    for point in curve.data.splines[0].bezier_points:
        point.tilt = 0
    ride = sections.add_section(curve, 0, 2, 4)
    ride.blend = 70
    bpy.ops.mesh.primitive_uv_sphere_add(radius=2)  # in the place of an empty, to be seen
    ride.orientation, ride.target, ride.target_axis = "TOWARD", bpy.context.object, "Z"
    yield look(whole, -55, 28, HALF, "Toward Object: a wall ride", {"The object": (0, 0, 0)}) | {
        "below": ["The object"]
    }


def stunts() -> Iterator[View]:
    for kind, caption, heading, pitch in (
        ("LOOP", "Loop", 55, 15),
        ("CORKSCREW", "Corkscrew", 22, 14),
        ("ROLL", "Barrel Roll", 14, 12),
        ("JUMP", "Jump", 62, 14),
        ("HELIX", "Helix", 50, 25),
        ("CHICANE", "Chicane", 8, 22),
    ):
        curve = new_track([(0, y, 0) for y in (0, 500, 850, 1400)])
        ops.edit_points()
        scene.select_points(curve, 1, 2)
        ops.insert_piece(kind=kind)
        ops.edit_points()
        ops.rebuild()
        road = road_of(curve)
        is_off_the_straight = (np.abs(road[:, 0]) > 10) | (np.abs(road[:, 2]) > 3)
        piece = road[is_off_the_straight]
        with_approaches = np.vstack(
            [piece, piece * (0, 1, 0) + (0, -25, 0), piece * (0, 1, 0) + (0, 25, 0)]
        )
        yield look(with_approaches, heading, pitch, THIRD, caption)


def junctions() -> Iterator[View]:
    curve = straight(320, 3)
    branch = [(0, 50, 0), (38, 120, 0), (38, 200, 0), (0, 270, 0)]
    scene.point_curve(branch, "BEZIER", obj=curve)
    yield look([(-10, 35, 0), (48, 160, 0), (0, 285, 0)], 25, 30, HALF, "A branch")
    turn = np.linspace(0, 2 * np.pi, 10, endpoint=False) + 0.3
    eight = np.column_stack([130 * np.cos(turn), 55 * np.sin(2 * turn), 0 * turn])
    curve = new_track(eight, closed=True)
    ops.mark_crossing()
    yield look([(-70, -40, 0), (70, 40, 0)], 10, 38, HALF, "A crossing")


def markers() -> Iterator[View]:
    curve = straight(150)
    places = {"START": (0, 35, 0), "PAD": (3, 62, 0), "ANCHOR": (-18, 90, 10)}
    for kind, place in (places | {"CHECKPOINT": (0, 120, 0)}).items():
        scene.activate(curve)
        ops.place(kind=kind, location=place)
    scene.activate(curve).select_set(False)
    bpy.context.space_data.overlay.show_overlays = True
    notes = {"Start Line": (0, 35, 9), "Boost Pad": (3, 62, 0), "Anchor": (-18, 90, 12)}
    box = [(10, 30, 0), (-10, 30, 17), (-18, 90, 22), (10, 125, 0)]
    yield look(box, 42, 14, (900, 320), notes=notes | {"Checkpoint": (0, 120, 9)})


def handles() -> Iterator[View]:
    curve = new_track([(-260, 0, 0), (-60, 8, 0), (-10, 0, 0), (50, 0, 0), (120, 8, 0)])
    sections.add_section(curve, 0, 2.6, 3.2).is_gap = True
    ops.edit_points()
    scene.select_points(curve, 1)
    show_overlay()
    view = look([(-80, -15, 0), (80, 30, 0)], -8, 40, (900, 320))
    names = {"radius": "Width", "bank": "Bank", "ramp": "Ramp", "end": "End of a section"}
    corner = view["corner"] - (bpy.context.region.x, bpy.context.region.y)
    for handle in HandlesInView.of(bpy.context).handles:
        view["notes"][names[handle.kind.value]] = (handle.pixel - corner) * (1, -1)
    yield view | {"below": ["Width", "Ramp"]}


def surfaces() -> Iterator[View]:
    curve = straight(150, 16)
    bpy.context.space_data.shading.color_type = "TEXTURE"
    for number, kind in enumerate(("ICE", "DIRT", "SPEED")):
        strips.add_strip(curve, kind, 0, 3 + 3 * number, 5.6 + 3 * number)
    notes = {"Ice": (-4, 43, 0), "Dirt": (-4, 73, 0), "Speed": (0, 103, 0)}
    yield look([(9, 28, 0), (-9, 28, 0), (-9, 120, 5)], 72, 42, (900, 280), notes=notes)


def module_axes() -> Iterator[View]:
    curve = new_track([(0, 0, 0), (10, 45, 0), (50, 75, 6), (100, 80, 6)])
    curve.data.splines[0].bezier_points[2].tilt = radians(20)
    ops.add_module(side="DECK")
    curve.momentum.show_road, deck = False, curve.momentum.modules[0].object
    deck.location = origin = Vector((-400, 0, 0))
    paint(deck, (0.2, 0.2, 0.22))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 6.5, 0))
    band = bpy.context.object
    band.scale, band.parent = (15, 1.2, 0.1), deck
    paint(band, (1, 0.75, 0.2))
    notes = {}
    for axis, words in enumerate(("X: across", "Y: along", "Z: up")):
        way = Vector(np.eye(3)[axis]) * (11, 13, 4)[axis]
        turn = way.to_track_quat("Z", "Y").to_euler()
        add = bpy.ops.mesh
        add.primitive_cylinder_add(
            radius=0.15, depth=way.length, location=origin + way / 2, rotation=turn
        )
        paint(bpy.context.object, 0.05 + 0.9 * np.eye(3)[axis])
        add.primitive_cone_add(radius1=0.45, depth=1.2, location=origin + way, rotation=turn)
        paint(bpy.context.object, 0.05 + 0.9 * np.eye(3)[axis])
        notes[words] = origin + way
    box = np.add([(-9, -1, -2), (14, 0, 0), (0, 13, 5), (-8, 8, 0)], origin)
    yield look(box, 32, 35, HALF, "The source", notes)
    yield look(
        [(-10, -10, 0), *on_road(curve, 40, 80), (110, 90, 6)],
        -20,
        35,
        HALF,
        "Its copies on the track",
    )


def repeats() -> Iterator[View]:
    curve = new_track([(-170, 0, 8), (-60, 25, 22), (60, -15, 24), (170, 10, 10)])
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=60, y_subdivisions=60, size=3000)
    paint(bpy.context.object, (0.5, 0.62, 0.38))
    ops.fit_terrain(terrain=bpy.context.object.name)
    curve.momentum.terrains[0].is_fitted = False
    scene.activate(curve)
    ops.add_supports()
    for name, radius, depth, color in (
        ("Post", 0.7, 8, (1, 0.7, 0.1)),
        ("Tree", 4, 13, (0.03, 0.22, 0.07)),
    ):
        bpy.ops.mesh.primitive_cone_add(radius1=radius, depth=depth, location=(0, 0, depth / 2))
        bpy.ops.object.transform_apply()
        source = bpy.context.object
        source.name, source.location = name, (0, -2000, 0)
        paint(source, color)
        ops.add_repeat(source=name)
    posts, trees = curve.momentum.repeats
    posts.spacing, posts.offset = 12, 0.5
    trees.side, trees.offset, trees.band, trees.spacing = "LEFT", 110, 90, 18
    trees.is_on_ground, trees.random_size = True, 0.3
    notes = {"A repeat in line": (-50, 33, 27), "A scattered repeat": (70, 140, 12)}
    notes["Supports"] = (0, 5, 4)
    view = look([(-80, 0, -8), (80, -20, -8), (0, 200, 22)], 0, 20, WHOLE, notes=notes)
    yield view | {"below": ["Supports"]}


def terrain() -> Iterator[View]:
    curve = new_track([(-260, -20, 0), (-90, 15, 0), (90, -15, 0), (260, 20, 0)])
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=170, y_subdivisions=170, size=680)
    ground = bpy.context.object
    for vertex in ground.data.vertices:
        x, y, _ = vertex.co
        hill = 48 * np.exp(-(((x - 130) / 55) ** 2) - (y / 130) ** 2)
        vertex.co.z = hill + 11 * np.sin(x / 42 + 4.6) * np.cos(y / 90) + 2
    bpy.ops.object.shade_smooth()
    paint(ground, (0.42, 0.55, 0.28))
    box = [(-190, -40, 0), (-190, 40, 0), (130, 0, 55)]
    yield look(box, -58, 24, HALF, "Before")
    ops.fit_terrain(terrain=ground.name)
    scene.activate(curve)
    yield look(box, -58, 24, HALF, "After Fit Terrain")


def variants() -> Iterator[View]:
    lap = [(-90, -50), (20, -55), (100, -45), (95, 15), (25, 5), (-10, 65), (-85, 55)]
    curve = new_track([(x, y, 0) for x, y in lap], closed=True)
    show_overlay()
    bpy.context.space_data.show_gizmo = False
    box = [(-110, -90, 0), (115, 80, 0)]
    yield look(box, 0, 89.9, THIRD, "The track")
    ops.reverse()
    yield look(box, 0, 89.9, THIRD, "Reverse")
    ops.reverse()
    ops.mirror()
    scene.activate(curve)
    yield look(box, 0, 89.9, THIRD, "Mirror")


def random_tracks() -> Iterator[View]:
    for seed in (1, 2, 3):
        clear()
        ops.generate(seed=seed, length=2000, vertical=1)
        yield look(road_of(bpy.context.object), 20, 32, THIRD, f"Seed {seed}")


def imported() -> Iterator[View]:
    outline = "M20 150H250C310 150 310 90 260 85S215 20 170 25 165 95 120 95"
    outline += " 90 40 50 50-20 150 20 150Z"
    drawing = Path(bpy.app.tempdir) / "Circuit.svg"
    drawing.write_text(
        '<svg xmlns="http://www.w3.org/2000/svg">'
        f'<path d="{outline}" fill="none" stroke="black"/></svg>'
    )
    clear()
    ops.import_circuit(filepath=str(drawing), length=1200, width=14)
    curve = bpy.context.object
    road = road_of(curve)
    ops.edit_points()
    scene.select_points(curve)
    show_overlay()
    yield look(road, 0, 42, WHOLE)


def palettes() -> Iterator[View]:
    curve = new_track([(0, 0, 0), (0, 70, 0), (35, 140, 6), (120, 170, 14)])
    ops.neon_stage()
    bpy.context.space_data.shading.type = "SOLID"  # only the renders need the shaders
    stage = bpy.context.scene
    eye, forward = np.array([-3.0, 18, 9]), np.array([0.2, 1, -0.2])
    photo.aim(photo.new_camera(stage), eye, forward, np.array([0.0, 0, 1]), radians(60))
    size = (177, 200)
    photo.configure(stage, size, "cycles", 24)
    stage.render.filepath = str(Path(bpy.app.tempdir) / "palette.png")
    for palette in ("SUNSET", "LASER", "EMBER", "ARCADE", "MIAMI"):
        curve.momentum.look.palette = palette
        view = look(road_of(curve), 0, 30, size, palette.title())
        bpy.ops.render.render(write_still=True)
        yield view | {"render": stage.render.filepath}
    ops.remove_stage()


FIGURES = {
    figure.__name__.replace("_", "-"): figure
    for figure in (
        *(points_and_road, profiles, section, orientations, stunts, junctions, markers, handles),
        *(surfaces, module_axes, repeats, terrain, variants, random_tracks, imported, palettes),
    )
}
