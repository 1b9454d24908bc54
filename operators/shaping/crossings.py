"""Marking where two roads cross."""
