"""Makes a game look as Blender does, by compiling Blender's node trees to Godot's shaders."""

from .scene import write

__all__ = ["write"]
