"""Finds out whether a track can be raced. Never uses bpy."""
