"""A track's stored strips: reading them for the core, and the materials that they wear."""
