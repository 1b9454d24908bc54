"""Shows a track's modules: reads their sources, cuts them into a kit, and bends that with nodes."""
