"""What every part but the simulation shares: arrays, memos, findings and scratch folders."""
