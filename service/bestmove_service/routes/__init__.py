"""The views. Each parses a request, calls the library or the registry, and replies."""
