"""Adding and removing what a track lists to be built along it."""
