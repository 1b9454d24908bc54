"""Turns materials into what Blender's exporters read, and notes what that loses."""
