"""The methods for solitaire, which work on whole arrays of boards."""
