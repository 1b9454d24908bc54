"""Finds what a curve's modifiers make of it.

Blender does not tell Python: tilt and radius are lost on the way, a bevel hides the line, and a
disabled object is not evaluated at all. So a copy is, with nodes of our own round its modifiers.
It is gone again before anything else runs, so undo never meets it.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy
import numpy as np
from mathutils import Matrix

from ...common.findings import MomentumError
from ...track.curve.spline import Spline
from ...track.curve.tracing import Displayed, Smooth, Tracer, Wires
from ...track.curve.wires import MAX_LINES
from ...track.shown.twisting import leans_of
from . import compat
from .curve_data import fingerprint, is_legacy, own_controls, own_splines, set_resolution
from .handlers import Handlers, unheard
from .modifier_nodes import Nodes, note_positions, tag_points, take_lines
from .modifier_results import Mirror, read_result

ALWAYS_ON_POINTS = ("HOOK", "SOFT_BODY", "MESH_DEFORM")
# With Apply on Spline, these move the control points. Smooth needs edges, and ignores the option.
MAY_BE_ON_POINTS = (
    *("ARMATURE", "CAST", "CURVE", "LATTICE", "MESH_CACHE"),
    *("SHRINKWRAP", "SIMPLE_DEFORM", "WARP", "WAVE"),
)
NEEDS = {  # Blender skips a modifier until it has this
    **dict.fromkeys(("ARMATURE", "CURVE", "HOOK", "LATTICE", "MESH_DEFORM"), "object"),
    "NODES": "node_group",
    "SHRINKWRAP": "target",
    "WARP": "object_to",
}

FINE = 256  # facets to a segment
SAME_COUNT = 0.02  # a finer curve is longer, so it may get this share more points

# By session_uid: what each result was made from, and the result or why there is none.
_results: dict[int, tuple[object, Displayed | str]] = {}
_outdated: set[int] = set()


def _active(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The modifiers that act on a curve, even in Edit Mode, or pressing Tab would move the road."""
    return [m for m in obj.modifiers if m.show_viewport and getattr(m, NEEDS.get(m.type, "type"))]


def shaping(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The modifiers that change a curve, but for those that `deformed` can always follow."""
    return [m for m in _active(obj) if m.type not in ("HOOK", "SOFT_BODY", "SURFACE")]


def targets(modifier: bpy.types.Modifier) -> list[bpy.types.Object]:
    """The objects that a modifier reads."""
    pointers = (p.identifier for p in modifier.bl_rna.properties if p.type == "POINTER")
    found = [getattr(modifier, name) for name in pointers]
    if modifier.type == "NODES" and modifier.node_group:
        found += compat.node_inputs(modifier)
        trees = [modifier.node_group]
        for tree in trees:
            for node in tree.nodes:
                sockets = (s for s in node.inputs if s.type in ("OBJECT", "COLLECTION"))
                found += [socket.default_value for socket in sockets]
                if node.type == "GROUP" and node.node_tree and node.node_tree not in trees:
                    trees.append(node.node_tree)
    held = [o for each in found if isinstance(each, bpy.types.Collection) for o in each.all_objects]
    return [each for each in found if isinstance(each, bpy.types.Object)] + held


def deformed(obj: bpy.types.Object) -> list[Spline]:
    """A Curve object's splines after its shape keys, and the modifiers that move its points."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = obj.evaluated_get(depsgraph)
    try:
        return own_splines(evaluated.to_curve(depsgraph, apply_modifiers=True))
    finally:
        evaluated.to_curve_clear()


def displayed(obj: bpy.types.Object, meter: float) -> Displayed:
    """A curve after all its modifiers, in its own space, in which `meter` is one meter."""
    uid = obj.session_uid
    bpy.context.evaluated_depsgraph_get()  # so that every change so far has been heard
    key = fingerprint(obj.data), meter
    known, result = _results.get(uid, (None, ""))
    # Blender tells of changes only to what is visible. Nothing may be made during a render.
    is_current = known == key and uid not in _outdated and obj.visible_get()
    if not (is_current or (known and bpy.app.is_job_running("RENDER"))):
        with _scratch() as made:
            fresh = _evaluate(obj, meter, made)
        if isinstance(result, str) or isinstance(fresh, str) or not fresh.is_like(result):
            result = fresh
        _results[uid] = key, result
        _outdated.discard(uid)
    if isinstance(result, str):
        raise MomentumError(result)
    return result


def matrix_if_shown(obj: bpy.types.Object) -> Matrix:
    """Where its constraints and parents would put an object that Blender does not evaluate."""
    with evaluated(obj) as seen:
        return seen.matrix_world.copy()


@contextmanager
def evaluated(obj: bpy.types.Object, before: int | None = None) -> Iterator[bpy.types.Object]:
    """An object as it is seen, or as it reaches the modifier numbered `before`. In that case, or if
    it is hidden, a copy is made for a moment."""
    if obj.visible_get() and before is None:
        yield obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        return
    with _scratch() as made:
        copy = obj.copy()
        made.append(copy)
        copy.hide_viewport = False
        for modifier in copy.modifiers[before:] if before is not None else ():
            modifier.show_viewport = False
        bpy.context.scene.collection.objects.link(copy)
        yield copy.evaluated_get(bpy.context.evaluated_depsgraph_get())


@contextmanager
def _scratch() -> Iterator[list[bpy.types.ID]]:
    """Gives a list, and afterward removes the datablocks that were put in it. No handler hears of
    them, or each reading would be taken for an edit, and cause another."""
    made: list[bpy.types.ID] = []
    with unheard(), ExitStack() as afterward:
        afterward.callback(bpy.data.batch_remove, made)
        yield made


def _evaluate(obj: bpy.types.Object, meter: float, made: list[bpy.types.ID]) -> Displayed | str:
    if not bpy.context.scene.is_editable:
        return f"The modifiers of {obj.name} cannot be read in a linked scene; make the scene local"
    copy, controls = _copy(obj, made), own_controls(obj.data)
    later = _after_points(copy)
    readers = [
        bpy.data.objects.new("Momentum Reader", kind.new("Momentum Reader"))
        for kind in (bpy.data.hair_curves, bpy.data.meshes)
    ]
    for reader, component in zip(readers, ("Curve", "Mesh"), strict=True):
        made += [reader, reader.data]
        take_lines(Nodes(made), copy, component).attach(reader)
        bpy.context.scene.collection.objects.link(reader)
    if not later:
        points = [(n, index) for n, own in enumerate(controls) for index in range(len(own.points))]
        return Displayed(deformed(copy), controls, {point: point for point in points})

    as_mesh = is_legacy(obj.data) and later[0].type != "NODES"
    tag_points(Nodes(made), as_mesh).attach(copy, later[0])
    mirrors = _watch_mirrors(copy, later, made)
    own = own_splines(obj.data)
    tracer = Tracer(own, controls, list(map(leans_of, own)), meter)

    def read() -> tuple[list[Smooth], Wires] | None:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        curves, mesh = (reader.evaluated_get(depsgraph).data for reader in readers)
        return read_result(curves, mesh, mirrors)

    found = read()
    if found and (count := len(found[1].edges)) and not as_mesh:
        # Nodes that resample put their points on the facets that the curve is drawn with. Finer
        # facets mend that, unless it is the facets themselves that the nodes use.
        set_resolution(copy.data, FINE)
        if (finer := read()) and abs(len(finer[1].edges) - count) <= 1 + SAME_COUNT * count:
            found = finer
    if found and (result := tracer.trace(*found)):
        return result
    for modifier in reversed(later):
        modifier.show_viewport = False
        if (found := read()) and tracer.trace(*found):
            return (
                f'The "{modifier.name}" modifier leaves no line for the road to follow: only a '
                f"surface, nothing, or over {MAX_LINES} pieces. Switch it off in the viewport, "
                "or move it to a copy of the curve"
            )
    return Displayed(own, controls, {})  # the fault is the curve's own


def _copy(obj: bpy.types.Object, made: list[bpy.types.ID]) -> bpy.types.Object:
    """Copies a curve as a bare line, with no bevel or fill."""
    copy, data = obj.copy(), obj.data.copy()
    made += [copy, data]
    copy.data, copy.hide_viewport = data, False
    for modifier in copy.modifiers:
        modifier.use_pin_to_last = False
    if is_legacy(data):
        data.bevel_object, data.bevel_depth, data.extrude = None, 0.0, 0.0
        if data.dimensions == "2D":
            data.fill_mode = "NONE"
    # The values of what is visible are current, and the user may have changed a keyed one.
    for block in (copy, data, getattr(data, "shape_keys", None)) if obj.visible_get() else ():
        if block:
            block.animation_data_clear()
    return copy


def _after_points(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The modifiers that act on the drawn line, and not on the control points."""
    active, first = _active(obj), 0
    for number, modifier in enumerate(active if is_legacy(obj.data) else (), 1):
        if modifier.type not in (*ALWAYS_ON_POINTS, *MAY_BE_ON_POINTS):
            break
        if modifier.type in ALWAYS_ON_POINTS or modifier.use_apply_on_spline:
            first = number
    return active[first:]


def _watch_mirrors(
    copy: bpy.types.Object, later: list[bpy.types.Modifier], made: list[bpy.types.ID]
) -> list[Mirror]:
    """Notes where each vertex is round each Mirror, since a mirror image banks the other way."""
    mirrors = []
    for number, (modifier, following) in enumerate(zip(later, [*later[1:], None], strict=True)):
        if modifier.type == "MIRROR":
            names = f"momentum_before_{number}", f"momentum_after_{number}"
            for name, place in zip(names, (modifier, following), strict=True):
                note_positions(Nodes(made), name).attach(copy, place)
            depsgraph = bpy.context.evaluated_depsgraph_get()
            planes, own = (
                each.evaluated_get(depsgraph).matrix_world
                for each in (modifier.mirror_object or copy, copy)
            )
            matrix = np.array(planes.inverted_safe() @ own, dtype=np.float64)
            mirrors.append((*names, matrix, list(modifier.use_axis)))
    return mirrors


def _on_update(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if _results:
        _outdated.update(_results.keys() & {u.id.original.session_uid for u in depsgraph.updates})


def _on_undo(*_: object) -> None:
    _outdated.update(_results)


def _forget(*_: object) -> None:
    _results.clear()


_HANDLERS = Handlers(
    depsgraph_update_post=_on_update,
    frame_change_post=_on_update,
    undo_post=_on_undo,
    redo_post=_on_undo,
    load_pre=_forget,
)


def register() -> None:
    _HANDLERS.register(first=True)  # before any that reads a curve


def unregister() -> None:
    _HANDLERS.unregister()
    _forget()
