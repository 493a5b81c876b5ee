"""The small interfaces that a `Game` brings together, and the settings that it carries."""
