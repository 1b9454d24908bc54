"""Writes a level in each target's formats."""
