"""Props as objects: adding them, reading them and showing them in motion."""
