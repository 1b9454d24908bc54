"""Splines, and center lines sampled from them by true distance."""
