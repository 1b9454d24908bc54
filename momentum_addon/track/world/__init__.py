"""What lies around a track: the ground, and the space that must stay free."""
