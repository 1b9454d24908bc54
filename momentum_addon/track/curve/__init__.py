"""Splines, and centre lines sampled from them by true distance."""
