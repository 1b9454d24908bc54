"""Lays copies of an artist's mesh along the road, and says how each is to be cut and bent."""
