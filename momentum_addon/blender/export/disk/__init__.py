"""Writes outputs to disk, without losing any file that the user has made or changed."""
