"""The methods for games of two players, which know only the game interface."""
