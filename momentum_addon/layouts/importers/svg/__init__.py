"""Reads what an SVG drawing shows, and picks the lines that may be its track."""
