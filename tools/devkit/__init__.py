"""The parts of tools/dev.py. They use only the standard library."""
