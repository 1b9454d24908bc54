"""The sound of a drive, and of a bake."""
