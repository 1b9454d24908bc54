"""Checks in the viewport."""
