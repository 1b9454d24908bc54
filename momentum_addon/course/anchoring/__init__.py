"""Where anchors should go."""
