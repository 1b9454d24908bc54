"""Lap files, and what tells whether a lap was driven on a course."""
