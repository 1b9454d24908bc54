"""One path as a surface to ride: smooth, whatever its triangles are."""

from bisect import bisect_right
from dataclasses import dataclass
from math import floor, hypot, inf
from typing import NamedTuple

from ..base.body import Body, Pose
from ..base.tuning import CAR_LENGTH, CAR_WIDTH, FIELD_HEIGHT
from ..base.vec import ZERO, Vec, add, clamp, cross, flatten, mix, scale, sub, unit
from .facets import Facets, Size
from .roof import EAVES, under_roof

MAX_WALK = 64  # rows that one query may move from its hint
AXLES = (-CAR_LENGTH / 2, CAR_LENGTH / 2)  # m ahead of a car's middle
ALIGNED = 0.8  # cosine between a car's right and the road's, which a drift keeps within

# A corner of a car: its offset from the middle, its height, and the ground's normal.
SpringFoot = tuple[Vec, float, Vec]


class PathRows(NamedTuple):
    """A path's channels, with a value for each row. A closed path's last row repeats its first."""

    distance: list[float]  # m
    position: list[Vec]
    forward: list[Vec]
    up: list[Vec]
    width: list[float]  # m
    left: list[float]  # m of deck on each side
    right: list[float]
    barrier_left: list[float]  # m up to which an edge holds a vehicle in
    barrier_right: list[float]
    blend: list[float]  # from 0 to 1 along a profile blend
    bend: list[float]  # rad to the right, up to the next row
    twist: list[float]  # rad of roll, up to the next row


class Deck(NamedTuple):
    """Rows between which there is road of one profile. A flat one has no facets."""

    start: int
    stop: int
    facets: Facets | None
    has_roof: bool = False  # as a tunnel does


class Crossed(NamedTuple):
    """The other road, at a row of a crossing."""

    path: int
    row: int  # its nearest
    way: int  # a number for this road through this crossing
    other_way: int
    is_parent: bool  # whether the deck that the two share is the other's


@dataclass(slots=True, eq=False)  # read twice as fast as a NamedTuple
class Contact:
    """Where a point is in relation to the road."""

    path: "Path"
    row: int
    across: float  # -1 at the left edge to 1 at the right, along the surface
    distance: float  # m along the path
    lateral: float  # m right of the center line
    height: float  # m above the surface
    normal: Vec
    wall_gap: float  # m to the nearer edge; negative beyond it
    wall_normal: Vec  # zero round a closed pipe, which has no edge
    wall_height: float
    solid: bool  # not in a gap, and not past an end

    @property
    def on_road(self) -> bool:
        return self.solid and self.wall_gap >= 0.0 and -1.0 < self.height < FIELD_HEIGHT

    @property
    def is_inside(self) -> bool:
        """Whether the point is between the edges and over the surface, however high."""
        return self.solid and self.wall_gap >= 0.0 and self.height > 0.0

    @property
    def is_enclosed(self) -> bool:
        """Whether the point is inside a pipe, with its surface all round."""
        return self.wall_gap == inf and self.path.is_pipe(self.row)

    def raised(self, height: float, normal: Vec) -> "Contact":
        """Returns a copy with another height and normal, for something that lies over the deck."""
        return Contact(
            self.path, self.row, self.across, self.distance, self.lateral, height, normal,
            self.wall_gap, self.wall_normal, self.wall_height, self.solid,
        )  # fmt: skip


class Path:
    def __init__(
        self,
        number: int,
        closed: bool,
        rows: PathRows,
        decks: list[Deck],
        gaps: list[tuple[float, float]],
    ) -> None:
        """Each gap is the distance of its lip, and of its far side."""
        self.number, self.closed, self.rows = number, closed, rows
        self.decks, self.gaps = decks, gaps
        self.spans = count = len(rows.distance) - 1
        self.length = rows.distance[-1]
        self.widest = max(rows.width)
        # The same rows side by side, as the hottest code unpacks them.
        self.frames = [
            position + forward + cross(forward, up) + up
            for position, forward, up in zip(rows.position, rows.forward, rows.up, strict=True)
        ]
        self._solid, self._roofed = [False] * count, [False] * count
        self._facets: list[Facets | None] = [None] * count
        for start, stop, facets, has_roof in decks:
            for row in range(start, stop):
                self._solid[row], self._facets[row], self._roofed[row] = True, facets, has_roof
        distance, left, right = rows.distance, rows.left, rows.right
        self._spans = [
            (
                distance[k], distance[k + 1] - distance[k],
                left[k], right[k], left[k + 1] - left[k], right[k + 1] - right[k], rows.twist[k],
                EAVES if self._roofed[k] else rows.barrier_left[k],
                EAVES if self._roofed[k] else rows.barrier_right[k],
            )
            for k in range(count)
        ]  # fmt: skip
        flat: list[Size] = []
        self._sizes = [flat for _ in range(count)]  # at each end of a span that has facets
        for start, stop, facets, _ in decks:
            if facets:
                sizes = [
                    facets.size(left[k], right[k], 0.5 * rows.width[k], rows.blend[k])
                    for k in range(start, stop + 1)
                ]
                for k in range(stop - start):
                    self._sizes[start + k] = sizes[k : k + 2]
        self.has_outer_pipe = True in [bool(d.facets and d.facets.is_outer) for d in decks]
        self.pipe_ends = self._ends_of_outer_pipes()
        # In a junction, the numbers of the other roads at each row, each with its nearest row.
        # Paths that held each other would never be freed in an engine that counts references.
        # Rows share one empty list, so a row's list is replaced and never added to.
        no_roads: list[tuple[int, int]] = []
        no_crossings: list[Crossed] = []
        self.beside = [no_roads for _ in range(count)]
        self.crossed = [no_crossings for _ in range(count)]

    def _ends_of_outer_pipes(self) -> list[tuple[float, float]]:
        """Lists each end of an outer pipe: its distance, and the way along the path that leads out
        there, 1 or -1."""
        ends: list[tuple[float, float]] = []
        for start, stop, facets, _ in self.decks:
            if facets and facets.is_outer and facets.closed:
                for row, beyond, way in ((start, start - 1, -1.0), (stop, stop, 1.0)):
                    other = self._facets[beyond % self.spans]
                    goes_on = bool(other and other.is_outer and other.closed)
                    if not goes_on and (self.closed or 0 <= beyond < self.spans):
                        ends.append((self.rows.distance[row], way))
        return ends

    def step_at(self, row: int) -> float:
        """Meters to the next row."""
        return self._spans[row][1]

    def row_at(self, distance: float) -> int:
        return max(min(bisect_right(self.rows.distance, distance), self.spans) - 1, 0)

    def pose(self, distance: float) -> Pose:
        """The pose at a distance along the center line, which is a cubic between rows."""
        rows, row = self.rows, self.row_at(distance)
        step, chord = self.step_at(row), sub(rows.position[row + 1], rows.position[row])
        far = clamp((distance - rows.distance[row]) / step, 0.0, 1.0)
        lead = sub(scale(rows.forward[row], step), chord)
        trail = sub(chord, scale(rows.forward[row + 1], step))
        position = add(add(rows.position[row], chord, far), mix(lead, trail, far), far * (1 - far))
        forward = unit(mix(rows.forward[row], rows.forward[row + 1], far))
        return Pose(position, forward, flatten(mix(rows.up[row], rows.up[row + 1], far), forward))

    def toward_open_road(self, point: Vec, row: int) -> Vec:
        """A direction in the cross-section, from a point toward the air over the center line. It
        serves where a blend has nearly rolled shut, and the way out of one wall can lead into the
        other."""
        x, y, z, fx, fy, fz, _, _, _, ux, uy, uz = self.frames[row]
        return flatten(sub(add((x, y, z), (ux, uy, uz), FIELD_HEIGHT / 2), point), (fx, fy, fz))

    def is_flat(self, row: int) -> bool:
        return self._facets[row] is None

    def is_pipe(self, row: int) -> bool:
        """Whether the road at this row is the inside of a pipe."""
        facets = self._facets[row]
        return bool(facets and facets.closed and not facets.is_outer)

    def is_outer(self, row: int) -> bool:
        """Whether the road at this row is the outside of a pipe, or a blend to or from that."""
        facets = self._facets[row]
        return bool(facets and facets.is_outer)

    def has_roof(self, row: int) -> bool:
        return self._roofed[row]

    def roof_over(self, contact: Contact) -> tuple[float, Vec]:
        """The meters from a located point to a tunnel's roof, and that roof's inward normal. They
        are negative above the roof, and infinite where there is none."""
        row, rows = contact.row, self.rows
        if not (self._roofed[row] and contact.solid):
            return inf, contact.normal
        reach = rows.left[row] if contact.lateral < 0.0 else rows.right[row]
        gap, right, up = under_roof(contact.lateral, contact.height, reach, 0.5 * rows.width[row])
        _, _, _, _, _, _, bx, by, bz, _, _, _ = self.frames[row]
        return gap, unit(add(scale(contact.normal, up), (bx, by, bz), right))

    def locate(self, point: Vec, row: int, across: float | None = None) -> Contact:
        """Finds the road under a point. It walks from a nearby row, so a car stays with its own
        stretch at a crossing."""
        x, y, z = point
        frames, count, walked = self.frames, self.spans, 0
        while True:  # forward is tried first, since that is the way that cars go
            qx, qy, qz, gx, gy, gz, cx, cy, cz, vx, vy, vz = frames[row + 1]
            qx, qy, qz = x - qx, y - qy, z - qz
            short = -(qx * gx + qy * gy + qz * gz)
            if short < 0.0 and 0 <= walked < MAX_WALK and (self.closed or row + 1 < count):
                row, walked = (row + 1) % count, walked + 1
                continue
            px, py, pz, fx, fy, fz, bx, by, bz, ux, uy, uz = frames[row]
            px, py, pz = x - px, y - py, z - pz
            past = px * fx + py * fy + pz * fz
            if not (past < 0.0 and -MAX_WALK < walked <= 0 and (self.closed or row)):
                break
            row, walked = (row - 1) % count, walked - 1
        span = self._spans[row]
        start, step, left, right, left_gain, right_gain, roll, left_wall, right_wall = span
        run = past + short if past + short > 1e-3 else 1e-3  # m between the rows, out here
        share = past / run
        far = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
        near = 1.0 - far
        distance = start + share * step
        solid = self._solid[row] and -1e-6 < share < 1.000001
        lateral = near * (px * bx + py * by + pz * bz) + far * (qx * cx + qy * cy + qz * cz)
        height = near * (px * ux + py * uy + pz * uz) + far * (qx * vx + qy * vy + qz * vz)
        fx, fy, fz = near * fx + far * gx, near * fy + far * gy, near * fz + far * gz
        bx, by, bz = near * bx + far * cx, near * by + far * cy, near * bz + far * cz
        ux, uy, uz = near * ux + far * vx, near * uy + far * vy, near * uz + far * vz

        if facets := self._facets[row]:
            near_size, far_size = self._sizes[row]
            foot = facets.foot(lateral, height, near_size, far_size, far, roll, across)
            across, height, gap, x, y, rightward, upward = foot
            # Each direction is tipped along the road, to be square to a surface that is moving.
            z = -(rightward * x + upward * y) / run
            px, py, pz = (
                x * bx + y * ux + z * fx,
                x * by + y * uy + z * fy,
                x * bz + y * uz + z * fz,
            )
            size = hypot(px, py, pz) or 1.0
            normal, inward = (px / size, py / size, pz / size), ZERO
            if not facets.closed:
                x, y = (y, -x) if across < 0.0 else (-y, x)
                z = -(rightward * x + upward * y) / run
                inward = unit(
                    (x * bx + y * ux + z * fx, x * by + y * uy + z * fy, x * bz + y * uz + z * fz)
                )
            wall = left_wall if across < 0 else right_wall
            return Contact(
                self, row, across, distance, lateral, height, normal, gap, inward, wall, solid
            )

        slope = lateral * roll / run  # a rolling deck is a ramp, away from its center line
        size = 1.0 / hypot(1.0, slope)
        normal = ((ux + slope * fx) * size, (uy + slope * fy) * size, (uz + slope * fz) * size)
        left, right = left + far * left_gain, right + far * right_gain
        if left + lateral < right - lateral:
            gap, side, flare, wall = left + lateral, 1.0, left_gain / run, left_wall
        else:
            gap, side, flare, wall = right - lateral, -1.0, right_gain / run, right_wall
        size = 1.0 / hypot(1.0, flare)
        side, flare = side * size, flare * size
        inward = (side * bx + flare * fx, side * by + flare * fy, side * bz + flare * fz)
        across = 2.0 * lateral / (left + right)
        return Contact(
            self, row, across, distance, lateral, height, normal, gap * size, inward, wall, solid
        )

    def deck_under(
        self, body: Body, point: Vec, contact: Contact, room: float
    ) -> list[SpringFoot] | None:
        """The corners of a car whose middle is at a located point, for a third of what `locate`
        would cost. A flat deck is straight across, so one look serves both ends of an axle.

        None unless the car points along such a deck, with `room` m between it and the edges.
        """
        (x, y, z), frames, middle = point, self.frames, contact.row
        corners: list[SpringFoot] = []
        span, frame = self._spans[middle], frames[middle]
        (sx, sy, sz), (ax, ay, az), half = body.right, body.forward, 0.5 * CAR_WIDTH
        sx, sy, sz = sx * half, sy * half, sz * half
        aside = sx * frame[6] + sy * frame[7] + sz * frame[8]  # m across the road, to the right end
        if aside < ALIGNED * half:
            return None
        heading, room = ax * frame[3] + ay * frame[4] + az * frame[5], room + aside
        for axle in AXLES:
            row = middle + floor((contact.distance - span[0] + axle * heading) / span[1])
            if not 0 <= row < self.spans or self._facets[row]:
                return None
            px, py, pz, fx, fy, fz, bx, by, bz, ux, uy, uz = frames[row]
            qx, qy, qz, gx, gy, gz, _, _, _, vx, vy, vz = frames[row + 1]
            _, _, left, right, _, _, roll, _, _ = self._spans[row]
            ox, oy, oz = ax * axle, ay * axle, az * axle
            px, py, pz = x + ox - px, y + oy - py, z + oz - pz
            qx, qy, qz = x + ox - qx, y + oy - qy, z + oz - qz
            past = px * fx + py * fy + pz * fz
            run = past - (qx * gx + qy * gy + qz * gz)
            lateral = px * bx + py * by + pz * bz
            if not (room - left < lateral < right - room and -0.1 * run < past < 1.1 * run):
                return None
            far, slope, twist = past / run, lateral * roll / run, aside * roll / run
            near, size = 1.0 - far, 1.0 / hypot(1.0, slope)
            height = near * (px * ux + py * uy + pz * uz) + far * (qx * vx + qy * vy + qz * vz)
            nx = near * (ux + slope * fx) + far * (vx + slope * gx)
            ny = near * (uy + slope * fy) + far * (vy + slope * gy)
            nz = near * (uz + slope * fz) + far * (vz + slope * gz)
            height += twist * (sx * fx + sy * fy + sz * fz)  # if the axle is askew
            rise = sx * nx + sy * ny + sz * nz
            nx, ny, nz = nx * size, ny * size, nz * size
            fx, fy, fz = fx * twist, fy * twist, fz * twist
            corners += (
                ((ox - sx, oy - sy, oz - sz), height - rise, (nx - fx, ny - fy, nz - fz)),
                ((ox + sx, oy + sy, oz + sz), height + rise, (nx + fx, ny + fy, nz + fz)),
            )
        return corners
