"""Reads a course from a scene."""
