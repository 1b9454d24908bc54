"""Races, and how they are seen."""
