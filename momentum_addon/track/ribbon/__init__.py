"""Paths as blocks of rows, with their frames, widths, walls and profiles."""
