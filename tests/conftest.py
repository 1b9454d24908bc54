"""Lets two Blenders share a suite, so that each test runs on one and each file on both."""

from zlib import crc32


def pytest_addoption(parser):
    parser.addoption("--half", choices=("first", "second"), help="run only half of the tests")


def pytest_collection_modifyitems(config, items):
    if half := config.getoption("half"):
        items[:] = [
            item
            for item in items
            if item.get_closest_marker("in_both_halves")
            or crc32(item.nodeid.encode()) % 2 == (half == "second")
        ]
