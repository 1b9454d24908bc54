"""Blender names new data in the user's language, which must change nothing that we make."""

import bpy
import pytest

from support import levels, scene
from support.circuits import geojson, stadium
from support.scene import addon

DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="500" height="500">'
    '<ellipse cx="200" cy="200" rx="190" ry="120" fill="red"/></svg>'
)
OPTIONS = [f"use_translate_{part}" for part in ("interface", "tooltips", "reports", "new_dataname")]


@pytest.fixture
def view():
    view = bpy.context.preferences.view
    before = {name: getattr(view, name) for name in ("language", *OPTIONS)}
    yield view
    for name, value in before.items():
        setattr(view, name, value)


def work(folder):
    ops = bpy.ops.momentum
    ops.add_circuit()
    curve = bpy.context.object
    addon("blender.edit.sections").add_section(curve, 0, 2, 4).profile = "TUBE"
    ops.color_section(palette="EMBER")
    for kind in ("BALL", "WRECKING_BALL", "BANNER", "POOL", "LAUNCH"):
        ops.add_prop(kind=kind)
    post = levels.add_posts(curve).object
    post.name = post.data.name = post.data.uv_layers[0].name = "Post"  # Blender named these
    curve.modifiers.new("Smooth", "SMOOTH").factor = 0.01
    ops.neon_stage()
    ops.remove_stage()
    ops.neon_stage()
    ops.rebuild()
    ops.check_track()
    report = addon("blender.check.checks").state_of(curve).result.checked.report
    found = {"check": (report.lap.time, [finding.message for finding in report.findings])}
    source = levels.save(folder / "scene.blend")
    (outcome,) = levels.export_here(source)
    assert not outcome.error
    found["export"] = outcome.warnings, sorted(levels.contents(folder / "gltf/0"))
    found["glb"] = levels.glb_json(folder / "gltf/0/Circuit.glb")
    bpy.ops.wm.open_mainfile(filepath=str(source))
    for name, text in (("Map.geojson", geojson(stadium())), ("Drawing.svg", DRAWING)):
        (folder / name).write_text(text)
        assert ops.import_circuit(filepath=str(folder / name)) == {"FINISHED"}
        found[name] = bpy.context.object.momentum.stats.length
    owners = [*bpy.data.materials, *bpy.data.worlds]
    trees = {block.name: block.node_tree for block in owners} | dict(bpy.data.node_groups.items())
    found["nodes"] = {name: (len(t.nodes), len(t.links)) for name, t in trees.items() if t}
    found["objects"] = {
        obj.name: [
            obj.modifiers.keys(),
            obj.constraints.keys(),
            obj.data.uv_layers.keys() if obj.type == "MESH" else [],
        ]
        for obj in bpy.data.objects
    }
    found["instances"] = len(list(bpy.context.evaluated_depsgraph_get().object_instances))
    return found | scene.census()


@pytest.mark.skipif(not bpy.app.build_options.international, reason="It has no translations")
def test_work_in_french_gives_what_it_does_in_english(view, tmp_path):
    english = work(tmp_path / "english")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    view.language = "fr_FR"
    for name in OPTIONS:
        setattr(view, name, True)
    assert bpy.app.translations.pgettext_data("Material") == "Matériau"
    french = work(tmp_path / "french")
    for part in english:
        assert french[part] == english[part], part
