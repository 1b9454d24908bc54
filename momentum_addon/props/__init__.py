"""Props: what on a track cars can hit, set off or fall into."""
