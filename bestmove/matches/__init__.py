"""Games between two players, and the Elo ratings that they give."""
