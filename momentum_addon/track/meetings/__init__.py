"""Where two roads share a deck: forks, merges and crossings."""
