"""How a bot uses the anchors that there are."""
