"""Reversing and mirroring a track."""
