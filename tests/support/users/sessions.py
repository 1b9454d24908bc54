"""The random user drives, reopens the file and switches the extension off."""

import re
from typing import NamedTuple

import addon_utils
import bpy
from bpy import ops

from support import audit, scene
from support.bots import bot_for
from support.refusals import cannot_be_built
from support.scene import PACKAGE, addon
from support.users.audited import AuditedUser


class Key(NamedTuple):
    type: str
    value: str = "PRESS"
    is_repeat: bool = False


def driving():
    return addon("blender.drive.session").Session.current


def _raise(error):
    raise error


class SessionUser(AuditedUser):
    def reopen(self):
        before = audit.belongings()
        self._save()
        self._open()
        yield
        audit.assert_kept(before)

    def _save(self):
        audit.excuse(obj for obj in bpy.data.objects if not obj.users)  # which are not saved
        audit.note_copies(bpy.context.scene.objects)  # a deleted curve's road is saved as meshes
        ops.wm.save_as_mainfile(filepath=self.file)

    def _open(self):
        ops.wm.open_mainfile(filepath=self.file, load_ui=False)
        if bpy.app.background:
            ops.ed.undo_push()  # which starts the undo history there

    def disable_and_enable(self):
        before = audit.belongings()
        yield from self._switch_off_and_on()
        audit.assert_kept(before)

    def _switch_off_and_on(self):
        addon_utils.disable(PACKAGE, handle_error=_raise)
        yield
        addon_utils.enable(PACKAGE, handle_error=_raise)

    def drive(self):
        curve = yield from self._take(self.pick(["OBJECT", "OBJECT", "EDIT"]))
        mode = self.pick(["DRIVE", "DRIVE", "DRIVE", "RACE", "WATCH", "WALK"])
        ending = self.pick(["leave", "leave", "leave", "undo", "open", "disable"])
        if not (addon("blender.sync.steps").can_create() or cannot_be_built(curve)):
            before = audit.belongings()
            addon("blender.drive.setups").update_road(curve)  # what the drive would first finish
            audit.assert_kept(before)
        if ending == "open":
            self._save()
        before, census = audit.belongings(), scene.census()
        own_record = rf"^{re.escape(curve.name)}\.record"
        if not self.tally.attempt("momentum.drive", lambda: self.start_drive(curve, mode)):
            return
        self._note(f"drive, then {ending}", mode)
        yield from self._race(driving(), mode)
        if ending == "leave":
            yield from self.leave_drive()
        elif ending == "undo" and ops.ed.undo.poll():
            ops.ed.undo()
            before = census = None
        elif ending == "open":
            self._open()
            census = None
        else:
            yield from self._switch_off_and_on()
            self._all_in_undo = False  # a new record has had no step
        assert not driving()
        assert census in (None, scene.census()), "The drive left something behind"
        audit.assert_kept(before or {}, but=own_record)
        yield

    def _race(self, session, mode):
        """The race is paused and moved on from here, so that the clock decides nothing."""
        session.handle(Key("P"))
        race = session.race
        if mode in ("DRIVE", "RACE"):
            session.playback._drivers[0] = bot_for(race.racers[0], self.pick([0.7, 0.85, 1.0]))
        for _ in range(self.pick([1, 8]) if mode == "DRIVE" else 1):
            for _ in range(8):
                session.playback.advance(0.5)
            session.handle(Key(self.pick(["F1", "TAB", "W"])))
            session.handle(Key("TIMER", "NOTHING"))
            if session.laps.ghosts:
                self._note("ghost")
            if session.stored_a_record:
                self._note("record")
                break
        if race.world:
            self._note("props")
        yield
