"""Gamepads: reading them through SDL, what their controls do, and whose each one is."""
