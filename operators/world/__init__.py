"""Operators for what stands around a track."""
