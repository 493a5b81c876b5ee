"""What the routes share: reading requests, checking tokens, and writing replies and errors."""
