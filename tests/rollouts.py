"""Simulated rollouts, which the registry's own statistics judge after every game."""

from collections import defaultdict
from random import Random

from bestmove_registry import canary

ACTIVE, NEW = 1, 2
RESULTS = canary.Games(wins=1), canary.Games(draws=1), canary.Games(losses=1)
# For each level, the active version's chances to win and to draw.
PLAYERS = {
    "even, no draws": {"best": (0.5, 0)},
    "four levels": {
        "easy": (0.25, 0.1),
        "medium": (0.45, 0.15),
        "hard": (0.7, 0.15),
        "best": (0.9, 0.08),
    },
    "mostly drawn, never lost": {"best": (0.2, 0.8)},
}


def simulate(levels, loss, seed, most=50_000):
    """The verdict and the new version's games, where it scores `loss` less at every level."""
    rng, tallies, percent, step, own = Random(seed), defaultdict(canary.Games), 10, 0, 0
    for _ in range(most):
        level, version = rng.choice(list(levels)), NEW if rng.random() < percent / 100 else ACTIVE
        wins, draws = levels[level]
        own += version == NEW
        spoilt = loss / (wins + draws / 2) if version == NEW else 0  # games that it throws away
        chances = (wins, draws, 1 - wins - draws) if rng.random() >= spoilt else (0, 0, 1)
        tallies[step, level, version] += rng.choices(RESULTS, chances)[0]
        counts = [canary.Count(*key, games) for key, games in tallies.items()]
        comparison = canary.compare(counts, NEW, ACTIVE)
        if comparison.standing != "too_early":
            break
        if comparison.on_course and (share := canary.next_share(counts, step, percent)):
            percent, step = share, step + 1
    return comparison.standing, own
