"""What is driven."""
