"""Finds what is wrong with a course."""
