"""Films a race as television would: chooses cameras, and when to cut between them."""
