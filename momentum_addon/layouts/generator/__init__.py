"""Lays out random tracks, single pieces and the ready circuit."""
