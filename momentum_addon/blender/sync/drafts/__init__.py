"""Shows a draft of the road while a drag is too much work to follow with the road itself."""
