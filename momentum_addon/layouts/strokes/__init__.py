"""Makes a track's curve from a stroke drawn by hand."""
