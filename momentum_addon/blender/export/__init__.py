"""Writes tracks out for game engines."""
