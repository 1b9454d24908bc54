"""Driving in the viewport."""
