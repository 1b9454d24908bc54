"""Operators that shape a track without typed coordinates."""
