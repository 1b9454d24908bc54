"""Markers in a scene: where they belong, putting them there, and reading them for a course."""
