"""Who drives: players' controls and bots, and the racer that each one drives."""
