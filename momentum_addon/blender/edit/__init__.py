"""Making and changing tracks, and seeing them in the viewport."""
