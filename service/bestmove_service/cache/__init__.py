"""The two tiers of the cache: a worker's memory, and Redis."""
