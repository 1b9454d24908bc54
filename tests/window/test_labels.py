"""The manual's labels are the interface's, which only a window can draw."""

import re

from support.reference import ROOT

# Labels in Blender's own interface, and in the engines'.
FOREIGN = {"File", "Import", "Add", "Edit", "Preferences", "Get Extensions", "Install from Disk"}
FOREIGN |= {"Scene", "Units", "Unit Scale", "Append", "Link", "Instance Collections"}
FOREIGN |= {"Library Override", "Lock Interface"}
FOREIGN |= {
    "Generate Colliders",
    "Combine Meshes",
    "Auto Generate Collision",
    "Import Mesh LODs",
    "Transform Vertex to Absolute",
    "Complex Collision Mesh",
}
FOREIGN |= {"Collision Complexity", "Use Complex Collision As Simple"}
FOREIGN |= {"Import Script", "Project Settings", "Input Map", "Suits Renderer"}
FOREIGN |= {"Lighting Mode", "Unitless"}
GODOT_NODES = {
    name
    for script in ROOT.glob("momentum_addon/**/*.gd")
    for name in re.findall(r"^class_name (\w+)", script.read_text("utf-8"), re.MULTILINE)
}
KEY = re.compile(r"((Ctrl|Alt|Shift)\+)?([A-Z]( [A-Z0-9.]+)*|F\d|Space|Esc|Tab|Enter)")


def test_labels_are_the_manuals_in_any_language_and_name_the_users_shortcuts(window):
    labels = set(
        window("""
            from support import labels
            items = bpy.context.window_manager.keyconfigs.user.keymaps['Curve'].keymap_items
            tilt = next(item for item in items if item.idname == 'transform.tilt')
            tilt.ctrl, tilt.type = False, 'F6'
            texts = labels.shown_texts()
            labels.labels_of(texts)
        """)
    )
    # A row names an item's section, unless the item has the same name.
    assert window("""
        stored, rows = bpy.context.object.momentum, []
        stored.sections[0].name = 'Tunnel'
        stored.repeats[0].section = 'Tunnel'
        for name in ('Lamp', 'Tunnel'):
            stored.repeats[0].name = name
            rows.append(labels.row_texts(bpy.types.MOMENTUM_UL_carried, stored.repeats[0]))
        rows
    """) == [["Tunnel"], []]
    for language in ("fr_FR", "es"):
        # These two come with Blender's own classes for importers and presets.
        assert window(f"labels.translated(texts, {language!r})") == ["File Path", "Name"]
    assert {"Feather", "G moves, F6 banks, Alt+S widens"} <= labels
    assert {"Coasting", "Drive from Point", "Scale to Full Size"} <= labels
    assert not {"Already driving", "Momentum Drive"} & labels  # in the source, but not labels
    manual = " ".join(
        page.read_text("utf-8") for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    )
    prose = re.sub(r"```.*?```|`.*?`", "", " ".join(manual.split()))
    bolds = prose.split("**")[1::2]
    assert all(bold == bold.strip() for bold in bolds), "A stray ** has swapped bold and plain"
    named = {
        label
        for bold in bolds
        for label in bold.removesuffix("...").split(" > ")
        if re.fullmatch(r"[A-Z]\w*(( \w+)* [A-Z]\w*)?", label) and not KEY.fullmatch(label)
    }
    assert "Check Track" in named
    unknown = ", ".join(sorted(named - labels - FOREIGN - GODOT_NODES))
    assert not unknown, unknown
