"""Runs as keyframes, which play and render without the extension."""
