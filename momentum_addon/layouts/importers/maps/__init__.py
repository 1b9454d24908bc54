"""Finds the laps among the many lines of a map or a drawing."""
