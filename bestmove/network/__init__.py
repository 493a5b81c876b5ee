"""Value networks: the contract that a model keeps, and what runs it."""
