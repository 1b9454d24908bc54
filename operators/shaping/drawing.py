"""Drawing a track in the viewport."""
