"""Gathers all that is exported of one track."""

import bpy
from mathutils import Vector

from ....common.findings import MomentumError, some_of
from ....course.track_course import TrackCourse
from ....course.writing.track_json import can_be_hooked
from ....track.build import Track
from ....track.layers.mesher.meshing import Detail
from ...base.curves import origin_of, world_matrix
from ...course import courses
from ...course.conditions import conditions_of
from ...course.inputs import read_inputs
from ...course.keys import lap_keys
from ...course.notes import read_notes
from ...course.scenery import solid_objects, solid_triangles
from ...drive.setups import read_setup
from ...props import originals
from ...props.reading import is_body
from ...sync import marker_lists, stored_layers, tracks
from ...sync.objects.joins import separated_from
from ...sync.ownership import is_present
from .. import as_seen, missing
from ..jobs import MOST_NAMES
from ..level import Level
from ..surfaces import Surfaces
from . import props, selection
from .chunks import ChunkReader
from .look import read_look
from .placed import ON_CHUNK, PROP, SCENERY, SEPARATED, TERRAIN, PlacedReader


def read_level(scene: bpy.types.Scene, curve: bpy.types.Object, surfaces: Surfaces) -> Level:
    """Gathers a track for export. It rebuilds the track and changes its materials, so the file
    must not be saved afterward."""
    originals.show_again(scene)  # the props that a bake hid go out as they did before it
    bodies = filter(is_body, scene.objects)
    missing.require_present(missing.shaping(curve, [scene.momentum.scenery, *bodies]))
    if curve.override_library:
        tracks.read(curve)  # which refuses one that was turned or scaled
        curve.make_local(clear_liboverride=True)
    track = tracks.rebuild(curve)
    with as_seen.visibility_kept(scene):
        return _read(scene, curve, track, surfaces)


def _read(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, surfaces: Surfaces
) -> Level:
    inputs = read_inputs(scene, curve)
    stats, course = curve.momentum.stats, courses.build_course(scene, inputs)
    conditions = conditions_of(curve.name, inputs, lap_keys(scene, inputs))
    origin = origin_of(curve)
    chunks, levels = track.chunks(), stored_layers.read_layers(curve)
    solid = solid_objects(scene)
    bent_objects = {obj for level in levels if level.is_module for obj in level.all_objects()}
    scenery = solid_triangles(solid - bent_objects, Vector(origin))
    off = {level.layer for level in levels if level.detail is Detail.LOD0 and not level.is_shown}
    of_meshes = [level for level in levels if not (level.layer.is_instanced or level.layer in off)]
    reader = ChunkReader(origin, surfaces)
    left_out = set() if curve.momentum.show_road else {levels[0].layer}
    shown = (own for own in levels if own.detail is Detail.LOD0 and own.layer not in left_out)
    hidden = as_seen.hidden(scene, (obj for level in shown for obj in level.objects()))
    as_seen.reveal(scene, (obj for level in of_meshes for obj in level.objects()))
    tracks.read_as_shown(curve)  # again, now that the modifiers of hidden chunks count
    unreported = ChunkReader(origin, surfaces)  # a hidden road still names the collision's pieces
    seen = {
        level.layer: (unreported if level.layer in left_out else reader).pieces(
            level, level.layer.stretches(track, chunks)
        )
        for level in of_meshes
        if level.detail is Detail.LOD0
    }
    for level in of_meshes:
        if level.detail is not Detail.LOD0 and level.layer not in left_out and level.objects():
            reader.note_losses(level, level.layer.stretches(track, chunks))
    road = seen[levels[0].layer]
    if not road:
        raise MomentumError("The track has no road: all of it is a gap")
    bent = reader.modules(track, [level for level in levels if level.is_module and level.is_shown])

    kinds = _belongings(scene, curve, course, reader.objects)
    shown_by = props.shown_by_props(scene)
    kinds |= {obj: PROP for family in shown_by.values() for obj in family}
    others, left_behind = selection.select(scene, curve, kinds)
    optional = set(others) - solid
    missing.require_present(missing.shaping(curve, [*kinds, *solid.intersection(others)]))
    lacking = missing.faults_of(missing.shaping(curve, sorted(optional, key=lambda o: o.name_full)))
    hidden += as_seen.hidden(scene, sorted(kinds.keys() - hidden, key=lambda obj: obj.name_full))
    as_seen.reveal(scene, kinds)
    placed = PlacedReader(kinds | dict.fromkeys(others, SCENERY), optional, surfaces)
    placed.read()
    finest = [piece.mesh for piece in road if not left_out] + [piece.mesh for piece in bent]
    return Level(
        name=curve.name,
        course=course,
        origin=origin,
        pieces=road,
        layers={o.layer: seen.get(o.layer, road) for o in of_meshes if o.layer not in left_out},
        modules=bent,
        placed=placed.placed,
        objects=placed.objects,
        props=props.read_props(shown_by, placed),
        lamps=placed.lamps,
        scenery=scenery,
        stats={
            "rings": stats.rings,
            "triangles": sum(len(mesh.loop_triangles) for mesh in finest),
            "max_error": round(stats.max_error, 6),
        },
        warnings=_hidden_warnings(hidden) + reader.warnings() + lacking + placed.warnings,
        left_behind=left_behind | placed.left_behind,
        notes=read_notes(scene, curve, track),
        look=read_look(scene, track, origin, surfaces),
        race=read_setup(scene, "RACE"),
        conditions=conditions,
    )


def _belongings(
    scene: bpy.types.Scene,
    curve: bpy.types.Object,
    course: TrackCourse,
    pieces: list[bpy.types.Object],
) -> dict[bpy.types.Object, str]:
    """The objects that go out with a track even if they are hidden, each with its kind."""
    instanced = (level for level in stored_layers.read_layers(curve) if level.source)
    kinds = {obj: level.layer.name for level in instanced for obj in level.objects()}
    kinds |= {own.object: TERRAIN for own in curve.momentum.terrains if is_present(own.object)}
    kinds |= dict.fromkeys(pieces, ON_CHUNK)
    kinds |= dict.fromkeys(separated_from(pieces), SEPARATED)
    following, origin = set(marker_lists.markers_of(curve)), world_matrix(curve).translation
    for obj in marker_lists.markers_in(scene.objects):
        kind = marker_lists.kind_of(obj)
        if obj in following or (
            kind == "ANCHOR" and can_be_hooked(course, world_matrix(obj).translation - origin)
        ):
            kinds[obj] = kind.title()
    return kinds


def _hidden_warnings(objects: list[bpy.types.Object]) -> list[str]:
    names = some_of([obj.name for obj in objects], MOST_NAMES)
    return [f"Exported although hidden in the viewport or in renders: {names}"] * bool(objects)
