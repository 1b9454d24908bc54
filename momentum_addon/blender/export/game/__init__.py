"""The `game` target: Godot levels, the add-on that races on them, and a project for both."""
