"""The search for games of one player."""
