"""Inserting a piece into a track."""
