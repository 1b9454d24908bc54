"""Reads a level from its scene."""
