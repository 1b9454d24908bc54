"""The parts of the random user."""
