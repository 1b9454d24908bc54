"""Drafts: coarse stand-ins for road that would take too long to build at each step of a drag."""
