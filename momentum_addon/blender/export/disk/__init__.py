"""Puts outputs on the disk, without losing a file that is not ours to replace."""
