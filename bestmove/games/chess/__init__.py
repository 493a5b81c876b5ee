"""Chess. It needs the `chess` extra."""
