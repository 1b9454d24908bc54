"""Dress and Undress: builds a theme's world around a track, and takes it away again."""
