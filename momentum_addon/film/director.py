"""Chooses each shot from what the car is about to do: exactly in a bake, and roughly when live."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from math import inf
from typing import NamedTuple

from ..sim.base.vec import clamp
from .cameras import FilmCamera, Trackside
from .sight import IsBlocked, Lookout
from .styles import CHASE, ONBOARD, ONBOARD_REAR, STYLES, Passage, ShotStyle
from .subject import Highlight, Subject

HORIZON = 8.0  # s that a director looks ahead
SHORTEST, LONGEST = 1.6, 5.0  # s, of a shot
USUAL = (3.2, 2.6, 3.6, 2.9)  # s of ordinary shots, used in turn
ENOUGH = 1.9  # s after which a shot may end early, if its camera loses the car
LEAD, TAIL = 1.0, 0.9  # s of a shot before and after its highlight
RUN_IN = 0.7  # s more of a shot before the finish
BRIEFEST_STUNT = 0.3  # s; a shorter flight is a bump
STANDING = 0.02  # of top speed
MEMORY = 8  # shots, within which a style that has been used is less likely to be again
LOOKS_A_SECOND = 24  # at most, in a bake


class Take(NamedTuple):
    """One shot of a film."""

    camera: FilmCamera
    first: Subject
    last: Subject
    highlight: Highlight


class Cue(NamedTuple):
    """A highlight, and the times between which it happens."""

    highlight: Highlight
    start: float
    stop: float


class Director:
    def __init__(self, is_blocked: IsBlocked, size: float = 1.0, patience: float = inf) -> None:
        """Starts a film.

        `size` is the vehicle's, as a share of the built-in car's. After `patience` looks through
        cameras for one shot, the director takes the best so far.
        """
        self.is_blocked, self._size, self._patience = is_blocked, size, patience
        self._used: list[ShotStyle] = []  # the latest first
        self._count = 0

    def choose(self, future: Sequence[Subject], is_whole: bool = False) -> Take:
        """Chooses the shot that begins at the first of these moments. `is_whole` says that a cut
        must follow the last, as at a respawn or the end of the film."""
        cues = _cues(future, is_opening=not self._count)
        cue, end = self._plan(future[0].time, cues)
        if is_whole and future[-1].time < end + SHORTEST:
            end = future[-1].time
        action = [moment for moment in future if moment.time <= end]
        peak_time = (cue.start + cue.stop) / 2 if cue else action[0].time * 0.35 + end * 0.65
        if cue and cue.highlight is Highlight.FINISH:
            peak_time = cue.stop
        peak = min(action, key=lambda moment: abs(moment.time - peak_time))
        highlight = cue.highlight if cue else Highlight.NONE
        coming = [each for each in cues if 0 < each.start - end < LEAD + SHORTEST]
        outranking = max((each.highlight for each in coming), default=Highlight.NONE)
        styles = self._ranked(highlight, outranking if outranking > highlight else None)
        enough = max(future[0].time + ENOUGH, peak.time + TAIL / 3 if cue else -inf)
        latest = future[-1].time - SHORTEST if is_whole else inf
        passage = Passage(action, peak, self._size)
        style, camera, last = self._try_cameras(styles, passage, (enough, latest))
        self._used, self._count = [style, *self._used][:MEMORY], self._count + 1
        is_shown = cue and last.time >= cue.start
        return Take(camera, future[0], last, highlight if is_shown else Highlight.NONE)

    def _plan(self, now: float, cues: list[Cue]) -> tuple[Cue | None, float]:
        """Returns the highlight that the next shot is for, and when that shot should end."""
        due = [cue for cue in cues if cue.start < now + SHORTEST + LEAD]
        cue = max(due, key=lambda each: each.highlight, default=None)
        end = now + USUAL[self._count % len(USUAL)]
        if cue:
            end = clamp(cue.stop + TAIL, now + min(USUAL), now + LONGEST)
        for later in cues[len(due) :]:
            is_next = later.start - LEAD < min(end + SHORTEST, now + LONGEST)
            if is_next and (not cue or later.highlight > cue.highlight):
                return cue, later.start - LEAD
        return cue, end

    def _ranked(self, highlight: Highlight, coming: Highlight | None) -> list[ShotStyle]:
        """Returns the styles to try, in order, without those of the last shot's kind of camera."""
        suited = STYLES[highlight]
        styles = [*suited, *(style for style in STYLES[Highlight.NONE] if style not in suited)]
        kinds = [style.kind for style in self._used]
        saved = STYLES[coming][0].kind if coming else None

        def rank(style: ShotStyle) -> float:
            staleness = MEMORY - self._used.index(style) if style in self._used else 0
            if highlight >= Highlight.LOOP:
                staleness //= 4
            is_missed = 3 * (style.kind not in kinds[: 2 if style.kind == Trackside.kind else 4])
            if style.kind == Trackside.kind:  # it stands somewhere new each time
                staleness //= 2
            return styles.index(style) + staleness - is_missed + 2 * MEMORY * (style.kind == saved)

        return sorted((style for style in styles if style.kind not in kinds[:1]), key=rank)

    def _try_cameras(
        self, styles: list[ShotStyle], passage: Passage, early_end: tuple[float, float]
    ) -> tuple[ShotStyle, FilmCamera, Subject]:
        """Finds the first camera that sees the whole passage, or loses the car between the times
        of `early_end`; or else the one that sees most."""
        action, looks = passage.action, 0
        best: tuple[ShotStyle, FilmCamera, Subject] | None = None
        # The cameras that stay with the car are the surest, so they are tried whatever it costs.
        for style in styles:
            for camera in style.cameras(passage):
                if looks > self._patience and style not in (CHASE, ONBOARD):
                    break
                lookout = Lookout(camera, self.is_blocked)
                seen = list(takewhile(lookout.keeps_view, action))
                looks += lookout.looks
                if len(seen) == len(action):
                    return style, camera, action[-1]
                seen = [moment for moment in seen if moment.time <= (lookout.last_clear or 0.0)]
                if seen and early_end[0] <= seen[-1].time <= early_end[1]:
                    return style, camera, seen[-1]
                if seen and (best is None or seen[-1].time > best[2].time):
                    best = style, camera, seen[-1]
        if best and best[2].time - action[0].time >= SHORTEST / 2:
            return best
        # Only a camera on the car is sure to fit wherever the car does.
        style = ONBOARD_REAR if self._used[:1] == [ONBOARD] else ONBOARD
        last = [moment for moment in action if moment.time <= action[0].time + SHORTEST][-1]
        return style, next(style.cameras(passage)), last


def _cues(future: Sequence[Subject], is_opening: bool) -> list[Cue]:
    """Returns the highlights among these moments, in the order in which they start."""
    first, cues = future[0], []
    if is_opening and first.mount.pace < STANDING:
        away = next((each for each in future if each.mount.pace >= STANDING), future[-1])
        cues.append(Cue(Highlight.GRID, first.time, away.time))
    for stunt, group in groupby(future, lambda moment: moment.stunt):
        times = [moment.time for moment in group]
        if stunt and times[-1] - times[0] >= BRIEFEST_STUNT:
            cues.append(Cue(stunt, times[0], times[-1]))
    for before, after in pairwise(future):
        if after.has_finished and not before.has_finished:
            cues.append(Cue(Highlight.FINISH, after.time - RUN_IN, after.time))
        elif after.place != before.place and not after.has_finished:
            cues.append(Cue(Highlight.OVERTAKE, after.time, after.time))
    return sorted(cues, key=lambda cue: cue.start)


def cut_film(
    director: Director, frames: Sequence[Subject], fps: float
) -> Iterator[tuple[int, Take]]:
    """Yields each shot of a run that is known throughout, with the index of its first frame."""
    stride, index = max(round(fps / LOOKS_A_SECOND), 1), 0
    while index < len(frames):
        ahead = frames[index : index + round(HORIZON * fps) + 1]
        unbroken = [frame for frame in ahead if frame.placings == ahead[0].placings]
        is_whole = len(unbroken) <= round(HORIZON * fps)
        take = director.choose([*unbroken[:-1:stride], unbroken[-1]], is_whole)
        yield index, take
        index += sum(frame.time <= take.last.time for frame in unbroken)
