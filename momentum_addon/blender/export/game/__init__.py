"""The `game` target: Godot's levels, the add-on that races on them, and a project round both."""
