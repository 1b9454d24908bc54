"""Run in Blender, with a folder. `save` makes two tracks and saves laps of one as files, and
`load` races the lap that Godot saved there."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

sys.path.insert(0, str(Path(__file__).parents[2]))
from support import levels, scene
from support.bots import bot_for, driven, keys_of
from support.scene import addon

job, folder, friend = sys.argv[-3], Path(sys.argv[-2]), sys.argv[-1]
LOOP = [(110, 0, 0), (20, 75, 4), (-95, 10, 0), (-10, -70, 2)]
HOOKED = (1.0, 1.5)  # s into a race


def playback_of(curve, skill):
    """A free drive in which a bot has the player's controls, and holds the hook for a moment."""
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races = addon("replay.recording")
    race = races.RecordedRace(course, races.Setup())
    bot = bot_for(race.racers[0], skill)

    def decide():
        return bot()._replace(hook=HOOKED[0] < race.time < HOOKED[1])

    return addon("replay.playback").Playback(race, [decide])


def save_lap(curve, lap, name, file):
    addon("blender.drive.laps.records").enter(curve, lap, keys_of(curve), name)
    number = len(addon("blender.drive.laps.records").laps_of(curve)) - 1
    assert bpy.ops.momentum.save_lap(filepath=str(folder / file), lap=number) == {"FINISHED"}


def move(curve, place, degrees):
    motion = Matrix.Translation(place) @ Matrix.Rotation(np.radians(degrees), 4, "Z")
    for obj in (curve, bpy.data.objects["Rock"]):
        obj.matrix_basis = motion @ obj.matrix_basis
    bpy.context.view_layer.update()
    scene.run_timers()


def save():
    bpy.ops.wm.read_homefile(use_empty=True)
    scene.make_track(scene.point_curve([(-9000, y, 5) for y in (0, 100, 200)])).name = "Dash"
    curve = scene.make_track(scene.point_curve(LOOP, "BEZIER", closed=True))
    curve.name, curve.momentum.checkpoint_spacing = "Draft", 200
    bpy.context.scene.cursor.location = (70, 55, 18)
    bpy.ops.momentum.add_anchor()
    bpy.ops.mesh.primitive_cube_add(size=9, location=(5, 3, 0))
    bpy.context.object.name = "Rock"
    bpy.context.scene.momentum.scenery = bpy.data.collections.new("Scenery")
    bpy.context.scene.momentum.scenery.objects.link(bpy.context.object)
    scene.activate(curve)
    playback = playback_of(curve, 0.7)
    while not playback.laps:
        playback.advance(0.25)
    save_lap(curve, playback.laps[0], friend, "friend.mlap")
    for skill in (0.5, 0.6):
        save_lap(curve, driven(curve, 1, skill)[1][0], f"Skill {skill}", f"skill-{skill}.mlap")
    # None of this makes it another track.
    curve.name = "Loop"
    move(curve, (800, -450, 60), 40)
    levels.save(folder / "cup.blend")
    bpy.context.scene.momentum.car.handling = "ARCADE"
    save_lap(curve, driven(curve)[1][0], "Arcade", "arcade.mlap")


def load():
    bpy.ops.wm.open_mainfile(filepath=str(folder / "cup.blend"))
    curve = bpy.data.objects["Loop"]
    move(curve, (-300, 200, -20), 100)
    scene.activate(bpy.data.objects["Dash"])
    assert bpy.ops.momentum.load_lap(filepath=str(folder / "godot.mlap")) == {"FINISHED"}
    playback = playback_of(curve, 0.5)  # slower than the ghost
    keeper = addon("blender.drive.laps.keeper").LapKeeper(curve, keys_of(curve), True, True)
    keeper.start(playback)
    seen = []
    while not playback.laps:
        playback.advance(0.1)
        keeper.move_ghosts()
        seen += keeper.ghosts
    main = scene.main_ribbon(curve)
    answer = {
        "names": sorted({ghost.name for ghost in seen}),
        "time": keeper.targets.chosen[0].lap.time,
        "positions": [ghost.state.pose.position for ghost in seen],
        "ropes": [ghost.state.anchor for ghost in seen if ghost.state.anchor],
        "anchors": playback.race.course.markers.anchors,
        "road": {"position": main.position.tolist(), "up": main.up.tolist()},
    }
    (folder / "blender.json").write_text(json.dumps(answer))


{"save": save, "load": load}[job]()
