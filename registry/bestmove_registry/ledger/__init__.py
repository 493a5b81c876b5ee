"""What the registry stores of one game, a concept to a file. `Ledger` brings them together."""
