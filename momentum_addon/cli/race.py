"""Run a race between bots."""

from argparse import ArgumentParser, Namespace

from ..blender.course.courses import read_course
from ..common.findings import MomentumError
from ..replay.recording import RecordedRace, Setup
from ..sim.drivers.racer import Racer
from ..sim.race.race import DEFAULT_LAPS, GRID_SIZE, MAX_LAPS
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=batch.user_path, metavar="FILE", help="a .blend file")
    parser.add_argument(
        "--cars",
        type=int,
        choices=range(1, GRID_SIZE + 1),
        default=GRID_SIZE,
        metavar="N",
        help=f"how many bots race, from 1 to {GRID_SIZE} (default: %(default)s)",
    )
    parser.add_argument(
        "--laps",
        type=int,
        choices=range(1, MAX_LAPS + 1),
        default=DEFAULT_LAPS,
        metavar="N",
        help=f"how many laps, from 1 to {MAX_LAPS}; an open track has one (default: %(default)s)",
    )
    parser.add_argument("--track", metavar="NAME", help="which track, if the file has several")
    parser.add_argument(
        "--json", type=batch.report_file, metavar="F", help="write the standings to this file"
    )


@batch.interruptible()
def run(arguments: Namespace) -> int:
    batch.refuse_to_overwrite(arguments.json, [arguments.file])
    try:
        scene, curve = batch.one_track(arguments.file, arguments.track)
        race = RecordedRace(read_course(scene, curve), Setup(0, arguments.cars, arguments.laps))
    except MomentumError as error:
        batch.complain(error, arguments.file)
        return batch.FAILED
    for _ in race.steps():
        pass
    standings = [_result(racer) for racer in race.standings()]
    for place, racer in enumerate(race.standings(), 1):
        result = f"{racer.finish_time:8.2f} s" if racer.finish_time else _retirement(racer)
        print(f"{place}. {racer.name}  {result}  respawns {racer.respawns}")
    if arguments.json:
        about = {"file": str(arguments.file), "name": curve.name, "laps": race.laps}
        batch.write_json(
            arguments.json, about | {"standings": standings, "simulated_seconds": race.time}
        )
    return batch.OK


def _retirement(racer: Racer) -> str:
    meters = max(racer.stuck_at, 0.0) % max(racer.timing.lap_length, 1.0)
    return f"did not finish: it cannot get past {meters:,.0f} m"


def _result(racer: Racer) -> dict[str, object]:
    return {
        "name": racer.name,
        "finished": racer.finish_time is not None,
        "time": racer.finish_time,
        "best_lap": min(racer.lap_times, default=None),
        "respawns": racer.respawns,
        "wall_hits": racer.wall_hits,
    }
