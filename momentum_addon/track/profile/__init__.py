"""Cross-sections of the road."""
