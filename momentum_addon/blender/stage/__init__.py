"""The Neon Stage, and pictures of a track."""
