"""Plays the sound of a drive."""
