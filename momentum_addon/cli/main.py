"""Parses the command line and runs a verb."""

import sys
from argparse import ArgumentParser

from ..common.findings import MomentumError
from . import check, export, generate, import_circuit, race, render
from .batch import FAILED, UsageError, complain

VERBS = {
    "import": import_circuit,
    "generate": generate,
    "check": check,
    "race": race,
    "export": export,
    "render": render,
}


def make_parser() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """Returns the command's parser, and the parser of each verb."""
    parser = ArgumentParser(prog="blender --background --command momentum")
    verbs = parser.add_subparsers(dest="verb", metavar="VERB", required=True)
    for name, verb in VERBS.items():
        verb.add_arguments(verbs.add_parser(name, help=verb.__doc__, description=verb.__doc__))
    return parser, verbs.choices


def main(argv: list[str]) -> int:
    """Runs a verb. Returns the exit status: 0 for success, 1 for a failure, 2 for wrong usage."""
    parser, verbs = make_parser()
    try:
        arguments = parser.parse_args(argv)
    except SystemExit as stop:  # Blender would report it as a crash of the command
        return int(stop.code or 0)
    try:
        return VERBS[arguments.verb].run(arguments)
    except UsageError as error:
        verbs[arguments.verb].print_usage(sys.stderr)
        complain(error)
        return 2
    except (MomentumError, OSError) as error:
        complain(error)
        return FAILED
