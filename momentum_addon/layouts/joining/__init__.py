"""Makes one spline of several that are laid end to end, or that overlap."""
