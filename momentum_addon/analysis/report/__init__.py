"""Presents what a check found."""
