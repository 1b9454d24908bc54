"""Makes one clean lap of what a GPS receiver recorded."""
