"""Keeps what a track generates equal to its curve and settings."""
