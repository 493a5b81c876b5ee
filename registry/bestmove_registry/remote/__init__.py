"""A server's registry, over HTTP."""
