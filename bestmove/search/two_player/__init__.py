"""The search for games of two players."""
