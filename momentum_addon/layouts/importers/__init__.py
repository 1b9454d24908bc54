"""Reads circuit files, and fits curves to them."""
