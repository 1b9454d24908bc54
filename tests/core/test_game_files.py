"""A game's files follow each export, but for those that the user has changed."""

import json
import os
import shutil
from hashlib import blake2b

import pytest

from momentum_addon.blender.export.disk import outputs, records
from momentum_addon.blender.export.game import own_games, settings
from momentum_addon.common.findings import MomentumError

SCENE = """[gd_scene format=3]

[ext_resource type="PackedScene" path="T.glb" id="model"]

[sub_resource type="BoxShape3D" id="box"]
size = Vector3(22.0, -0.0, 1234.5678)

[node name="T" type="Node3D"]
metadata/car = {"mass": 1.0, "name": "a\\n[node]"}

[node name="Shape" type="CollisionShape3D" parent="."]
position = Vector3(0.0, 10.0, 0.0)
shape = SubResource("box")
"""
SAVED_BY_GODOT = """[gd_scene load_steps=3 format=3 uid="uid://b1x"]

[ext_resource type="Resource" uid="uid://c2" path="res://level/T.glb" id="1_k3"]

[sub_resource type="BoxShape3D" id="BoxShape3D_q"]
size = Vector3(22, 0, 1234.5677)

[node name="T" type="Node3D" unique_id=7]
metadata/car = {
"name": "a
[node]",
"mass": 1.0
}

[node name="Shape" type="CollisionShape3D" parent="." unique_id=8]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 10, 0)
shape = SubResource("BoxShape3D_q")
"""


def texts(folder):
    files = (p for p in folder.rglob("*") if p.is_file() and p.parent.name != records.FOLDER)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def finished(tmp_path):
    def write(files):
        folder = tmp_path / "finished"
        shutil.rmtree(folder, ignore_errors=True)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder

    return write


@pytest.fixture
def addon(tmp_path):
    return tmp_path / "addons/momentum"


@pytest.fixture
def mirror(finished, addon):
    return lambda files, key="key": outputs.mirror(finished(files), addon, key).held


@pytest.fixture
def level(tmp_path):
    return tmp_path / "level"


@pytest.fixture
def publish(finished, level, tmp_path):
    def export(scene, document="{}", source="a.blend"):
        folder = finished({"T.tscn": scene, "T.track.json": document})
        return outputs.publish(folder, level, tmp_path / source, holds_changed=True)

    return export


def test_unchanged_files_are_updated_or_removed_and_changed_ones_stay(mirror, addon):
    mirror(dict.fromkeys(["same.gd", "changed.gd", "emptied.gd", "old/gone.gd", "left.gd"], "1\n"))
    mine = {"changed.gd": "mine", "emptied.gd": "", "left.gd": "mine", "weapon.gd": "mine"}
    mine |= {"new.gd": "mine", "same.gd.uid": "uid://a"}
    for name, text in (mine | {"old/gone.gd.uid": "uid://b"}).items():
        (addon / name).write_text(text)
    warnings = mirror(dict.fromkeys(["same.gd", "changed.gd", "emptied.gd", "new.gd"], "2\n"))
    assert texts(addon) == mine | {"same.gd": "2\n"}
    assert not (addon / "old").exists()
    named = [name for name in mine if any(f"{addon / name} " in text for text in warnings)]
    assert named == ["changed.gd", "emptied.gd", "left.gd", "new.gd"]


@pytest.mark.parametrize("undo", [lambda path: path.write_text("1\n"), lambda path: path.unlink()])
def test_a_change_is_kept_through_releases_until_it_is_undone(mirror, addon, undo):
    mirror({"a.gd": "1\n"})
    (addon / "a.gd").write_text("mine")
    assert mirror({"a.gd": "2\n"}) and mirror({"a.gd": "3\n"})
    assert texts(addon) == {"a.gd": "mine"}
    undo(addon / "a.gd")
    assert not outputs.mirrored(addon, "key")
    assert not mirror({"a.gd": "3\n"})
    assert texts(addon) == {"a.gd": "3\n"}


def test_gits_line_endings_and_godots_import_settings_are_no_change(mirror, addon):
    mirror({"a.gd": "1\n", "a.tscn": SCENE, "a.glb.import": "1"})
    for path in (addon / "a.gd", addon / "a.tscn", *addon.glob(".momentum/*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (addon / "a.glb.import").write_text("Godot's")
    assert len(outputs.mirrored(addon, "key")) == 3
    new = {"a.gd": "2\n", "a.tscn": SCENE.replace("22", "23"), "a.glb.import": "2"}
    assert not mirror(new)
    assert texts(addon) == new | {"a.glb.import": "Godot's"}


def test_without_its_record_only_files_that_differ_are_held(mirror, addon):
    mirror({"a.gd": "1", "b.gd": "1"})
    shutil.rmtree(addon / records.FOLDER)
    assert len(mirror({"a.gd": "1", "b.gd": "2"})) == 1
    mirror({"a.gd": "3", "b.gd": "3"})
    assert texts(addon) == {"a.gd": "3", "b.gd": "1"}


def test_the_addon_is_made_again_only_for_new_code_or_a_lost_file(mirror, addon):
    assert not outputs.mirrored(addon, "key")
    mirror({"a.gd": "1", "b.gd": "1"})
    assert outputs.mirrored(addon, "key") == [addon / "a.gd", addon / "b.gd"]
    assert not outputs.mirrored(addon, "another")
    (addon / "b.gd").unlink()
    assert not outputs.mirrored(addon, "key")


def test_a_scene_that_godot_saved_again_is_updated_and_keeps_its_id(publish, level):
    publish(SCENE)
    (level / "T.tscn").write_text(SAVED_BY_GODOT)
    published = publish(SCENE.replace("22", "23"))
    assert (published.held, published.renamed) == ([], [])
    expected = SCENE.replace("22", "23").replace("format=3", 'format=3 uid="uid://b1x"')
    assert texts(level)["T.tscn"] == expected
    assert not publish(SCENE).held


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1234.5677", "1234.568"),
        ("0, 10, 0)", "0, 11, 0)"),
        ('"mass": 1.0', '"mass": 2.0'),
        ("res://level/", "res://mine/"),
        ('name="Shape"', 'name="Mine"'),
        ("unique_id=8]", 'unique_id=8 groups=["mine"]]'),
        ("unique_id=8]", "unique_id=8]\nvisible = false"),
        ("unique_id=8]", "unique_id=8]\ncollision_mask = 0"),
        ("unique_id=8]", "unique_id=8]\n; a remark"),
        ('shape = SubResource("BoxShape3D_q")', ""),
        ('SubResource("BoxShape3D_q")', 'SubResource("BoxShape3D_q")\n\n[node name="Lamp"]'),
        ("}", ""),
    ],
)
def test_any_real_change_to_a_scene_stays_in_place(publish, level, old, new):
    publish(SCENE)
    mine = SAVED_BY_GODOT.replace(old, new)
    (level / "T.tscn").write_text(mine)
    (warning,) = publish(SCENE, "[]").held
    assert str(level / "T.tscn") in warning
    assert texts(level) == {"T.tscn": mine, "T.track.json": "[]"}


def test_a_scene_of_an_earlier_release_is_known_by_its_bytes(publish, level):
    publish(SCENE)
    (path,) = level.glob(".momentum/*")
    record = json.loads(path.read_text())
    record["files"]["T.tscn"] = blake2b(SCENE.encode(), digest_size=16).hexdigest()
    path.write_text(json.dumps({"files": record["files"], "trail": record["trail"]}))
    assert not publish(SCENE.replace("22", "23")).held
    assert "23" in texts(level)["T.tscn"]


def test_a_scene_is_known_by_its_bytes_if_a_later_release_reads_it_differently(
    publish, level, monkeypatch
):
    publish(SCENE)
    monkeypatch.setattr(records, "meaning", lambda text, folder: text.upper())
    assert not publish(SCENE.replace("22", "23")).held
    assert "23" in texts(level)["T.tscn"]


def test_a_level_without_a_record_is_neither_replaced_nor_mixed_with_the_new(publish, level):
    publish(SCENE)
    shutil.rmtree(level / records.FOLDER)
    before = texts(level)
    with pytest.raises(MomentumError, match=r"T\.track\.json and T\.tscn, which .* Delete or"):
        publish(SCENE.replace("22", "23"), "[]")
    assert texts(level) == before and not (level / records.FOLDER).exists()
    assert not publish(SCENE).held


MODEL = {"T.track.json": "{}", "T.glb": "1"}
FOR_GODOT = {
    "T.tscn": SCENE,
    "T.import.gd": "1",
    "T.glb.import": 'import_script/path="T.import.gd"',
}


@pytest.mark.parametrize("was_imported", [False, True])
def test_another_target_tells_of_deleted_scenes_and_breaks_no_import(finished, level, was_imported):
    def export(files):
        return outputs.publish(finished(files), level, level.parent / "a.blend")

    assert not export(MODEL | FOR_GODOT).warnings
    if was_imported:
        (level / "T.glb.import").write_text(f"[remap]\n{FOR_GODOT['T.glb.import']}")
    (warning,) = export(MODEL).warnings
    assert f"{level / 'T.tscn'} was deleted" in warning
    assert texts(level).keys() - MODEL.keys() == (
        {"T.glb.import", "T.import.gd"} if was_imported else set()
    )
    assert not export(MODEL).warnings
    assert export(MODEL | FOR_GODOT | {"T.import.gd": "2"})[1:] == ([], [], [])
    assert texts(level)["T.import.gd"] == "2"


def test_import_settings_without_the_script_are_told_of(finished, level):
    level.mkdir()
    (level / "T.glb.import").write_text('import_script/path=""')
    (warning,) = outputs.publish(finished(MODEL | FOR_GODOT), level, level / "a.blend").warnings
    assert "set Import Script to T.import.gd" in warning


def test_the_untouched_level_of_a_lost_file_makes_way(publish, level):
    publish(SCENE, source="lost/a.blend")
    published = publish(SCENE, "[]")
    assert (len(published.renamed), published.held) == (1, [])
    assert texts(level) == {"T.tscn": SCENE, "T.track.json": "[]", "T.track.json.kept1": "{}"}


@pytest.mark.parametrize(
    ("name", "added", "is_kept"),
    [
        (".godot/cache", "Godot's", False),
        ("addons/momentum/a.gd.uid", "uid://a", False),
        ("project.godot", "; Godot's\nconfig/features=PackedStringArray()", False),
        ("project.godot", "[autoload]", True),
        ("addons/momentum/a.gd", "mine", True),
        ("weapon.gd", "mine", True),
        ("../notes", "mine", True),
    ],
)
def test_old_games_make_room_unless_they_were_worked_in(finished, tmp_path, name, added, is_kept):
    (games := tmp_path / "games").mkdir()
    roots = []
    for number in range(own_games.MOST_GAMES + 2):
        roots.append(root := own_games.root_for(tmp_path / f"{number}.blend", games))
        outputs.mirror(finished({"a.gd": "1"}), root / "addons/momentum", "key")
        (root / settings.FILE).write_text(settings.new_text(root))
        if number == 0:
            (root / name).parent.mkdir(exist_ok=True)
            with (root / name).open("a") as file:
                file.write(added)
        os.utime(root.parent, (number, number))
    assert [root.exists() for root in roots] == [is_kept, False, *[True] * own_games.MOST_GAMES]
