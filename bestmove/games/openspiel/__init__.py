"""OpenSpiel's games, which need the extra `openspiel`."""
