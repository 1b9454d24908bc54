"""The stored settings of what a track lists to be built along it."""
