"""Things on a track that cars can hit, set off or fall into."""
