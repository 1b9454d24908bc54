#!/usr/bin/env python3
"""Builds, tests and shows Momentum. Needs only Python 3.11 or newer."""

import sys
from argparse import ArgumentParser, Namespace
from io import TextIOWrapper

from devkit import debian, testing, wheels
from devkit.bench import bench
from devkit.blender import find_blender
from devkit.build import build_zip
from devkit.demo import demo
from devkit.lint import lint
from devkit.pictures import pictures
from devkit.places import ROOT, DevError, say
from devkit.record import record


def parse(argv: list[str]) -> Namespace:
    parser = ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser(
        "lint", help="run ruff and mypy, and check imports and the simulation's subset"
    )
    commands.add_parser(
        "wheels", help="run the Blender tests on the official bpy wheels of 4.2 and 4.5"
    ).add_argument("--only", nargs="+", choices=wheels.NUMPY, default=wheels.NUMPY)
    for name, purpose in {
        "demo": "install in a private profile, lap and export a sample, and open it",
        "build": "make build/momentum.zip",
        "bench": "time each piece of work beside its baseline; name benchmarks after --",
        "pictures": "remake the pictures in docs/images/; name some after --",
        "samples": "rebuild the samples, or those named after --; use the oldest Blender at hand",
        "record": "record traces and lap times afresh; or name traces, laps or surface after --",
        "fetch": "install what the tests need, and stop",
        "test": "run the tests; arguments after -- go to pytest",
    }.items():
        command = commands.add_parser(name, help=purpose)
        command.add_argument(
            "--debian", choices=debian.SUITES, help="use the Blender of this Debian suite"
        )
    for name in ("build", "demo"):
        commands.choices[name].add_argument(
            "--no-gamepads",
            dest="gamepads",
            action="store_false",
            help="leave out SDL's wheels, which are a download of 21 MB",
        )
    test = commands.choices["test"]
    test.add_argument("--only", nargs="+", choices=testing.SUITES, default=testing.SUITES)
    split = argv.index("--") if "--" in argv else len(argv)
    return parser.parse_args(argv[:split], Namespace(passed_on=argv[split + 1 :]))


def main(arguments: Namespace) -> None:
    match arguments.command:
        case "lint":
            lint()
        case "demo":
            demo(find_blender(arguments.debian), arguments.gamepads)
        case "build":
            say(f"Built {build_zip(find_blender(arguments.debian), arguments.gamepads)}")
        case "bench":
            bench(find_blender(arguments.debian), arguments.passed_on)
        case "pictures":
            pictures(find_blender(arguments.debian), arguments.passed_on)
        case "samples":
            find_blender(arguments.debian).run_script(
                ROOT / "sample_scenes" / "build.py", *arguments.passed_on
            )
        case "record":
            record(arguments.debian, arguments.passed_on)
        case "fetch":
            blender = find_blender(arguments.debian)
            for suite in testing.SUITES:
                testing.prepare(suite, blender)
        case "test":
            needed = None if arguments.only == ["core"] else find_blender(arguments.debian)
            runs = [(suite, None if suite == "core" else needed) for suite in arguments.only]
            testing.run_suites(runs, arguments.passed_on)
        case "wheels":
            runs = [("blender", wheels.blender_from(version)) for version in arguments.only]
            testing.run_suites(runs, arguments.passed_on)


if __name__ == "__main__":
    if isinstance(sys.stdout, TextIOWrapper):  # its code page may lack a letter of a path
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        main(parse(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"Error: {error}")
