"""Each driver has a lap of their own, any three are raced, and a lap travels as a file."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from mathutils import Matrix, Vector

from support import scene
from support.bots import best_of, bot_for, enter_lap, keys_of
from support.random_user import BackgroundUser
from support.scene import PACKAGE, addon, make_track, point_curve
from support.users.sessions import Key

RING = [(60 * np.cos(a), 45 * np.sin(a), 0) for a in np.linspace(0, 2 * np.pi, 8, endpoint=False)]
STORED = Path(__file__).with_name("stored")
ops = bpy.ops.momentum


def make_ring(name="Ring", size=1.0):
    curve = make_track(point_curve(np.multiply(RING, size), "BEZIER", closed=True))
    curve.name = name
    return curve


@pytest.fixture
def ring():
    return make_ring()


@pytest.fixture
def preferences():
    addons = bpy.context.preferences.addons
    was_there = PACKAGE in addons
    if not was_there:
        addons.new().module = PACKAGE
    yield (stored := addons[PACKAGE].preferences)
    for name in ("player_name", "second_player_name"):
        stored.property_unset(name)
    if not was_there:
        addons.remove(addons[PACKAGE])


def records():
    return addon("blender.drive.laps.records")


def listed(curve):
    """The rows of the panel's table."""
    scene.run_timers()
    differences = records().differences_of(bpy.context.scene, curve)
    rows = addon("blender.drive.laps.table").rows_of(curve, differences)
    return [(row.lap.driver, row.time, row.gap, *row.differences) for row in rows]


def raced(curve):
    return [lap.driver for lap in records().laps_of(curve) if lap.is_raced]


def friends_file(curve, folder, name, seconds):
    """A file of a lap on this track, which keeps nothing of it."""
    path, number = folder / f"{seconds}.mlap", len(records().laps_of(curve))
    scene.activate(curve)
    enter_lap(curve, seconds, "Sender")
    records().laps_of(curve)[number].driver = name
    ops.save_lap(filepath=str(path), lap=number)
    ops.clear_record(lap=number)
    return str(path)


def test_each_name_keeps_its_best_lap_and_the_table_puts_todays_in_order(ring):
    bpy.context.scene.momentum.car.mass += 1
    enter_lap(ring, 3, "Player")
    bpy.context.scene.momentum.car.mass -= 1
    for seconds, name in ((6, "Player"), (5.5, "Friend"), (7, "Friend"), (5.75, "Player")):
        enter_lap(ring, seconds, name)
    ring.momentum.record.laps[1].driver = "Monday"
    enter_lap(ring, 8, "Player")
    assert listed(ring) == [
        ("Friend", "0:05.50", ""),
        ("Monday", "0:05.75", "+0.25"),
        ("Player", "0:08.00", "+2.50"),
        ("Player", "0:03.00", "", "car"),
    ]
    assert best_of(ring).lap.time == 5.5


def test_a_fourth_lap_that_is_chosen_takes_the_place_of_the_first(ring):
    for name in "ABCD":
        enter_lap(ring, 5, name)
    laps = records().laps_of(ring)
    for number in (1, 0, 2, 3):
        laps[number].is_raced = True
    assert raced(ring) == ["A", "C", "D"]
    ops.clear_record(lap=2)
    records().laps_of(ring)[1].is_raced = True
    records().laps_of(ring)[2].is_raced = False
    assert raced(ring) == ["A", "B"]


def test_a_friends_lap_is_raced_and_never_takes_the_place_of_yours(ring, tmp_path):
    fast, slow = (friends_file(ring, tmp_path, "Player", seconds) for seconds in (4, 9))
    bpy.context.scene.momentum.race.show_ghost = False
    ops.load_lap(filepath=fast)
    assert (best_of(ring), bpy.context.scene.momentum.race.show_ghost) == (None, True)
    ops.clear_record()
    enter_lap(ring, 6, "Player")
    ops.load_lap(filepath=slow)
    enter_lap(ring, 5, "Player")
    assert [time for _, time, _ in listed(ring)] == ["0:04.00", "0:05.00", "0:09.00"]
    assert [lap.is_raced for lap in records().laps_of(ring)] == [True, False, True]
    assert best_of(ring).lap.time == 5


def test_a_file_adds_its_lap_once_even_if_that_is_renamed_or_is_your_own(ring, tmp_path):
    path = friends_file(ring, tmp_path, "Friend", 4.123456)
    enter_lap(ring, 5.654321, "Player")
    ops.save_lap(filepath=str(tmp_path / "own"))
    ops.load_lap(filepath=path)
    ring.momentum.record.laps[1].driver = "Rival"
    ring.momentum.record.laps[1].is_raced = False
    files = [{"name": name} for name in (Path(path).name, "own.mlap", Path(path).name)]
    assert ops.load_lap(directory=str(tmp_path), files=files) == {"FINISHED"}
    assert raced(ring) == ["Player", "Rival"]
    assert len(listed(ring)) == 2


def test_a_file_finds_its_track_wherever_that_stands_and_whichever_is_active(ring, tmp_path):
    path = friends_file(ring, tmp_path, "Friend", 4)
    ring.matrix_basis = Matrix.Translation((3000, -200, 40)) @ Matrix.Rotation(1.0, 4, "Z")
    other = make_ring("Other", 1.2)
    ops.load_lap(filepath=path)
    assert (listed(ring), listed(other)) == ([("Friend", "0:04.00", "")], [])
    pose = records().read_lap(ring, keys_of(ring), 0).lap.ghost.state(0.0).pose
    main = scene.main_ribbon(ring)
    assert pose.position == pytest.approx(main.position[0], abs=0.005)
    assert pose.forward == pytest.approx(main.forward[0], abs=0.005)


def test_a_file_that_does_not_suit_says_why_and_changes_nothing(ring, tmp_path, monkeypatch):
    path, settings = friends_file(ring, tmp_path, "Friend", 4), bpy.context.scene.momentum
    other = make_ring("Other", 1.2)
    settings.race.show_ghost = False

    def assert_refused(words, file=path):
        with pytest.raises(RuntimeError, match=words):
            ops.load_lap(filepath=file)
        assert not (settings.race.show_ghost or other.momentum.record.laps)

    settings.car.mass += 1
    assert_refused(r"4.mlap: .* another car \(a different mass\)$")
    settings.car.mass -= 1
    with monkeypatch.context() as patch:
        patch.setattr(addon("blender.course.keys"), "RULES_VERSION", 99)
        assert_refused("other rules")
    (tmp_path / "cut.mlap").write_bytes(Path(path).read_bytes()[:400])
    assert_refused("cut.mlap: The lap file is damaged", str(tmp_path / "cut.mlap"))
    assert_refused("does not exist", str(tmp_path / "gone.mlap"))
    assert not ring.momentum.record.laps
    files = [{"name": name} for name in ("cut.mlap", "4.mlap")]
    ops.load_lap(directory=str(tmp_path), files=files)
    assert raced(ring) == ["Friend"]

    settings.race.show_ghost = False
    ring.data.splines.clear()
    assert_refused('The track "Ring" cannot be driven')
    bpy.data.objects.remove(ring)
    assert_refused('another track, "Ring"')
    scene.activate(other)
    ops.remove_track()
    assert_refused('"Ring", and the scene has no track')


def test_a_linked_track_gives_its_laps_and_takes_none(ring, tmp_path):
    path = friends_file(ring, tmp_path, "Friend", 4)
    enter_lap(ring, 5, "Player")
    scene.run_timers()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (source, target):
        target.scenes = source.scenes
    bpy.context.window.scene = target.scenes[0]
    ops.save_lap(filepath=str(tmp_path / "linked.mlap"))
    assert addon("replay.lap_files").load_lap(tmp_path / "linked.mlap").lap.time == 5
    with pytest.raises(RuntimeError, match="linked from another file"):
        ops.load_lap(filepath=path)
    assert len(bpy.data.objects["Ring"].momentum.record.laps) == 1


def test_saving_takes_the_selected_lap_and_replaces_a_file_only_when_told_to(ring, tmp_path):
    path, load = tmp_path / "lap.mlap", addon("replay.lap_files").load_lap
    for seconds, name in ((4, "Player"), (5, "Friend")):
        enter_lap(ring, seconds, name)
    ops.save_lap(filepath=str(path))
    ring.momentum.record.active_lap = 1
    with pytest.raises(RuntimeError, match="exists"):
        ops.save_lap(filepath=str(path.with_suffix("")))
    assert load(path).lap.name == "Player"
    ops.save_lap(filepath=str(path), overwrite=True)
    assert load(path).lap.name == "Friend"
    with pytest.raises(RuntimeError, match="Cannot write"):
        ops.save_lap(filepath=str(tmp_path / "gone" / "lap.mlap"))
    bpy.context.scene.momentum.car.mass += 1
    with pytest.raises(RuntimeError, match=r"out of date \(different car\)"):
        ops.save_lap(filepath=str(tmp_path / "old.mlap"))
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("typed", "shown", "in_file_name"),
    [
        ("../../x\n\u202ey", "../../x y", "x-y"),
        ("%s {0} \\ <b>", "%s {0} \\ <b>", "s-0-b"),
        ("𠮷" * 40, "𠮷" * 24, "𠮷" * 24),
        (" \t", "Player", "Player"),
    ],
)
def test_a_name_stays_text(ring, tmp_path, preferences, typed, shown, in_file_name):
    ring.name = "../C:\\ring"
    ops.load_lap(filepath=friends_file(ring, tmp_path, typed, 4))
    assert listed(ring) == [(shown, "0:04.00", "")]
    lap = addon("blender.drive.laps.sharing").LapToSave(bpy.context.scene, ring, 0)
    assert lap.file_name == f"C-ring-{in_file_name}-4.00.mlap"
    preferences.player_name, before = typed, scene.census()
    session = BackgroundUser.start_drive(ring, "DRIVE")
    assert (session.race.racers[0].name, session.laps.ghosts[0].name) == (shown, shown)
    assert all(obj.name.isprintable() for obj in bpy.data.objects)
    session.close()
    assert scene.census() == before


def test_undo_takes_back_a_load_and_a_new_name_but_never_a_driven_lap(ring, tmp_path):
    def after(operator):
        operator()
        return [lap.driver for lap in records().laps_of(bpy.data.objects["Ring"])]

    path = friends_file(ring, tmp_path, "Friend", 4)
    bpy.ops.ed.undo_push()
    enter_lap(ring, 5, "Player")
    enter_lap(ring, 6, "Player 2")
    bpy.ops.ed.undo_push()
    ring.momentum.record.laps[0].driver = "Monday"
    bpy.ops.ed.undo_push()
    ops.load_lap("EXEC_DEFAULT", True, filepath=path)
    renamed, driven = ["Monday", "Player 2"], ["Player", "Player 2"]
    assert [after(bpy.ops.ed.undo) for _ in range(3)] == [renamed, driven, driven]
    assert [after(bpy.ops.ed.redo) for _ in range(3)] == [driven, renamed, [*renamed, "Friend"]]


def test_a_bake_takes_your_best_lap_or_the_selected_one(ring, tmp_path):
    ops.load_lap(filepath=friends_file(ring, tmp_path, "Friend", 4))
    enter_lap(ring, 5, "Player")
    ring.momentum.record.active_lap = 0
    take = addon("blender.drive.laps.table").lap_to_bake
    taken = [take(bpy.context.scene, ring, selected) for selected in (False, True)]
    assert [(name, ghost.duration) for name, ghost in taken] == [("Best Lap", 5), ("Friend", 4)]


def test_two_players_race_three_ghosts_and_each_gets_gaps_results_and_a_lap(ring, preferences):
    preferences.player_name = preferences.second_player_name = "Same"
    for seconds, name in ((30, "Same"), (2, "A"), (20, "B"), (25, "Unchosen")):
        enter_lap(ring, seconds, name)
    for lap in records().laps_of(ring)[:3]:
        lap.is_raced = True
    settings = bpy.context.scene.momentum.race
    settings.two_players, settings.bots, settings.laps = True, 1, 1
    session = BackgroundUser.start_drive(ring, "RACE")
    assert [ghost.name for ghost in session.laps.ghosts] == ["Same", "A", "B"]
    bodies = [obj for obj in bpy.data.objects if obj.name.startswith("Ghost Body")]
    assert len({obj.active_material.diffuse_color[:] for obj in bodies}) == 3
    session.handle(Key("P"))
    players, gaps = session.race.racers[:2], [{}, {}]
    session.playback._drivers[:] = map(bot_for, players, (0.6, 1.0))
    while not session.race.is_over:
        session.playback.advance(0.25)
        session.handle(Key("TIMER", "NOTHING"))
        for racer, status, seen in zip(players, session._statuses, gaps, strict=True):
            assert bool(status.results) == bool(racer.finish_time)
            *rows, sector = status.times
            if sector.words.startswith("Sector"):
                seen[sector.words] = [float(row.gap) for row in rows[-3:]]
    session.close()
    for racer, seen in zip(players, gaps, strict=True):
        splits = np.array(racer.timing.lap_splits[0])[:, None]
        shares = np.linspace(0, 1, len(splits) + 1)[1:, None]
        wanted = splits - shares * [30, 2, 20]
        assert list(seen.values())[: len(splits)] == pytest.approx(wanted, abs=0.011)
    kept = {lap.driver: records().time_of(lap) for lap in records().laps_of(ring)}
    times = [racer.lap_times[0] for racer in players]
    assert [kept["Same"], kept["Player 2"]] == pytest.approx(times, abs=1e-4)


def test_a_new_best_lap_is_compared_with_the_one_that_it_beat_and_is_then_the_ghost(ring):
    enter_lap(ring, 30, "Player")
    session = BackgroundUser.start_drive(ring, "DRIVE")
    session.handle(Key("P"))
    racer = session.race.racers[0]
    session.playback._drivers[0] = bot_for(racer)
    while not session.stored_a_record:
        session.playback.advance(0.25)
        session.handle(Key("TIMER", "NOTHING"))
    session.close()
    assert float(session._statuses[0].times[-1].gap) == pytest.approx(
        racer.lap_times[0] - 30, abs=0.011
    )
    assert session.laps.ghosts[0].state.velocity != (0, 0, 0)


def test_a_ghost_in_a_drive_has_its_rope_on_the_anchor(ring):
    ring.location, ghosts = (30, 0, 7), addon("replay.ghosts")
    scene.run_timers()
    poses, actions = [(60, 0, 1, 0, 1, 0, 0, 0, 1)] * 3, [(1, 1, 5, 6, 20)] * 3
    lap = ghosts.LapRecord((0.1,), ghosts.Ghost(np.array(poses, float), np.array(actions, float)))
    records().enter(ring, lap, keys_of(ring))
    session = BackgroundUser.start_drive(ring, "DRIVE")
    bpy.context.view_layer.update()
    ends = [bpy.data.objects["Ghost Rope"].matrix_world @ Vector((0, y, 0)) for y in (0, 1)]
    session.close()
    assert np.array(ends) == pytest.approx(np.array([(90, 0, 8), (35, 6, 27)]), abs=0.01)


def test_the_lap_of_the_first_release_can_be_named_and_raced():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "worked-on.blend"))
    curve = scene.activate(bpy.data.objects["Stored"])
    enter_lap(curve, 5, "Player")
    curve.momentum.record.driver, curve.momentum.record.is_raced = "Early", True
    (kept,) = addon("blender.drive.laps.table").chosen_laps(curve, keys_of(curve))
    assert (kept.name, kept.differences) == ("Early", ("rules",))
    assert kept.lap.ghost.state(1.0).anchor is None
