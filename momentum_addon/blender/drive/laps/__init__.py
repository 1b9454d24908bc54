"""The laps that a track keeps."""
