"""Makes the samples of a race's sounds, and mixes them for a bake."""
