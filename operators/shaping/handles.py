"""Dragging the handles in the viewport."""
