"""Driving, and what is kept of it: laps and bakes."""
