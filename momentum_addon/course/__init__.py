"""Turns a track into a course: its markers, its racing line and its bots' plans."""
