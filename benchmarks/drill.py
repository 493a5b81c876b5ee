"""Plays tic-tac-toe at random against a service, reports each game, and compares the versions.

python -m benchmarks.drill http://localhost:8000
"""

import sys
from collections import Counter, defaultdict
from random import Random

import httpx
from prometheus_client.parser import text_string_to_metric_families

from bestmove import find_game

GAME = find_game("tic-tac-toe")
POINTS = {"win": 1, "draw": 0.5, "loss": 0}


def play(service: httpx.Client, seed: int) -> None:
    rng, engine, state, history = Random(seed), GAME.players[seed % 2], GAME.opening, []
    while actions := GAME.actions(state):
        action = rng.choice(actions)
        if GAME.player(state) == engine:
            asked = {"game": GAME.id, "history": history, "seed": seed}
            answer = service.post("/best-move", json=asked).raise_for_status().json()
            action, version = answer["action"], answer["model"]["version"]
        state, history = GAME.apply(state, action), [*history, action]
    report = {"game": GAME.id, "history": history, "model": version, "player": engine}
    service.post("/outcomes", json=report).raise_for_status()


def scores(service: httpx.Client) -> dict[str, tuple[float, int]]:
    """Each version's score and its number of games, from the metrics alone."""
    results = defaultdict(Counter)
    for family in text_string_to_metric_families(service.get("/metrics").text):
        for name, labels, value, *_ in family.samples:
            if name == "bestmove_games_total" and labels["game"] == GAME.id:
                results[labels["version"]][labels["result"]] += int(value)
    return {
        version: (sum(POINTS[r] * n for r, n in games.items()) / games.total(), games.total())
        for version, games in sorted(results.items())
    }


if __name__ == "__main__":
    with httpx.Client(base_url=sys.argv[1], trust_env=False) as client:
        for number in range(500):
            play(client, number)
        for version, (score, games) in scores(client).items():
            print(f"Version {version}: {score:.0%} ± {games**-0.5:.0%} over {games} games")
