"""Changes to a whole track with what stands on it: Reverse, Mirror and Set Length."""
