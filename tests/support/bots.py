"""Bots inside Blender, and the laps that they drive."""

import bpy
import numpy as np

from support.scene import addon, main_ribbon


def bot_for(racer, skill=1.0):
    """A function that gives its inputs for each step."""
    addon("common.work").to_the_end(addon("course.strategy").bake_plans(racer.course))
    return addon("sim.drivers.kinds").make_bot(racer, racer.course.plans.plan(skill), []).decide


def keys_of(curve):
    inputs = addon("blender.course.inputs").read_inputs(bpy.context.scene, curve)
    return addon("blender.course.keys").lap_keys(bpy.context.scene, inputs)


def best_of(curve):
    return addon("blender.drive.laps.records").best_lap(curve, keys_of(curve))


def outdated_by(curve):
    """What the panel says has changed since the best lap, or None."""
    records = addon("blender.drive.laps.records")
    differences = records.differences_of(bpy.context.scene, curve)
    return ", ".join(differences[records.nearest(curve, differences)]) or None


def driven(curve, laps=1, skill=1.0):
    """A free drive with a bot at the player's controls: the race, and its laps."""
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    races = addon("replay.recording")
    race = races.RecordedRace(course, races.Setup())
    playback = addon("replay.playback").Playback(race, [bot_for(race.racers[0], skill)])
    while len(playback.laps) < laps:
        playback.advance(0.25)
        assert race.time < 120 * laps
    return race, playback.laps


def enter_lap(curve, seconds, name="Player"):
    """A lap that nobody drove, with equal sectors and a ghost that stands at the first row."""
    main, ghosts = main_ribbon(curve), addon("replay.ghosts")
    inputs = addon("blender.course.inputs").read_inputs(bpy.context.scene, curve)
    splits = np.linspace(0, seconds, len(inputs.markers.checkpoints) + 2)[1:]
    pose = [*main.position[0], *main.forward[0], *main.up[0]]
    ghost = ghosts.Ghost(np.tile(pose, (round(20 * seconds) + 1, 1)))
    lap = ghosts.LapRecord(tuple(splits), ghost)
    return addon("blender.drive.laps.records").enter(curve, lap, keys_of(curve), name)
