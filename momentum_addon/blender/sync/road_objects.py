"""Keeps a track's chunk objects equal to its chunks."""

from dataclasses import replace

import bpy
from mathutils import Vector

from ...common.arrays import Ints
from ...track.layers.mesher.mesh import RoadMesh, join
from ...track.layers.mesher.meshing import Detail, build_meshes
from ...track.ribbon.chunks import Chunk
from ..base import units
from ..base.meshes import write_mesh
from . import material_sets, ownership, track_memory

Bundle = list[Chunk]  # what one object holds: one chunk, unless objects could not be added
FIGURES = "momentum_figures"  # on a mesh: its rings, triangles and error
NO_FIGURES = (0.0, 0.0, 0.0)


def chunk_objects(curve: bpy.types.Object, detail: Detail = Detail.LOD0) -> list[bpy.types.Object]:
    """In order along the track."""
    layers = curve.momentum.layers
    links = layers[detail].chunks if detail < len(layers) else ()
    return [link.object for link in links if ownership.is_owned(link.object, curve)]


def details(curve: bpy.types.Object) -> list[Detail]:
    stored = curve.momentum
    return [*list(Detail)[: stored.lod_count], *[Detail.COLLISION] * stored.use_collision]


def update_road(
    curve: bpy.types.Object, chunks: list[Chunk], origin: Vector, may_create: bool
) -> tuple[int, int, float]:
    """Rewrites only what changed, and returns the road's rings, triangles and largest error.
    `origin` is in the scene's units, as the meshes are.

    Without `may_create` no datablock is made or removed: the whole road goes into the meshes that
    exist. In Edit Mode, the levels that are not shown wait.
    """
    layers = curve.momentum.layers
    while len(layers) < len(Detail):
        layers.add()
    first = layers[Detail.LOD0].chunks[:1]
    if may_create and not (first and ownership.is_owned(first[0].object, curve)):
        material_sets.unshare(curve)
    wanted, numbers = details(curve), material_sets.prepare(curve, chunks, may_create)
    for detail in Detail if may_create or curve.mode != "EDIT" else (Detail.LOD0,):
        if detail in wanted or layers[detail].chunks:
            layer = _Layer(curve, detail, may_create)
            layer.update(chunks if detail in wanted else [], numbers)
            layer.move_to(origin)
            if detail is Detail.LOD0:
                figures = layer.figures()
    return figures


class _Layer:
    def __init__(self, curve: bpy.types.Object, detail: Detail, may_create: bool) -> None:
        self._curve, self._detail, self._may_create = curve, detail, may_create
        self._links = links = curve.momentum.layers[detail].chunks
        objects = [link.object for link in links]
        strays = [k for k, obj in enumerate(objects) if not ownership.is_owned(obj, curve)]
        for index in reversed(strays):
            links.remove(index)
        lost = [objects.pop(index) for index in reversed(strays)]
        if may_create:
            ownership.remove([obj for obj in lost if obj and not obj.users])
        self._added = False
        self._size = units.to_scene(1.0)
        self._prefix = "" if self._size == 1 else f"{self._size}*"  # of digests
        self._digests: list[str] = [obj.data.get(ownership.DIGEST, "") for obj in objects]

    def update(self, chunks: list[Chunk], numbers: dict[Chunk, int]) -> None:
        self._numbers = numbers
        self._keys = keys = {c: f"{c.key}@{n}" if n else str(c.key) for c, n in numbers.items()}
        links, digests = self._links, self._digests
        wanted, groups = [self._prefix + keys[c] for c in chunks], [[c] for c in chunks]
        if len(chunks) > len(digests) and not self._may_create:
            groups = self._packed(groups)
            wanted = [self._prefix + "+".join(keys[c] for c in group) for group in groups]
        if wanted == digests:
            return
        needed, stale = set(wanted), []
        for index, digest in enumerate(wanted):
            if index == len(digests) or digests[index] != digest:
                self._bring(self._source(index, digest, needed, len(wanted)), index)
                if digests[index] != digest:
                    stale.append((index, groups[index], digest))
        surplus = range(len(wanted), len(links))
        if self._may_create:
            objects = [links[index].object for index in surplus]
            for index in reversed(surplus):
                links.remove(index)
            del digests[len(wanted) :]
            ownership.remove(objects)
        else:
            stale += [(index, [], "") for index in surplus if digests[index]]
        built = build_meshes([chunk for _, group, _ in stale for chunk in group], self._detail)
        for index, group, digest in stale:
            self._write(index, join(next(built) for _ in group), group, digest)

    def figures(self) -> tuple[int, int, float]:
        def read(missing: Ints) -> list[tuple[float, ...]]:
            meshes = (self._links[index].object.data for index in missing.tolist())
            return [tuple(mesh.get(FIGURES, NO_FIGURES)) for mesh in meshes]

        memo = track_memory.of(self._curve).figures
        rings, triangles, errors = zip(NO_FIGURES, *memo.many(self._digests, read), strict=True)
        memo.forget_unused()
        return int(sum(rings)), int(sum(triangles)), max(errors)

    def move_to(self, origin: Vector) -> None:
        """The constraint does this too, but it goes when the curve does."""
        links = self._links
        if links and (self._added or links[0].object.location != origin):
            for link in links:
                if link.object.location != origin:
                    link.object.location = origin

    def _packed(self, groups: list[Bundle]) -> list[Bundle]:
        known, prefix = set(self._digests), self._prefix
        if not self._digests:
            return []
        while len(groups) > len(self._digests):
            settled = [
                len(group) == 1 and prefix + self._keys[group[0]] in known for group in groups
            ]
            index = min(
                range(len(groups) - 1),
                key=lambda k: (settled[k] + settled[k + 1], len(groups[k]) + len(groups[k + 1])),
            )
            groups[index : index + 2] = [groups[index] + groups[index + 1]]
        return groups

    def _source(self, index: int, digest: str, needed: set[str], count: int) -> int:
        """The link to use: the one that has this mesh, or a spare, or a new one."""
        digests = self._digests
        if digest in digests[index:]:
            return digests.index(digest, index)
        spare = next((k for k in range(index, len(digests)) if digests[k] not in needed), None)
        # A spare from far along is left for its own stretch, which may have the user's material.
        if spare == index or len(digests) >= count:
            return index if spare is None else spare
        obj = self._new_object(index)
        self._links.add().object = obj
        digests.append("")
        return len(digests) - 1

    def _bring(self, source: int, index: int) -> None:
        if source != index:
            self._links.move(source, index)
            self._digests.insert(index, self._digests.pop(source))

    def _write(self, index: int, road: RoadMesh, group: Bundle, digest: str) -> None:
        obj = self._links[index].object
        if obj.mode == "EDIT" or (obj.data.users > 1 and not self._may_create):
            return
        if self._size != 1:
            road = replace(road, vertices=road.vertices * self._size)
        write_mesh(ownership.own_mesh(obj), road)
        if group:
            material_sets.put_on(self._curve, obj.data, self._numbers[group[0]])
        obj.data[ownership.DIGEST] = self._digests[index] = digest
        obj.data[FIGURES] = (float(road.rings), float(len(road.triangles)), road.error)

    def _new_object(self, index: int) -> bpy.types.Object:
        curve, detail, links = self._curve, self._detail, self._links
        label = {Detail.LOD0: "Road", Detail.COLLISION: "Collision"}.get(detail, detail.name)
        name = f"{curve.name.encode()[:44].decode(errors='ignore')} {label}"
        if links:
            like = links[max(index - 1, 0)].object
            collection = like.users_collection[0]
        else:
            collection = ownership.new_collection(name, curve.users_collection[0])
            collection.hide_viewport = collection.hide_render = detail is not Detail.LOD0
            like = next(iter(chunk_objects(curve)), None)
        obj = ownership.new_object(curve, f"{name}.{len(links) + 1:03}", collection)
        if detail is Detail.COLLISION:
            obj.display_type = "WIRE"
        else:
            own = material_sets.materials_of(curve.momentum.look.coats[0])
            for material in like.data.materials if like else own:
                obj.data.materials.append(material)
        self._added = True
        return obj
