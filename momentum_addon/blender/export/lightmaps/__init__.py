"""UV maps for baked lighting."""
