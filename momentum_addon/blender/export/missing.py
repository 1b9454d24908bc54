"""Finds what an export would lack, because a library or a texture is missing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from os.path import normpath
from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ..base.handlers import Handlers
from ..props import reading
from ..sync import marker_lists, tracks
from .painted import UNSAVED

# A scene's property: its linked objects and collections that held no part of a track when it was
# saved. Once a library is missing, only their names are left to go by.
TRACKLESS = "momentum_trackless"


def require_present(users: Mapping[bpy.types.ID, bpy.types.ID]) -> None:
    """Raises `MomentumError` if a datablock is missing or unreadable. `users` maps each one that is
    needed to the object or material that needs it."""
    if faults := faults_of(users):
        raise MomentumError("; ".join(faults))


def faults_of(users: Mapping[bpy.types.ID, bpy.types.ID]) -> list[str]:
    faults = set()
    for block, user in users.items():
        if fault := fault_of(block):
            where = f" (used by the {user.bl_rna.name.lower()} {user.name})" * (user != block)
            faults.add(fault + where)
    return sorted(faults)


def fault_of(block: bpy.types.ID) -> str | None:
    if block.is_missing:
        kind, path = block.bl_rna.name.lower(), path_of(block.library)
        where = f"is no longer in {path}" if path.is_file() else f"is in {path}, which is missing"
        return f"The {kind} {block.name} {where}"
    if isinstance(block, bpy.types.Image) and block.source != "VIEWER":
        if UNSAVED in block:
            return f"The texture {block.name} has unsaved changes; save it first"
        if block.source == "TILED" and not block.packed_file and not _has_tile_files(block):
            return f"The texture {block.name} has tiles that are missing or unsaved; save it first"
        if not block.size[0]:
            if not (path := path_of(block)).is_file():
                return f"The texture {path} is missing"
            if block.source == "FILE":  # a sequence has no size without a frame
                return f"The texture {path} cannot be read"
    return None


def _has_tile_files(image: bpy.types.Image) -> bool:
    pattern = str(path_of(image))
    numbers = [tile.number for tile in image.tiles]
    tiles = {n: f"u{(n - 1001) % 10 + 1}_v{(n - 1001) // 10 + 1}" for n in numbers}
    paths = (pattern.replace("<UDIM>", str(n)).replace("<UVTILE>", tiles[n]) for n in numbers)
    return all(Path(path).is_file() for path in paths)


def path_of(block: bpy.types.Image | bpy.types.Library) -> Path:
    """The absolute path of an image or a library. Like Blender, it drops each `..` before it
    follows any link."""
    return Path(normpath(bpy.path.abspath(block.filepath, library=block.library))).resolve()


def shaping(
    curve: bpy.types.Object, others: Iterable[bpy.types.ID]
) -> dict[bpy.types.ID, bpy.types.ID]:
    """The datablocks that the geometry of a track and of `others` depends on, each mapped to the
    nearest object that uses it. Materials are left to `shading`, since only exported ones
    matter."""
    uses = defaultdict(set)
    for block, users in bpy.data.user_map().items():
        for user in users:
            if _shapes(block, user):
                uses[user].add(block)
    listed = [*curve.momentum.repeats, *curve.momentum.supports, *curve.momentum.modules]
    uses[curve] -= {r.collection if r.source == "OBJECT" else r.object for r in listed}
    uses[curve] |= {r.object if r.source == "OBJECT" else r.collection for r in listed}
    found, waiting = {}, [(block, block) for block in (curve, *others)]
    for block, user in waiting:
        if block and block not in found:
            found[block] = user
            waiting += [
                (used, block if block.id_type == "OBJECT" else user) for used in uses[block]
            ]
    return found


def _shapes(block: bpy.types.ID, user: bpy.types.ID) -> bool:
    if user.id_type == "OBJECT" and user.data == block:
        return block.id_type not in ("LIGHT", "CAMERA", "SPEAKER", "IMAGE")
    return block.id_type not in ("MATERIAL", "SCENE")


def shading(tree: bpy.types.NodeTree | None) -> Iterator[bpy.types.ID]:
    """The images and node groups that reach a tree's output."""
    outputs = ("OUTPUT_MATERIAL", "OUTPUT_WORLD", "GROUP_OUTPUT")
    seen, waiting = set(), [node for node in tree.nodes if node.type in outputs] if tree else []
    feeding = defaultdict(list)  # a socket's own `links` searches the whole tree each time
    for link in tree.links if tree else ():
        if not link.is_muted:
            feeding[link.to_node].append(link.from_node)
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting += feeding[node]
            if node.type in ("TEX_IMAGE", "TEX_ENVIRONMENT") and node.image and not node.mute:
                yield node.image
            elif node.type == "GROUP" and node.node_tree:
                yield node.node_tree
                yield from shading(node.node_tree)


def possible_tracks(scene: bpy.types.Scene) -> list[bpy.types.ID]:
    """The missing objects and collections of a scene that were, or may have been, of a track."""
    trackless = scene.get(TRACKLESS, ())
    return [block for block in _linked(scene) if block.is_missing and _key(block) not in trackless]


def _linked(scene: bpy.types.Scene) -> list[bpy.types.ID]:
    blocks = (*scene.collection.children_recursive, *scene.objects)
    found = (b.override_library.reference if b.override_library else b for b in blocks)
    return [block for block in found if block and block.library]


def _key(block: bpy.types.ID) -> str:
    return f"{block.id_type} {block.name_full}"


def _note_trackless(*_: object) -> None:
    for scene in bpy.data.scenes if bpy.data.libraries else ():
        if scene.is_editable and tracks.scene_tracks(scene):
            unknown = set(possible_tracks(scene))
            keys = sorted(
                _key(block)
                for block in _linked(scene)
                if not (block in unknown or _is_of_a_track(block))
            )
            if keys != list(scene.get(TRACKLESS, ())):
                scene[TRACKLESS] = keys


def _is_of_a_track(block: bpy.types.ID) -> bool:
    objects = block.all_objects if isinstance(block, bpy.types.Collection) else [block]
    kinds = {kind_of(obj) for obj in objects for kind_of in (marker_lists.kind_of, reading.kind_of)}
    return any(map(tracks.is_track, objects)) or bool(kinds - {"NONE"})


_HANDLERS = Handlers(save_pre=_note_trackless)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
