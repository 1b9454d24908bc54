"""Adds and removes what stands around a track: repeats, supports, terrain and dressing."""
