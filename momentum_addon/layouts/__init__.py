"""Makes a track's curve: from a circuit file, a seed, a drawn stroke or separate pieces."""
