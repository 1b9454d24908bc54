"""Turns blocks into triangles."""
