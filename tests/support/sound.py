"""Measures sound."""

import wave

import numpy as np


def read_wav(file):
    """The samples, with a column for each channel, and their rate."""
    with wave.open(file if hasattr(file, "read") else str(file)) as opened:
        samples = np.frombuffer(opened.readframes(opened.getnframes()), "<i2")
        return samples.reshape(-1, opened.getnchannels()) / 32768, opened.getframerate()


def read_recording(path, channels=2, dtype="<i2"):
    """The samples of a WAV file that `wave` refuses, since it is extensible or still open."""
    content = path.read_bytes()
    content = content[content.index(b"data") + 8 :]
    size = channels * np.dtype(dtype).itemsize
    samples = np.frombuffer(content[: len(content) // size * size], dtype)
    return samples.reshape(-1, channels) / -float(np.iinfo(dtype).min)


def excerpt(samples, rate, start, seconds):
    return samples[round(start * rate) : round((start + seconds) * rate)]


def spectrum(samples, rate):
    """The frequencies, a Hz apart or less, and the power at each."""
    mono = samples.reshape(len(samples), -1).mean(axis=1)
    count = max(len(mono), rate)
    power = np.abs(np.fft.rfft(mono * np.hanning(len(mono)), count)) ** 2
    return np.fft.rfftfreq(count, 1 / rate), power


def note_at(samples, rate, time, seconds=0.2):
    """The strongest frequency about a time."""
    frequencies, power = spectrum(excerpt(samples, rate, time - seconds / 2, seconds), rate)
    return frequencies[power.argmax()]


def loudness(samples):
    return float(np.sqrt(np.mean(samples**2)))


def onset(samples, rate, after=0.0):
    """The time at which the power of the next 40 ms most exceeds that of the last."""
    width = round(0.04 * rate)
    energy = np.cumsum((samples.reshape(len(samples), -1) ** 2).sum(axis=1))
    powers = energy[width:] - energy[:-width]
    first = round(after * rate)
    return ((powers[width:] - powers[:-width])[first:].argmax() + first + width) / rate


def loudest_click(samples, rate, above=11_000):
    """The peak of what lies above the frequencies that the sounds hold. A jump of the samples by
    some amount shows here as about a quarter of that."""
    taps = np.arange(-64, 65)
    band = 2 * above / rate
    high_pass = (taps == 0) - band * np.sinc(band * taps) * np.blackman(len(taps))
    columns = samples.reshape(len(samples), -1).T
    return max(np.abs(np.convolve(column, high_pass, "valid")).max() for column in columns)


def engine_note(speed, top_speed=110.0):
    """Hz on full throttle, as the manual gives it."""
    return 82.5 + 142.5 * speed / top_speed
