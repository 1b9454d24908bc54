"""What a driver is told, and how it is drawn over the viewport."""
