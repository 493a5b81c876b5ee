"""From a request to a move: the loaded models, the cache look-up and the search queue."""
