"""Building and editing a road, against a stock Geometry Nodes one."""

import tracemalloc
from collections.abc import Iterator
from itertools import count
from statistics import median

import bpy
from roads import fresh
from timing import Result, timed

STOCK = "Geometry Nodes road"
ROUNDS = 7  # of taking turns with it, so that both meet the same machine


def add_stock_road(curve: bpy.types.Object) -> None:
    """Rings every meter, a 12-point profile, and UVs."""
    tree = bpy.data.node_groups.new("Stock", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")
    new, link = tree.nodes.new, tree.links.new
    resample, profile = new("GeometryNodeResampleCurve"), new("GeometryNodeCurvePrimitiveCircle")
    if "Mode" in resample.inputs:
        resample.inputs["Mode"].default_value = "Length"
    else:
        resample.mode = "LENGTH"
    resample.inputs["Length"].default_value = 1.0
    profile.inputs["Resolution"].default_value = 12
    link(new("NodeGroupInput").outputs[0], resample.inputs[0])
    sweep, uv = new("GeometryNodeCurveToMesh"), new("ShaderNodeCombineXYZ")
    for index, source in enumerate((resample, profile)):
        capture = new("GeometryNodeCaptureAttribute")
        capture.capture_items.new("FLOAT", "Length")
        link(source.outputs[0], capture.inputs[0])
        link(new("GeometryNodeSplineParameter").outputs["Length"], capture.inputs["Length"])
        link(capture.outputs[0], sweep.inputs[index])
        link(capture.outputs["Length"], uv.inputs[index])
    store = new("GeometryNodeStoreNamedAttribute")
    store.data_type, store.domain, store.inputs["Name"].default_value = "FLOAT2", "CORNER", "UVMap"
    link(sweep.outputs[0], store.inputs[0])
    link(uv.outputs[0], store.inputs["Value"])
    link(store.outputs[0], new("NodeGroupOutput").inputs[0])
    curve.modifiers.new("Stock", "NODES").node_group = tree


def time_edits(curve: bpy.types.Object, follow: bool, times: int = 66) -> float:
    """Moves each of 22 points by a meter in turn, and lets Blender evaluate the result."""
    turn = count()

    def edit() -> None:
        point = curve.data.splines[0].bezier_points[next(turn) % 22]
        for name in ("handle_left", "handle_right", "co"):
            getattr(point, name).z += 1
        if follow:
            bpy.ops.momentum.rebuild()
        bpy.context.view_layer.update()

    return timed(edit, times)


def peak_megabytes() -> float:
    """Of Make Track: Python's and numpy's memory at its highest, and the meshes that it leaves."""
    tracemalloc.start()
    bpy.ops.momentum.make_track()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    sizes = {"FLOAT_VECTOR": 12, "FLOAT2": 8, "INT32_2D": 8, "INT": 4, "BOOLEAN": 1}
    stored = (attribute for mesh in bpy.data.meshes for attribute in mesh.attributes)
    return (peak + sum(len(each.data) * sizes[each.data_type] for each in stored)) / 1e6


def one_round(name: str) -> tuple[float, float, float]:
    """The stock road's edit, our full build and our edit."""
    curve = fresh(name)
    add_stock_road(curve)
    stock = time_edits(curve, follow=False)
    curve = fresh(name)
    return stock, timed(bpy.ops.momentum.make_track, 1), time_edits(curve, follow=True)


def run() -> Iterator[Result]:
    full, edit, memory = {}, {}, {}
    rounds = {"circuit-5km": [], "circuit-50km": []}
    for _ in range(ROUNDS):
        for name, found in rounds.items():
            found.append(one_round(name))
    for name in rounds:
        stock, full[name], edit[name] = map(median, zip(*rounds[name], strict=True))
        fresh(name)
        memory[name] = peak_megabytes()
        yield Result(f"Move one point, `{name}`", edit[name], STOCK, stock)
        if name == "circuit-5km":
            yield Result(f"Full build, `{name}`", full[name], STOCK, stock)
    yield Result("Move one point, `circuit-50km`", edit[name], "Our own 5 km", edit["circuit-5km"])
    yield Result("Full build, `circuit-50km`", full[name], "Our own 5 km", full["circuit-5km"])
    yield Result("Its memory", memory[name], "Our own 5 km", memory["circuit-5km"], "MB")
