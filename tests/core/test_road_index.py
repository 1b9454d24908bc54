"""The index by which a flying vehicle finds the road."""

from support.driving import course_of
from support.shapes import straight, track_of


def test_its_buckets_are_short_whatever_the_number_of_rows():
    for length in range(1021, 1025):  # one has a power of two
        road = course_of(track_of(straight(length))).road
        assert road.find((0.0, 500.0, 1.0))
        assert max(map(len, road._index)) < 100
