"""Writes the scene that races a track: its level, its look, the racers, sound and signs."""

from pathlib import Path

from mathutils import Color

from ....common.json_values import y_up
from ....sim.race.race import DEFAULT_LAPS, DEFAULT_SKILL, GRID_SIZE
from ...drive.sign_objects import COLORS, quads_of
from ..level import Level
from ..writers.tscn import SceneFile, value

# Godot's editor drops a property that has its default, so a scene must not be written with one.
DEFAULTS = {"laps": DEFAULT_LAPS, "bots": 0, "skill": DEFAULT_SKILL}
TRIANGLES = [0, 2, 1, 0, 3, 2]  # of a quad; Godot's fronts run clockwise


def write(level: Level, folder: Path, stem: str) -> None:
    scene = SceneFile()
    scene.root(stem, "Node3D", _script(scene, "game/play.gd"))
    scene.instance("Level", f"{stem}.tscn")
    scene.instance("Look", f"{stem}.look.tscn")
    race = _script(scene, "race.gd") | {
        "level": 'NodePath("../Level")',
        "track": scene.external("JSON", f"{stem}.track.json"),
    }
    players, bots = level.race.players, min(level.race.bots, GRID_SIZE - level.race.players)
    chosen = {"laps": level.race.laps, "bots": bots, "skill": round(level.race.skill, 4)}
    race |= {name: str(own) for name, own in chosen.items() if own != DEFAULTS[name]}
    scene.node("Race", "Node", race, _node_reference("level"))
    scene.node("Race/Player", "Node3D", _script(scene, "racer.gd"))
    if players > 1:
        scene.node("Race/Player2", "Node3D", _script(scene, "racer.gd") | {"player": "2"})
    if level.props:
        props = _script(scene, "props/props.gd") | {"race": 'NodePath("../Race")'}
        scene.node("Props", "Node", props, _node_reference("race"))
    sound = _script(scene, "sound/sound.gd") | {"race": 'NodePath("../Race")'}
    scene.node("Sound", "Node", sound, _node_reference("race"))
    _add_signs(scene, level)
    scene.write(folder / f"{stem}.play.tscn")


def _add_signs(scene: SceneFile, level: Level) -> None:
    scene.node("Signs", "Node3D", {"position": value("Vector3", y_up(level.origin))})
    for kind, quads in sorted(quads_of(level.course).items(), key=lambda item: item[0].name):
        signs = _script(scene, "signs.gd") | {
            "corners": value("PackedVector3Array", y_up(quads[:, TRIANGLES].reshape(-1, 3)), 3),
            "color": value("Color", (*Color(COLORS[kind]).from_scene_linear_to_srgb(), 1.0)),
        }
        scene.node(f"Signs/{kind.name.title().replace('_', '')}", "MeshInstance3D", signs)


def _script(scene: SceneFile, name: str) -> dict[str, str]:
    return {"script": scene.external("Script", f"res://addons/momentum/{name}")}


def _node_reference(name: str) -> str:
    """The header attribute that Godot needs to turn a property's path into a node."""
    return f'node_paths=PackedStringArray("{name}")'
