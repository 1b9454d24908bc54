"""A day at a circuit, as a GPS logger records it."""

import numpy as np

from support.circuits import in_degrees


def hilly_circuit(rise=15.0):
    """About 3.4 km, with tight and fast bends, and a point every meter or so."""
    angle = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    radius = 420 + 130 * np.cos(3 * angle + 0.5) + 45 * np.sin(5 * angle)
    height = rise * (1 + np.sin(2 * angle))
    return np.column_stack([1.2 * radius * np.cos(angle), 0.8 * radius * np.sin(angle), height])


def driven(lap, laps, rate, start=0.0):
    """Places at even times, slower in the bends. `start` is a share of the lap."""
    ring = np.vstack([lap, lap[:1]])
    steps = np.diff(ring, axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    heading = steps[:, 0] + 1j * steps[:, 1]
    bend = np.abs(np.angle(np.roll(heading, -1) / heading)) / lengths
    speed = np.minimum(np.sqrt(12 / (bend + 1e-9)), 65)
    along = np.cumsum(lengths)
    for shift in range(1, int(200 / lengths.mean())):  # it brakes and gains speed at 6 m/s²
        gain = 12 * shift * lengths.mean()
        nearby = np.minimum(np.roll(speed, shift), np.roll(speed, -shift))
        speed = np.minimum(speed, np.sqrt(nearby**2 + gain))
    times = np.append(0, np.cumsum(lengths / speed))
    first = np.interp(start * along[-1], np.append(0, along), times)
    clock = np.arange(first, first + laps * times[-1], 1 / rate) % times[-1]
    return np.column_stack([np.interp(clock, times, axis) for axis in ring.T])


def from_a_garage(places, rate, wait=120):
    """Stands 70 m from the line for so many seconds, and drives to it and back at 8 m/s."""
    ways = []
    for end, inner in ((places[0], places[1]), (places[-1], places[-2])):
        aside = np.cross(end - inner, (0, 0, 1))
        garage = end + 70 * aside / np.linalg.norm(aside)
        way = np.linspace(garage, end, 9 * rate, endpoint=False)
        ways.append(np.vstack([np.tile(garage, (wait * rate, 1)), way]))
    return np.vstack([ways[0], places, ways[1][::-1]])


def with_noise(places, rate, jitter, wander, seed=0):
    """Adds meters of white noise, and of an error that lasts half a minute. Height gets double."""
    random = np.random.default_rng(seed)
    memory = np.exp(-np.arange(150 * rate) / (30 * rate))
    memory /= np.linalg.norm(memory)
    white = random.normal(size=(3, len(places) + len(memory) - 1))
    slow = np.column_stack([np.convolve(w, memory, "valid") for w in white])
    return places + (jitter * random.normal(size=places.shape) + wander * slow) * (1, 1, 2)


def logger_csv(places, rate=10):
    rows = (
        f"{row / rate:.2f},{lat:.7f},{lon:.7f},{height + 300:.1f},143.2,0.12,-0.87,1.01,11\n"
        for row, (lon, lat, height) in enumerate(in_degrees(places))
    )
    return "Time,Latitude,Longitude,Altitude,Speed,X,Y,Z,Satellites\n" + "".join(rows)
