"""What every part but the simulation shares: arrays, memos and findings."""
