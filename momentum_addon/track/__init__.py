"""From curve to ribbon to triangles. Uses numpy and never bpy."""
