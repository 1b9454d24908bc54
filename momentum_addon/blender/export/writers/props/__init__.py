"""Props as Godot's bodies, joints and areas."""
