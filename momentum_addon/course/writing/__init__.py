"""Writes a course down, as a track JSON."""
