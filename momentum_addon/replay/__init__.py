"""Runs that are kept: recordings, ghosts and playback against a clock."""
