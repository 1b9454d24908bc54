"""The manual's labels are the interface's, which only a window can draw."""

import re

from support.reference import ROOT

# Labels in Blender's own interface, and in the engines'.
FOREIGN = {"File", "Import", "Add", "Edit", "Preferences", "Get Extensions", "Install from Disk"}
FOREIGN |= {"Scene", "Units", "Unit Scale", "Append", "Link", "Instance Collections"}
FOREIGN |= {"Library Override", "Lock Interface"}
FOREIGN |= {"Generate Colliders", "Combine Meshes", "Complex Collision Mesh"}
FOREIGN |= {"Collision Complexity", "Use Complex Collision As Simple"}
KEY = re.compile(r"((Ctrl|Alt|Shift)\+)?([A-Z]( [A-Z0-9.]+)*|F\d|Space|Esc|Tab|Enter)")


def test_labels_in_bold_are_in_the_interface(window):
    labels = set(window("from support.labels import shown_labels\nshown_labels()"))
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
    unknown = ", ".join(sorted(named - labels - FOREIGN))
    assert not unknown, unknown
