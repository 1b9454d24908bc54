"""Puts a stunt into a stretch of a track, and leaves the rest of the road as it is."""
