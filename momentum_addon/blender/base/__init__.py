"""Plain access to Blender: versions, units, undo, curves, meshes and drawing."""
